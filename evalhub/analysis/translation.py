"""Help with a source that the reader does not understand: a link to Google Translate, or a translation in place."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest
from django.utils.functional import cached_property
from django.utils.translation.trans_real import parse_accept_lang_header

from evalhub.accounts.models import Visitor
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet
from evalhub.importing.service_cache import SetCache
from scoring.translation import client
from scoring.translation.baseline import GoogleTranslate
from scoring.translation.links import google_code, translation_link

# Someone is waiting for the answer, and so is one of the server's threads.
_PATIENCE_SECONDS = 6


@dataclass(frozen=True)
class TranslationHelp:
    user: Visitor
    eval_set: EvalSet
    # The reader's own language.
    reader_lang: str = ""

    @classmethod
    def for_request(cls, request: HttpRequest, eval_set: EvalSet) -> "TranslationHelp":
        accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
        return cls(request.user, eval_set, accepted[0][0] if accepted else "")

    @cached_property
    def in_place(self) -> bool:
        """Google charges the site for it, so visitors of a public task get only the link."""
        return bool(client.api_key()) and Right.TRANSLATE in access.rights_in(self.user, self.eval_set.task)

    @cached_property
    def source(self) -> str:
        return _source_code(self.eval_set)

    @cached_property
    def target(self) -> str:
        """The language of the outputs, or the reader's where the task is not translation."""
        codes = (google_code(self.eval_set.lang), google_code(self.reader_lang))
        return next((code for code in codes if code and code != self.source), "en")

    def link(self, text: str) -> str:
        return translation_link(text, self.source, self.target)

    def translate(self, position: int, place: int) -> str:
        """Only stored sources can be sent, so the site's key serves no other text."""
        access.require(self.user, self.eval_set.task, Right.TRANSLATE)
        example = load_examples(self.eval_set, [position]).get(position) if position < self.eval_set.size else None
        if example is None or place >= len(example.sources):
            raise Http404("There is no such source.")
        text = example.sources[place]
        if self.source == self.target:
            return text
        cache = SetCache(self.eval_set)
        return next(
            client.translate([text], source=self.source, target=self.target, cache=cache, patience=_PATIENCE_SECONDS)
        )


def link_for_rater(eval_set: EvalSet, text: str) -> str:
    """No link if it would reveal which outputs are Google's. Google translates into the browser's language."""
    if not text or eval_set.runs.live().filter(system__name=GoogleTranslate.name).exists():
        return ""
    source, target = _source_code(eval_set), google_code(eval_set.lang)
    return translation_link(text, source, "" if target == source else target)


def _source_code(eval_set: EvalSet) -> str:
    """Empty, for Google to detect, where the set's one source language cannot stand for all its sources."""
    return google_code(eval_set.source_lang) if len(eval_set.source_names) == 1 else ""
