"""Reads the units of a TMX file piece by piece. Nothing outside the file is loaded, and entities are refused."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile

_MARKUP = frozenset({"bpt", "ept", "it", "ph", "ut", "note", "prop"})
_CHUNK_BYTES = 2**20
_MAX_TAG_BYTES = 8 * 2**20
_MAX_DEPTH = 100
MAX_VARIANTS = 1000


@dataclass(eq=False, slots=True)
class Variant:
    lang: str
    pieces: list[str] = field(default_factory=list)
    length: int = 0


def language_key(tag: str) -> str:
    return tag.strip().lower().replace("_", "-")


class Units:
    """Yields each `tu` as its variants, and holds only those of one chunk at a time."""

    def __init__(self, file: InputFile) -> None:
        self.srclang = ""
        self._file = file
        self._open: list[str] = []
        self._unit: list[Variant] = []
        self._done: list[list[Variant]] = []
        self._count = 0
        # The depths at which the open `seg`, and the markup open inside it, began; 0 for none.
        self._seg = self._markup = 0
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = lambda name, *_: self._refuse(f"declares the entity {name!r}, which is not allowed.")
        # After a DOCTYPE the parser would silently drop an unknown entity.
        parser.SkippedEntityHandler = lambda name, _: self._refuse(f"has the undefined entity &{name};.")

    def __iter__(self) -> Iterator[list[Variant]]:
        if self._file.size > limits.MAX_TEXT_BYTES:
            raise InputError(f"is larger than {limits.MAX_TEXT_BYTES // 2**30} GB, the limit.", file=self._file.name)
        with self._file.stream() as stream:
            chunk, fed = b"start", 0
            while chunk:
                chunk = stream.read(_CHUNK_BYTES)
                self._feed(chunk)
                fed += len(chunk)
                if chunk and fed - self._parser.CurrentByteIndex > _MAX_TAG_BYTES:
                    self._refuse(f"has a tag or comment larger than {_MAX_TAG_BYTES // 2**20} MB, the limit.")
                yield from self._done
                self._done.clear()

    def _feed(self, chunk: bytes) -> None:
        try:
            self._parser.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            cause = f"is not well-formed XML ({expat.ErrorString(error.code)})."
            raise InputError(cause, file=self._file.name, line=error.lineno) from error
        except InputError:
            raise
        except (LookupError, ValueError):
            self._refuse("declares an encoding that cannot be read. Save it as UTF-8 or UTF-16.")

    def _refuse(self, cause: str) -> NoReturn:
        raise InputError(cause, file=self._file.name, line=self._parser.CurrentLineNumber)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2].lower()
        parent = self._open[-1] if self._open else ""
        self._open.append(name)
        depth = len(self._open)
        if depth > _MAX_DEPTH:
            self._refuse(f"is nested more than {_MAX_DEPTH} deep, the limit.")
        if not parent and name != "tmx":
            self._refuse(f"is not TMX: it starts with <{name[:40]}>, not <tmx>.")
        if self._seg:
            self._markup = self._markup or (depth if name in _MARKUP else 0)
        elif name == "header":
            self.srclang = language_key(attributes.get("srclang", ""))
        elif name == "tu" and self._open.count("tu") > 1:
            self._refuse("has a <tu> inside another.")
        elif (parent, name) == ("tu", "tuv"):
            if len(self._unit) == MAX_VARIANTS:
                self._refuse(f"has a unit with more than {MAX_VARIANTS:,} variants, the limit.")
            self._unit.append(Variant(language_key(attributes.get("xml:lang") or attributes.get("lang", ""))))
        elif self._open[-3:] == ["tu", "tuv", "seg"]:
            if self._unit[-1].pieces:
                self._refuse("has a <tuv> with more than one <seg>.")
            self._seg = depth

    def _end(self, _: str) -> None:
        depth, name = len(self._open), self._open.pop()
        if depth == self._markup:
            self._markup = 0
        elif depth == self._seg:
            self._seg = 0
        elif name == "tu" and not self._seg:
            self._count += 1
            if self._count > limits.MAX_LINES:
                self._refuse(f"has more than {limits.MAX_LINES:,} units, the limit.")
            self._done.append(self._unit)
            self._unit = []

    def _text(self, text: str) -> None:
        if self._seg and not self._markup:
            variant = self._unit[-1]
            variant.pieces.append(text)
            variant.length += len(text)
            if variant.length > limits.MAX_LINE_CHARACTERS:
                self._refuse(f"has a segment longer than {limits.MAX_LINE_CHARACTERS:,} characters, the limit.")
