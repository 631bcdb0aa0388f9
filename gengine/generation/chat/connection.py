"""A chat model behind one call: an OpenAI-compatible server, or the user's own function."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol
from urllib.parse import urlsplit

from gengine.errors import ChatError

Messages = list[dict[str, str]]
Chat = str | Callable[[Messages], str]
_SECONDS = 120


class Reply(NamedTuple):
    text: str
    was_cut: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Model(Protocol):
    place: str
    """Where the brief goes, in words."""

    def ask(self, messages: Messages, most_tokens: int) -> Reply: ...


def model_for(chat: Chat) -> Model:
    if callable(chat):
        return _Function(chat)
    if not isinstance(chat, str) or not chat.strip():
        raise ChatError("chat takes a model's name, or a function from a list of messages to a reply")
    return _Server(chat.strip())


class _Function:
    place = "your function"

    def __init__(self, function: Callable[[Messages], str]) -> None:
        self._function = function

    def ask(self, messages: Messages, most_tokens: int) -> Reply:
        try:
            text = self._function([dict(message) for message in messages])
        except Exception as error:
            raise ChatError(_without_key(f"the chat function failed: {type(error).__name__}: {error}")) from error
        if not isinstance(text, str):
            raise ChatError(f"the chat function must return text, not {type(text).__name__}")
        return Reply(text)


class _Server:
    def __init__(self, name: str) -> None:
        try:
            import openai
        except ImportError:
            raise ChatError('chat needs the openai package: pip install ".[chat]"') from None
        address, key = (os.environ.get(f"OPENAI_{name}", "").strip() for name in ("BASE_URL", "API_KEY"))
        if not address and not key:
            raise ChatError(
                "chat needs a server: set OPENAI_BASE_URL (for Ollama, http://localhost:11434/v1), and OPENAI_API_KEY "
                "if it takes a key; with a key alone, the server is OpenAI's"
            )
        try:
            parts = urlsplit(address or "https://api.openai.com/v1")
            self._seconds = float(os.environ.get("GENGINE_CHAT_TIMEOUT", _SECONDS))
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or not self._seconds > 0:
                raise ValueError
        except ValueError:
            raise ChatError(
                "OPENAI_BASE_URL must be an address such as http://localhost:11434/v1, and GENGINE_CHAT_TIMEOUT seconds"
            ) from None
        if not (key.isascii() and key.isprintable()):
            raise ChatError("OPENAI_API_KEY holds a character that no key has")
        self._openai, self._name, self._host = openai, name, parts.netloc.rpartition("@")[2]
        self.place = f"{name} at {self._host}"
        # A local server wants no key, but the client insists on one.
        self._client = openai.OpenAI(base_url=parts.geturl(), api_key=key or "none", timeout=self._seconds)
        # OpenAI's own models refuse the older name, which is the only one that some other servers know.
        self._limit = "max_completion_tokens" if parts.hostname.endswith(("openai.com", "azure.com")) else "max_tokens"

    def ask(self, messages: Messages, most_tokens: int) -> Reply:
        openai = self._openai
        request: dict[str, Any] = {"model": self._name, "messages": messages, self._limit: most_tokens}
        try:
            try:
                answer = self._client.with_options(max_retries=0).chat.completions.create(**request)
            except (openai.RateLimitError, openai.InternalServerError):
                # These often pass. A time-out is not tried again, since the user has waited long enough.
                answer = self._client.with_options(max_retries=1).chat.completions.create(**request)
            choice, usage = answer.choices[0], answer.usage
            counts = (int(usage.prompt_tokens or 0), int(usage.completion_tokens or 0)) if usage else (0, 0)
            return Reply(str(choice.message.content or ""), choice.finish_reason == "length", *counts)
        except openai.OpenAIError as error:
            raise ChatError(self._explained(error)) from None
        except (AttributeError, IndexError, TypeError, ValueError):
            raise ChatError(f"{self._host} did not answer as a chat server does; check OPENAI_BASE_URL") from None

    def _explained(self, error: Exception) -> str:
        openai, host = self._openai, self._host
        if isinstance(error, openai.APITimeoutError):
            return f"{host} gave no answer in {self._seconds:g} s; GENGINE_CHAT_TIMEOUT sets that"
        if isinstance(error, openai.APIConnectionError):
            return f"cannot reach {host}; check that the server is running, and OPENAI_BASE_URL"
        # A server's own words about a key may quote it.
        if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
            return f"{host} refused the key (status {error.status_code}); check OPENAI_API_KEY"
        if isinstance(error, openai.RateLimitError):
            return f"{host} says that a rate limit or a quota is reached; wait, or check your plan"
        said = _without_key(" ".join(str(error).split()))[:300]
        if isinstance(error, openai.NotFoundError):
            return f"{host} has no model {self._name}, or OPENAI_BASE_URL lacks its /v1: {said}"
        return f"{host} refused the request: {said}"


def _without_key(text: str) -> str:
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    return text.replace(key, "[key]") if len(key) > 7 else text
