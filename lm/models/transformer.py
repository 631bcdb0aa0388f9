"""A Hugging Face causal language model that continues one prompt along many lines at once."""

import copy
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock
from typing import Any

import numpy as np

from gengine.errors import PackError
from gengine.runtime.arrays import Floats, Ints

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
QUOTE = '"'
_LOADING = Lock()
_LN_10 = np.log(10)


@dataclass(frozen=True)
class Continuations:
    """Texts in progress, a row each. Rows are padded as they grow, and `mask` hides the padding."""

    cache: Any
    mask: Any
    next_token: Floats
    """log10 probabilities."""


def import_torch(needed_by: str) -> Any:
    try:
        import torch
    except ImportError:
        raise PackError(f'{needed_by} needs torch: pip install ".[neural]"') from None
    return torch


class CausalModel:
    def __init__(self, name: str) -> None:
        try:
            import torch
            import transformers
        except ImportError:
            raise PackError('neural needs torch and transformers: pip install ".[neural]"') from None
        transformers.logging.set_verbosity_error()
        transformers.utils.logging.disable_progress_bar()
        self._torch, self._device = torch, "cuda" if torch.cuda.is_available() else "cpu"
        try:
            # No pickled weights and no code from the model's repository, since a spec can name any model.
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self._model = transformers.AutoModelForCausalLM.from_pretrained(
                name, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
            ).to(self._device)
        except (OSError, ValueError) as error:
            raise PackError(f"cannot load the neural model {name}: {str(error).splitlines()[0]}") from None

    def tokens(self, texts: list[str]) -> list[list[int]]:
        return self.tokenizer(texts, add_special_tokens=False)["input_ids"]

    def start(self, instruction: str) -> Continuations:
        """One row, just inside the opening quote of the answer."""
        if self.tokenizer.chat_template:
            turns = [
                {"role": "system", "content": "You are a gifted writer."},
                {"role": "user", "content": instruction},
            ]
            prompt = self.tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True)
        else:
            prompt = f"{instruction}\n"
        nothing = Continuations(
            None, self._torch.ones((1, 0), dtype=self._torch.long, device=self._device), np.zeros((1, 1))
        )
        return self._run(nothing, self.tokens([prompt + QUOTE]), score=False)[0]

    def extend(
        self, texts: Continuations, rows: Ints, tokens: list[list[int]], keep: bool = False
    ) -> tuple[Continuations, Floats]:
        """Append tokens to these rows, and give log10 P(tokens). `texts` is used up, unless told to `keep` it."""
        cache, index = (
            copy.deepcopy(texts.cache) if keep else texts.cache,
            self._torch.as_tensor(rows, device=self._device),
        )
        cache.reorder_cache(index)
        first = texts.next_token[rows, [row[0] for row in tokens]]
        after, rest = self._run(Continuations(cache, texts.mask[index], texts.next_token), tokens, score=True)
        return after, first + rest

    def _run(self, texts: Continuations, tokens: list[list[int]], score: bool) -> tuple[Continuations, Floats]:
        torch, lengths = self._torch, np.array([len(row) for row in tokens])
        real = np.arange(lengths.max()) < lengths[:, None]
        padded = np.zeros(real.shape, dtype=np.int64)
        padded[real] = np.concatenate(tokens)
        ids, mask = torch.as_tensor(padded, device=self._device), torch.as_tensor(real, device=self._device)
        mask = torch.cat([texts.mask, mask.long()], dim=1)
        places = (mask.cumsum(dim=1) - 1)[:, -ids.shape[1] :]
        # The output layer is a large share of the work, so only the places that matter pass through it.
        row, column = np.nonzero(real if score else np.arange(real.shape[1]) == lengths[:, None] - 1)
        with torch.inference_mode():
            output = self._model.base_model(
                ids, attention_mask=mask, position_ids=places, cache=texts.cache, use_cache=True
            )
            odds = (
                self._model.get_output_embeddings()(output.last_hidden_state[row, column])
                .float()
                .log_softmax(dim=1)
                .cpu()
                .numpy()
            )
        last = column == lengths[row] - 1
        inner = np.flatnonzero(~last)
        rest = np.bincount(row[inner], odds[inner, padded[row[inner], column[inner] + 1]], len(tokens))
        return Continuations(output.cache, mask, odds[last] / np.float32(_LN_10)), rest / _LN_10


def load_causal_model(name: str) -> CausalModel:
    with _LOADING:
        return _load(name)


@lru_cache(maxsize=2)
def _load(name: str) -> CausalModel:
    return CausalModel(name)
