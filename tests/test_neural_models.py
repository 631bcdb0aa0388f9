"""A local model gives its own scores, or is refused."""

import random
from pathlib import Path

import pytest

import gengine
from gengine.lm.neural import load_causal_model
from tests.tiny_models import tiny_model

torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
FAMILIES = {
    "llama": {},
    "qwen2": {},
    "qwen3": {},
    "gemma2": {"final_logit_softcapping": 2.0},
    "gemma3_text": {},
    "gpt2": {},
    "granite": {"logits_scaling": 8.0},
    "cohere": {"logit_scale": 0.1},
}


def tree_of(model, prompt):
    from gengine.lm.neural.tree import TokenTree

    return TokenTree(model, prompt)


@pytest.mark.parametrize("family", FAMILIES)
def test_branches_of_one_sequence_score_as_the_model_scores_each_alone(tmp_path, family):
    model = load_causal_model(tiny_model(tmp_path, family, **FAMILIES[family]))
    own = transformers.AutoModelForCausalLM.from_pretrained(tmp_path)
    generator, tokens = random.Random(family), model.scored_tokens[:4].tolist()
    # The second prompt starts as the first does, and so takes over its cache.
    for prompt in ([5, 6, 7, 8], [5, 6, 9]):
        texts = [generator.choices(tokens, k=generator.randint(1, 6)) for _ in range(12)]
        tree = tree_of(model, prompt)
        tree.read(tree.path(texts[0]))
        for text, found in zip(texts, tree.log_probabilities(texts), strict=True):
            logits = own(torch.tensor([prompt + text])).logits[0, len(prompt) - 1 : -1, model.scored_tokens]
            expected = logits.log_softmax(dim=1)[range(len(text)), model.column[text]]
            assert found == pytest.approx(expected.tolist(), abs=1e-3)
        del tree


def test_nothing_is_read_twice(tmp_path, monkeypatch):
    model = load_causal_model(tiny_model(tmp_path))
    read, sizes = model.read, []
    monkeypatch.setattr(model, "read", lambda tokens, *rest: sizes.append(len(tokens)) or read(tokens, *rest))
    tree = tree_of(model, [5, 6, 7, 8])
    for _ in range(2):
        tree.log_probabilities([[70, 71, 72], [70, 71, 73, 74]])
    del tree
    tree_of(model, [5, 6, 7, 9])
    assert sizes == [4, 3, 1]


@pytest.mark.parametrize(("family", "config"), [("mamba", {}), ("lfm2", {"layer_types": ["conv", "full_attention"]})])
def test_a_model_with_a_running_state_is_refused(tmp_path, family, config):
    with pytest.raises(gengine.PackError, match=f"a {family} model does not give its own scores"):
        gengine.generate(neural=tiny_model(tmp_path, family, **config))


def test_a_template_needs_no_system_role_and_a_base_model_gets_its_start(tmp_path):
    template = (
        "{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('no') }}{% endif %}"
        "[{{ m.content }}]{% endfor %}"
    )
    chat = load_causal_model(tiny_model(tmp_path / "chat", chat_template=template))
    assert chat.tokenizer.decode(chat.prompt("Write.", "-")) == "[Write.]-"
    base = load_causal_model(tiny_model(tmp_path / "base"))
    assert base.tokenizer.decode(base.prompt("Write.", "-")) == "<s>Write.\n\n-"


def _pickled(weights):
    weights.rename(weights.with_name("pytorch_model.bin"))


def _cut_short(weights):
    weights.write_bytes(weights.read_bytes()[:5000])


def _without_a_layer(weights):
    from safetensors.torch import load, save_file

    save_file({name: values for name, values in load(weights.read_bytes()).items() if ".1." not in name}, weights)


@pytest.mark.parametrize("damage", [_pickled, _cut_short, _without_a_layer])
def test_unsound_weights_are_refused(tmp_path, damage):
    damage(Path(tiny_model(tmp_path)) / "model.safetensors")
    with pytest.raises(gengine.PackError, match="the neural model"):
        gengine.generate(neural=tmp_path)


def test_a_brief_that_the_model_cannot_hold_is_refused(tmp_path):
    with pytest.raises(gengine.InputError, match="reads 150 tokens"):
        gengine.generate(neural=tiny_model(tmp_path, max_position_embeddings=150), topic=["coffee"])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_eight_bits_survive_outliers_and_rows_do_not_affect_each_other():
    from gengine.lm.neural.precision import EightBit

    torch.manual_seed(0)
    weight, inputs = torch.randn(48, 128), torch.randn(1, 6, 128)
    inputs[:, :, 3] *= 20
    inputs[:, 0] *= 1000
    layer, exact = EightBit(weight, None), inputs @ weight.T
    assert ((layer(inputs) - exact).norm(dim=2) / exact.norm(dim=2)).max() < 0.03
    assert layer(inputs[:, 2:3]).numpy() == pytest.approx(layer(inputs)[:, 2:3].numpy(), abs=1e-3)
