"""Asks a chat model for drafts, tells it what was wrong with them, and hands them all to the offline writer."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from gengine.errors import ChatError
from gengine.generation.chat import prompts
from gengine.generation.chat.connection import Chat, Messages, Reply, model_for
from gengine.generation.functions import Functions
from gengine.generation.protocols import Author
from gengine.generation.results import Line
from gengine.generation.scoring import score_texts
from gengine.generation.spec import Spec
from gengine.generation.spec.keys import MAX_DRAFTS, draft
from gengine.generation.spec.pasted import as_drafts, stanzas_in
from gengine.generation.spec.wording import Exclusion, NearRepeats
from gengine.lm.pack.pack import load_pack
from gengine.runtime.progress import Progress
from gengine.settings.values import BadValue

_ROUNDS, _MOST_ROUNDS = 3, 20
_MOST_LINES_A_ROUND, _MOST_FAULTS_SHOWN = 40, 12
_TOKENS_A_LINE, _SPARE_TOKENS, _TOKENS_TO_THINK = 40, 100, 8_000


class ChatWriter:
    def __init__(
        self, spec: Spec, functions: Functions, chat: Chat, offline: Callable[[Spec], Author], progress: Progress
    ) -> None:
        # A spec that cannot be met is refused here, before anything is sent.
        checked = offline(replace(spec, drafts=(), sensitive=True))
        self._spec, self._functions, self._offline, self._progress = spec, functions, offline, progress
        self._model, self._spare_tokens = model_for(chat), _SPARE_TOKENS
        required = " ".join(map(str, spec.include)).lower()
        self._obscene = Exclusion((entry for entry in load_pack(spec.pack).blocked if entry not in required), False)
        self._valid: list[str] = []
        self._invalid: list[str] = []
        self._seen = NearRepeats()
        self.usage = Counter(rounds=0, prompt_tokens=0, completion_tokens=0)
        self.shortfall: str | None = None
        self.notes: list[str] = []
        self.weights = checked.weights

    def pages(self) -> Iterator[list[Line]]:
        self._sort(list(self._spec.drafts))
        failure = None
        try:
            self._converse()
        except ChatError as error:
            failure = error
        drafts = tuple(dict.fromkeys([*self._spec.drafts, *self._valid, *self._invalid]))[:MAX_DRAFTS]
        if failure and not drafts:
            raise failure
        if not drafts:
            raise ChatError(f"{self._model.place} gave no line in {self.usage['rounds']} rounds; try another model")
        author = self._offline(replace(self._spec, drafts=drafts))
        pages = author.pages()
        if failure:
            # What was won is kept, but our own lines must not hide that the model failed.
            won = [line for page in pages for line in page if line.draft]
            if not won:
                raise failure
            pages = iter([won])
        yield from pages
        self.notes += [*author.notes, self._report()]
        self.weights, self.shortfall = author.weights, f"stopped early: {failure}" if failure else author.shortfall

    def _converse(self) -> None:
        spec, lines_each = self._spec, max(len(self._spec.lines), 1)
        most = max(_MOST_LINES_A_ROUND // lines_each, 1)
        rounds = range(min(_ROUNDS + spec.count // most, _MOST_ROUNDS) if len(self._valid) < spec.count else 0)
        last: Messages = []
        faults: list[tuple[str, tuple[str, ...]]] = []
        for _ in self._progress(rounds, f"Sending the brief to {self._model.place}", len(rounds)) if rounds else ():
            count = min(2 * (spec.count - len(self._valid)) + 2, most)
            # Only the last exchange is sent again, so that the prompt does not grow.
            messages = [
                {"role": "system", "content": prompts.SYSTEM},
                {"role": "user", "content": prompts.request(spec, count, self._valid)},
            ]
            if last:
                messages += [*last, {"role": "user", "content": prompts.feedback(faults[:_MOST_FAULTS_SHOWN], count)}]
            texts = self._ask(messages, _TOKENS_A_LINE * count * lines_each)[: 2 * most]
            faults = self._sort(texts)
            last = [{"role": "assistant", "content": ("\n\n" if spec.lines else "\n").join(texts)}] if texts else []
            if len(self._valid) >= spec.count:
                return

    def _ask(self, messages: Messages, tokens: int) -> list[str]:
        reply = self._model.ask(messages, tokens + self._spare_tokens)
        self.usage.update(rounds=1, prompt_tokens=reply.prompt_tokens, completion_tokens=reply.completion_tokens)
        texts = drafts_in(reply, len(self._spec.lines))
        if reply.was_cut and not texts:
            # It spent its tokens on thinking.
            self._spare_tokens = _TOKENS_TO_THINK
        return [text for text in texts if not self._obscene.found_in(text)]

    def _sort(self, texts: list[str]) -> list[tuple[str, tuple[str, ...]]]:
        """Files each text as valid or not, and returns the invalid ones with what they break."""
        faults = []
        for line in score_texts(self._spec, list(dict.fromkeys(texts)), self._functions):
            if line.violations:
                faults.append((line.text, line.violations))
            elif not self._seen.nearly_repeats(line.text):
                self._seen.add(line.text)
                self._valid.append(line.text)
        self._invalid += [text for text, _ in faults]
        return faults

    def _report(self) -> str:
        rounds, tokens = self.usage["rounds"], self.usage["prompt_tokens"] + self.usage["completion_tokens"]
        cost = f"{rounds} round{'' if rounds == 1 else 's'}" + (f", {tokens:,} tokens" if tokens else "")
        return (
            f"asked {self._model.place} ({cost}): {len(self._valid)} drafts met the spec, {len(self._invalid)} did not"
        )


def drafts_in(reply: Reply, lines_each: int) -> list[str]:
    stanzas = stanzas_in(reply.text[:200_000], is_reply=True)
    if stanzas and _ends_short(reply, [line for stanza in stanzas for line in stanza]):
        stanzas[-1].pop()
    if lines_each:
        # A title stands alone, or makes its poem one line too long.
        stanzas = [stanza[1:] if len(stanza) == lines_each + 1 > 2 else stanza for stanza in stanzas]
    found = []
    for text in as_drafts([stanza for stanza in stanzas if stanza], lines_each):
        try:
            if len(text.splitlines()) > 1 or lines_each < 2:
                found.append(draft(text))
        except BadValue:
            continue
    return found


def _ends_short(reply: Reply, lines: list[str]) -> bool:
    """A function's reply does not say if it was cut, but its last line may show it."""
    *earlier, last = lines
    if reply.was_cut:
        return not reply.text.endswith("\n")
    is_closed = [bool(re.search(r"[.!?…]\W*$", line)) for line in lines]
    has_open_quote = last.startswith(('"', "“")) and not re.search('["”]', last[1:])
    return has_open_quote or (len(earlier) >= 2 and all(is_closed[:-1]) and not is_closed[-1])
