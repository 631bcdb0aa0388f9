"""Language models with random weights, saved as a hub would have them."""

from functools import cache

import pytest

from tests.conftest import ROOT

_SIZES = {
    "vocab_size": 2016, "hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2,
    "num_key_value_heads": 2, "head_dim": 16, "initializer_range": 0.2, "bos_token_id": 0, "eos_token_id": 0,
    "pad_token_id": 0,
}  # fmt: skip


@cache
def _tokenizer(has_word_starts):
    import tokenizers

    kind = tokenizers.SentencePieceBPETokenizer if has_word_starts else tokenizers.ByteLevelBPETokenizer
    more = {"initial_alphabet": [chr(code) for code in (10, *range(33, 127))]} if has_word_starts else {}
    text = (ROOT / "lm" / "styles" / "proverb" / "sayings.tsv").read_text("utf-8").split()
    pieces = kind()
    pieces.train_from_iterator(
        [" ".join(text)], vocab_size=2000, special_tokens=["<s>", "<unk>"], show_progress=False, **more
    )
    return pieces._tokenizer


def tiny_model(folder, family="llama", chat_template=None, has_word_starts=False, **config):
    """`has_word_starts` gives a SentencePiece tokenizer, which puts a space before any text."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=_tokenizer(has_word_starts), bos_token="<s>")
    tokenizer.chat_template = chat_template
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    settings = transformers.AutoConfig.for_model(family, **_SIZES | config)
    transformers.AutoModelForCausalLM.from_config(settings).save_pretrained(folder)
    return str(folder)
