"""Which sentences cannot come without which others."""

from dataclasses import dataclass

from gengine.summarization.documents import Documents
from gengine.summarization.roles import Roles

# In sentences.
_SHORT_DOCUMENT = 40
_LIKELY_POINT = 0.3


@dataclass(frozen=True)
class Needs:
    """Sentences are numbered as in the whole input."""

    documents: Documents
    roles: Roles
    whole: bool
    """Whether sentences stay whole, so that not even `however` can be left out."""
    last_resort: bool
    """Whether to waive all but the correction of what is surely overturned, and the claim of a bare denial."""

    def of(self, sentence: int) -> list[int]:
        role, needed = self.roles[sentence], []
        if role.correction is not None and (role.is_surely_overturned or not self.last_resort):
            needed.append(role.correction)
        if role.denied:
            needed += role.denied
        elif self._needs_the_one_before(sentence):
            needed.append(sentence - 1)
        return [int(self.documents.first_copy[at]) for at in needed]

    def leans(self, sentence: int) -> bool:
        """Whether it cannot open a summary."""
        language, body = self.documents.language, self.documents.sentences[sentence].body
        leans = language.dangles(body) if self.whole else language.refers_back(body)
        is_a_verdict = self.roles.main[sentence] > _LIKELY_POINT and language.describes_the_subject(body)
        return leans and not is_a_verdict and not self.last_resort

    def _needs_the_one_before(self, sentence: int) -> bool:
        """In a long text, such as a story, `he` is mostly someone whom the summary has named."""
        documents = self.documents
        is_short = documents.sizes[documents.document[sentence]] <= _SHORT_DOCUMENT
        return bool(is_short and documents.place[sentence] > 0 and self.leans(sentence))
