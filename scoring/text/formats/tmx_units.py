"""Reads the units of a TMX file one at a time. Nothing outside the file is loaded, and entities are refused."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NoReturn

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile
from scoring.text.formats.tmx_segments import local_name, segment_text

if TYPE_CHECKING:
    from lxml import etree

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_CHUNK_BYTES = 2**16
# Only one unit's tree is held at a time, so this bounds the memory.
_MAX_UNIT_BYTES = 8 * 2**20


@dataclass(frozen=True, eq=False, slots=True)
class Variant:
    lang: str
    text: str


def language_key(tag: str) -> str:
    return tag.strip().lower().replace("_", "-")


class Units:
    """Yields each `tu` as its variants. `srclang` is known once the header has been passed."""

    def __init__(self, file: InputFile) -> None:
        self.srclang = ""
        self._file = file

    def __iter__(self) -> Iterator[list[Variant]]:
        if self._file.size > limits.MAX_TEXT_BYTES:
            self._refuse(f"is larger than {limits.MAX_TEXT_BYTES // 2**30} GB, the limit.")
        count = 0
        for element in self._elements():
            if local_name(element) == "header":
                self.srclang = language_key(element.get("srclang", ""))
                continue
            if (count := count + 1) > limits.MAX_LINES:
                self._refuse(f"has more than {limits.MAX_LINES:,} units, the limit.")
            if any(local_name(outer) == "tu" for outer in element.iterancestors()):
                self._refuse("has a <tu> inside another.", element.sourceline)
            yield [self._variant(child) for child in element if local_name(child) == "tuv"]

    def _elements(self) -> Iterator["etree._Element"]:
        """The header and the units. Each leaves the tree once it has been read."""
        from lxml import etree

        root, held = None, 0
        try:
            with self._file.stream() as stream:
                chunk = stream.read(_CHUNK_BYTES)
                parser = etree.XMLPullParser(
                    tag=("{*}header", "{*}tu", "{*}HEADER", "{*}TU"),
                    # Without a byte order mark or a declaration, the parser would take this for UTF-8.
                    encoding="UTF-16LE" if chunk.startswith(b"<\0") else None,
                    resolve_entities=False,
                    remove_comments=True,
                    remove_pis=True,
                )
                while chunk:
                    parser.feed(chunk)
                    if (held := held + len(chunk)) > _MAX_UNIT_BYTES:
                        self._refuse(f"has a unit or other part larger than {_MAX_UNIT_BYTES // 2**20} MB, the limit.")
                    for _, element in parser.read_events():
                        if root is None:
                            self._check_document(root := element.getroottree().getroot())
                        yield element
                        element.clear()
                        while element.getprevious() is not None:
                            del element.getparent()[0]
                        held = 0
                    chunk = stream.read(_CHUNK_BYTES)
            self._check_document(parser.close())
        except etree.XMLSyntaxError as error:
            self._refuse(f"is not well-formed XML ({error.msg.partition(', line ')[0].strip()}).", error.lineno or 1)

    def _check_document(self, root: "etree._Element") -> None:
        if local_name(root) != "tmx":
            self._refuse(f"is not TMX: it starts with <{local_name(root)[:40]}>, not <tmx>.")
        if (doctype := root.getroottree().docinfo.internalDTD) is not None and (entities := doctype.entities()):
            self._refuse(f"declares the entity {entities[0].name!r}, which is not allowed.")

    def _variant(self, tuv: "etree._Element") -> Variant:
        from lxml import etree

        segments = [child for child in tuv if local_name(child) == "seg"]
        if len(segments) > 1:
            self._refuse("has a <tuv> with more than one <seg>.", tuv.sourceline)
        # After a DOCTYPE the parser takes an unknown entity for one of the DTD, which is never loaded.
        for entity in tuv.iter(etree.Entity):
            self._refuse(f"has the undefined entity {entity.text}.", tuv.sourceline)
        text = segment_text(segments[0]) if segments else ""
        if len(text) > limits.MAX_LINE_CHARACTERS:
            cause = f"has a segment longer than {limits.MAX_LINE_CHARACTERS:,} characters, the limit."
            self._refuse(cause, tuv.sourceline)
        return Variant(language_key(tuv.get(_XML_LANG) or tuv.get("lang", "")), text)

    def _refuse(self, cause: str, line: int | None = None) -> NoReturn:
        raise InputError(cause, file=self._file.name, line=line)
