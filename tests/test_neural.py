"""The neural extra, on a tiny model with random weights: whatever it proposes, the constraints must hold."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

import gengine
from gengine.lm.models.transformer import load_causal_model
from tests import checker
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    from tokenizers import ByteLevelBPETokenizer

    folder, pieces = tmp_path_factory.mktemp("tiny"), ByteLevelBPETokenizer()
    pieces.train([str(ROOT / "lm" / "styles" / "proverb" / "sayings.tsv")], vocab_size=2000, show_progress=False)
    pieces.save(str(folder / "pieces.json"))
    transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "pieces.json")).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.LlamaConfig(vocab_size=2000, initializer_range=0.5, **sizes)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize(
    "spec",
    [
        {"include": ["Lumo", "cup of joy"], "characters": {"max": 50}},
        {"initials": "MVEMJ", "avoid_letters": "s"},
        {"rhyme": "away", "syllables": 8, "exclude": ["day"]},
    ],
    ids=str,
)
def test_constraints_hold_whatever_the_model_likes(tiny, spec):
    lines = gengine.generate(spec, neural=tiny, count=4)
    assert len(lines) == 4
    assert all("neural" in line.scores and not checker.violations(line.text, spec) for line in lines)
    assert [line.text for line in lines] != [line.text for line in gengine.generate(spec, count=4)]


def test_padded_steps_on_a_shared_cache_add_up_to_one_pass(tiny):
    model = load_causal_model(tiny)
    prompt, first, second = model.start("Write."), [[5, 6, 7], [8]], [[9], [10, 11]]
    halfway, early = model.extend(prompt, np.array([0, 0]), first, keep=True)
    _, late = model.extend(halfway, np.array([1, 0]), second)
    alone = [model.extend(prompt, np.array([0]), [tokens], keep=True)[1][0] for tokens in ([8, 9], [5, 6, 7, 10, 11])]
    assert early[::-1] + late == pytest.approx(alone, abs=1e-3)


def test_pickled_weights_are_refused(tiny, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "pickled")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(gengine.PackError, match="cannot load the neural model"):
        gengine.generate(neural=folder)


def test_a_missing_extra_is_named():
    script = (
        "import sys; sys.modules['torch'] = None; from gengine.cli.main import main; main(['generate', '--neural'])"
    )
    assert (
        'pip install ".[neural]"'
        in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    )
