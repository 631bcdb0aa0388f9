"""A loaded model, as the rest of gengine sees it."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from transformers.cache_utils import Cache, DynamicLayer

from gengine.runtime.arrays import Bools, Floats, Ints

# What can be part of an English line. Any other token is left out of the output layer.
_ENGLISH_TOKEN = re.compile(r" ?[A-Za-z'’-]+| ?\d+| ?[^\w\s]{0,2}\n{0,2}")
_SPARE_ROOM = 512
# No token joins it to a letter, a mark or a space that follows.
_ANCHOR = "1"


class _AppendOnly(DynamicLayer):  # type: ignore[misc]
    """Keys and values with room to grow, so that a step does not copy them all."""

    keys: Any
    values: Any
    _room: Any = None

    def update(self, keys: Any, values: Any, *arguments: Any, **keywords: Any) -> tuple[Any, Any]:
        start = self.get_seq_length()
        end = start + keys.shape[-2]
        if self._room is None or end > self._room[0].shape[-2]:
            self._room = [new.new_empty((*new.shape[:2], end + _SPARE_ROOM, new.shape[3])) for new in (keys, values)]
            if start:
                self._room[0][..., :start, :], self._room[1][..., :start, :] = self.keys, self.values
        self._room[0][..., start:end, :], self._room[1][..., start:end, :] = keys, values
        self.keys, self.values, self.is_initialized = self._room[0][..., :end, :], self._room[1][..., :end, :], True
        return self.keys, self.values


def english_tokens(tokenizer: Any, size: int) -> Ints:
    anchor = tokenizer("a", add_special_tokens=False)["input_ids"]
    # Alone, a token would lose its leading space.
    texts = tokenizer.batch_decode([[*anchor, token] for token in range(min(size, len(tokenizer)))])
    lead = len(tokenizer.decode(anchor))
    return np.flatnonzero([bool(_ENGLISH_TOKEN.fullmatch(text[lead:])) for text in texts])


@dataclass(eq=False)
class CausalModel:
    network: Any
    tokenizer: Any
    scored_tokens: Ints
    """The token of each row of the output layer."""
    context: int
    """The most tokens that it can attend to."""
    precision: str = "float32"
    divergence: float = 0
    """The KL divergence that this precision costs, on a short text."""
    idle: list[tuple[list[int], Any]] = field(default_factory=list)
    """A prompt that is no longer in use, and its cache. The next prompt need not read again what they share."""

    def __post_init__(self) -> None:
        self.column = np.full(max(len(self.tokenizer), self.scored_tokens.max() + 1), -1)
        """Each token's column in what `read` returns."""
        self.column[self.scored_tokens] = np.arange(len(self.scored_tokens))

    def pieces(self, texts: list[str]) -> list[list[int]]:
        """The tokens of each text where it goes on from other text, and so gets no opening space or mark."""
        joined = [_ANCHOR, *(_ANCHOR + text for text in texts)]
        anchor, *rows = self.tokenizer(joined, add_special_tokens=False)["input_ids"]
        return [row[len(anchor) :] for row in rows]

    def prompt(self, request: str, answer: str) -> list[int]:
        """A request, and the start of its answer. There is no system turn, since some templates refuse one."""
        if self.tokenizer.chat_template:
            turns = [{"role": "user", "content": request}]
            asked = self.tokenizer.apply_chat_template(
                turns, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
            return self.tokenizer(asked + answer, add_special_tokens=False)["input_ids"]
        start = [] if self.tokenizer.bos_token_id is None else [self.tokenizer.bos_token_id]
        return start + self.tokenizer(f"{request}\n\n{answer}", add_special_tokens=False)["input_ids"]

    def empty_cache(self) -> Any:
        return Cache(layer_class_to_replicate=_AppendOnly)

    def read(self, tokens: Ints, places: Ints, sees: Bools, cache: Any, wanted: Ints) -> Floats:
        """Appends tokens to a cache. Gives the natural log probabilities of what follows the `wanted` ones.

        `sees` has a row for each new token, and a column for each in the cache, the new ones too.
        """
        embeddings = self.network.get_input_embeddings().weight
        device, dtype = embeddings.device, embeddings.dtype
        mask = torch.where(torch.as_tensor(sees), 0, torch.finfo(dtype).min).to(device, dtype)
        with torch.inference_mode():
            logits = self.network(
                torch.as_tensor(tokens, device=device)[None],
                attention_mask=mask[None, None],
                position_ids=torch.as_tensor(places, device=device)[None],
                cache=cache,
                use_cache=True,
                logits_to_keep=torch.as_tensor(wanted, device=device),
            ).logits[0]
            return logits.float().log_softmax(dim=1).cpu().numpy()
