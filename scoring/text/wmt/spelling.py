"""How texts, names and documents are written, so that mt-metrics-eval can read them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

import regex

from scoring.formats.documents import CANARY, Place
from scoring.formats.names import name_key
from scoring.text.wmt.notes import Grouping

NO_DOMAIN = "none"
# A file's name has at most 255 bytes, and may hold a score's name and those of several references.
_MAX_BYTES = 100
_LINE_BREAK = regex.compile(r"\r\n|[\n\r]")


def as_line(text: str) -> str:
    return _LINE_BREAK.sub(" ", text).strip().removeprefix("\ufeff").strip()


class Keys:
    """Gives names a form that is safe as one word and in a file's name, and that no other name has."""

    def __init__(self, unsafe: str = r"[^\w+@.-]", taken: Iterable[str] = ()) -> None:
        self._unsafe = regex.compile(unsafe)
        self._taken = set(map(name_key, taken))
        self._numbers: dict[str, int] = defaultdict(lambda: 1)

    def add(self, name: str, ending: str = "") -> str:
        plain = self._unsafe.sub("_", name).encode()[:_MAX_BYTES].decode(errors="ignore").strip(".") or "_"
        key = plain + ending
        while name_key(key) in self._taken:
            self._numbers[plain] += 1
            key = f"{plain}_{self._numbers[plain]}{ending}"
        self._taken.add(name_key(key))
        return key


def places_of(groupings: Sequence[Grouping]) -> list[Place]:
    """Every line needs one word for its domain and one for its document, and a document must be in one piece."""
    documents = Keys(r"\s")
    names: list[str] = []
    for document, stretch in groupby(enumerate(groupings, 1), lambda each: each[1].document or each[0]):
        name = documents.add(document if isinstance(document, str) else f"line-{document}")
        names += [name for _ in stretch]
    domains = _domains(groupings, names)
    return [Place(domains.get(at, CANARY if name == CANARY else NO_DOMAIN), name) for at, name in enumerate(names)]


def _domains(groupings: Sequence[Grouping], documents: Sequence[str]) -> dict[int, str]:
    """By position. Domains are those tags that hold whole documents and overlap no larger domain."""
    tagged, sizes = defaultdict(list), Counter(documents)
    for at, grouping in enumerate(groupings):
        for tag in grouping.tags:
            tagged[tag].append(at)
    keys, domains = Keys(r"\s", [NO_DOMAIN, CANARY]), dict[int, str]()
    for tag, positions in sorted(tagged.items(), key=lambda each: (-len(each[1]), each[0])):
        is_whole = sum(sizes[document] for document in {documents[at] for at in positions}) == len(positions)
        if is_whole and domains.keys().isdisjoint(positions):
            domains |= dict.fromkeys(positions, keys.add(tag))
    return domains


def groupings_of(places: Sequence[Place]) -> list[Grouping]:
    """What an import makes of the file of documents alone."""
    return [Grouping(document, "", () if domain == CANARY else (domain,)) for domain, document in places]
