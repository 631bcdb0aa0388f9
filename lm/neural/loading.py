"""Fetches a model, picks its device and precision, and refuses it unless our scores are its own."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import huggingface_hub
import numpy as np
import torch
import transformers

from gengine.errors import GengineError, PackError
from gengine.lm.neural.model import CausalModel, english_tokens
from gengine.lm.neural.precision import EightBit, LinearLayers, Widened, plain
from gengine.lm.neural.tree import TokenTree

# No pickled weights and no code, since a spec can name any model.
_FILES = ["*.safetensors", "*.json", "*.txt", "*.model", "*.jinja"]
_MOST_DIVERGENCE, _ROUNDING = 0.1, 1e-4
# A smaller model is quick enough as it is.
_WORTH_NARROWING = 10**8
_PROBE = ("Slogans for a bakery:\n-", " Warm bread, baked before you wake.\n- Every loaf is worth the walk.")


def load(name: str) -> CausalModel:
    transformers.logging.set_verbosity_error()
    transformers.utils.logging.disable_progress_bar()
    try:
        return _checked(*_read(_folder_of(name)))
    except GengineError as error:
        raise PackError(f"cannot use the neural model {name}: {error}") from None
    # Each format and family fails in its own way.
    except Exception as error:
        reason = next(iter(str(error).splitlines()), type(error).__name__)
        raise PackError(f"cannot load the neural model {name}: {reason}") from None


def _folder_of(name: str) -> str:
    if Path(name).is_dir():
        return name
    if Path(name).is_absolute() or name.startswith((".", "~")) or name.count("/") > 1:
        raise PackError("there is no such folder")
    wanted = {"allow_patterns": _FILES, "ignore_patterns": ["*/*"]}
    with suppress(huggingface_hub.errors.LocalEntryNotFoundError):
        folder = huggingface_hub.snapshot_download(name, local_files_only=True, **wanted)
        # Another program may have fetched only the tokenizer.
        if any(Path(folder).glob("*.safetensors")):
            return folder
    files = huggingface_hub.snapshot_download(name, dry_run=True, **wanted)
    size = sum(file.file_size for file in files if file.will_download)
    print(f"gengine: downloading {name}, {size / 1e9:.2f} GB, once", file=sys.stderr)
    huggingface_hub.utils.enable_progress_bars()
    return huggingface_hub.snapshot_download(name, **wanted)


def _read(folder: str) -> tuple[Any, Any]:
    network, report = transformers.AutoModelForCausalLM.from_pretrained(
        folder, dtype="auto", use_safetensors=True, trust_remote_code=False, output_loading_info=True
    )
    if missing := sorted(report["missing_keys"]):
        raise PackError(f"its files lack {len(missing)} of its weights, such as {missing[0]}")
    return network, transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)


def _checked(network: Any, tokenizer: Any) -> CausalModel:
    config, size = network.config.get_text_config(), network.num_parameters()
    head = network.get_output_embeddings()
    if tokenizer.vocab_size > len(network.get_input_embeddings().weight):
        raise PackError("its tokenizer has tokens that its weights lack")
    limits = (getattr(config, key, None) for key in ("max_position_embeddings", "sliding_window"))
    context = min(filter(None, limits), default=sys.maxsize)
    model = CausalModel(network, tokenizer, english_tokens(tokenizer, len(head.weight)), context)
    prompt, (answer,) = tokenizer(_PROBE[0])["input_ids"], model.pieces([_PROBE[1]])
    head_name = next(name for name, layer in network.named_modules() if layer is head)
    layers = LinearLayers(network)
    layers.become(Widened)
    with torch.inference_mode():
        logits = network.float()(torch.tensor([prompt + answer]), use_cache=False).logits[0, len(prompt) - 1 :]
    expected = logits[:, model.scored_tokens].log_softmax(dim=1).numpy()

    weight, bias = layers.weights[head_name]
    layers.weights[head_name] = weight[model.scored_tokens], None if bias is None else bias[model.scored_tokens]
    for model.precision, convert in _precisions(network, layers, size):
        try:
            convert()
            divergence = _divergence(model, prompt, answer, expected)
        except (RuntimeError, AttributeError, TypeError, ValueError, IndexError, AssertionError):
            continue
        finally:
            model.idle.clear()
        if divergence < (_ROUNDING if model.precision == "float32" else _MOST_DIVERGENCE):
            model.divergence = divergence
            return model
    raise PackError(
        f"a {config.model_type} model does not give its own scores when many lines share one sequence; "
        "choose one with plain attention, such as a Llama, Qwen, Gemma or GPT-2"
    )


def _precisions(network: Any, layers: LinearLayers, size: int) -> Iterator[tuple[str, Callable[[], object]]]:
    """The quickest first. The last needs nothing but memory."""

    def on(device: str, dtype: Any) -> Callable[[], object]:
        def convert() -> None:
            layers.become(plain)
            # Buffers, such as the frequencies of rotary positions, must stay in float32.
            for parameter in network.parameters():
                parameter.data = parameter.data.to(dtype)
            network.to(device)

        return convert

    def in_eight_bits() -> None:
        network.to("cpu", torch.float32)
        layers.become(EightBit)

    gpu = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else None
    if size > _WORTH_NARROWING:
        if gpu:
            yield from ((name, on(gpu, getattr(torch, name))) for name in ("float16", "bfloat16"))
        yield "int8", in_eight_bits
    yield "float32", on("cpu", torch.float32)


def _divergence(model: CausalModel, prompt: list[int], answer: list[int], expected: Any) -> float:
    """The mean KL divergence from the model's own pass, with other branches in between as in a search."""
    tree = TokenTree(model, prompt)
    for rival in (answer[::-1][:4], answer[:4], [*answer[:2], *answer[-4:]]):
        tree.read(tree.path(rival))
    nodes = np.array(tree.path(answer))
    found = tree.following(nodes[:, None], model.scored_tokens)
    return float((np.exp(expected) * (expected - found)).sum(axis=1).mean())
