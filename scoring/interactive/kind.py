"""The kind `interactive`: a segment is an example, and the variants `adapted` and `unadapted` are its systems."""

from collections.abc import Sequence

from scoring.data import Example, Output, Settings
from scoring.human.ratings import TARGET, ErrorSpan, Suggestion
from scoring.interactive.events import Word, words_of
from scoring.interactive.formats.kind_files import EventLogFiles
from scoring.interactive.segments import KIND
from scoring.kinds import Kind
from scoring.registry import register_kind
from scoring.unicode_patterns import compiled


@register_kind
class InteractiveTranslation(Kind):
    name = KIND
    label = "Interactive translation"
    taxonomy = "mqm"
    files = EventLogFiles()
    text_roles = ("source", "reference", "output")
    expects_every_output = False

    def default_metrics(self, examples: Sequence[Example]) -> tuple[str, ...]:
        return ("wpa", "cpa")

    def align(self, example: Example, output: Output, settings: Settings) -> list[Word]:
        return list(words_of(output))

    def suggest(self, example: Example, output: Output, settings: Settings) -> list[Suggestion]:
        """Suggest a label only for a miss whose cause is obvious."""
        return [
            Suggestion(cause, ErrorSpan((cause,), "minor", TARGET, word.start, word.end, False, f"Typed: {word.typed}"))
            for word in words_of(output)
            if (cause := _cause(word))
        ]


def _cause(word: Word) -> str:
    if word.predicted or not word.offered:
        return ""
    if word.offered.casefold() == word.typed.casefold():
        return "spelling"
    offered, typed = (compiled(r"\p{P}").sub("", text) for text in (word.offered, word.typed))
    return "punctuation" if offered == typed else ""
