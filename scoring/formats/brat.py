"""Writes brat's standoff format (https://brat.nlplab.org/standoff.html) from plain names, offsets and texts."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

CONFIGURATION_FILE = "annotation.conf"
# The type of note that brat shows as a comment.
COMMENT = "AnnotatorNotes"
# brat has no empty span. Something that marks no text is put on the first word and given this attribute.
UNANCHORED = "Unanchored"
# The tab, and every character that some reader takes for the end of a line.
BREAKS = re.compile("[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def one_line(text: str) -> str:
    """Replaces each break with one space, so that every offset stays valid."""
    return BREAKS.sub(" ", text)


class AnnotationFile:
    """Collects the lines of one `.ann` file and gives each its id."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._counts: Counter[str] = Counter()

    def add_span(self, type_name: str, fragments: Iterable[tuple[int, int]], text: str) -> str:
        """Returns its id. `text` is what the fragments cover, joined by spaces."""
        offsets = ";".join(f"{start} {end}" for start, end in fragments)
        return self._add("T", f"{type_name} {offsets}\t{text}")

    def add_event(self, type_name: str, trigger: str, roles: Mapping[str, str]) -> str:
        """Returns its id. `trigger` and the values of `roles` are ids of spans."""
        return self._add("E", " ".join(f"{name}:{span}" for name, span in [(type_name, trigger), *roles.items()]))

    def add_attribute(self, name: str, target: str, value: str = "") -> None:
        self._add("A", f"{name} {target} {value}" if value else f"{name} {target}")

    def add_note(self, type_name: str, target: str, text: str, number: int | None = None) -> None:
        """Notes are numbered in order, unless the caller gives each its `number`."""
        self._add("#", f"{type_name} {target}\t{one_line(text)}", number)

    def _add(self, letter: str, rest: str, number: int | None = None) -> str:
        self._counts[letter] += 1
        line_id = f"{letter}{number or self._counts[letter]}"
        self.lines.append(f"{line_id}\t{rest}\n")
        return line_id


def configuration(
    *,
    entities: Iterable[str],
    events: Mapping[str, Mapping[str, str]],
    attributes: Iterable[tuple[str, Sequence[str]]],
    target: str,
) -> str:
    """The text of `annotation.conf`.

    `events` gives each event's roles with their types. An attribute is a name with its values, and a flag has none.
    `target`, which is `<ENTITY>` or `<ANY>`, says what may overlap and what may have attributes.
    """
    sections = {
        "entities": entities,
        "relations": [f"<OVERLAP>\tArg1:{target}, Arg2:{target}, <OVL-TYPE>:<ANY>"],
        "events": [_declaration(name, roles) for name, roles in events.items()],
        "attributes": [_declaration(name, {"Arg": target, "Value": "|".join(values)}) for name, values in attributes],
    }
    return "\n".join(f"[{name}]\n" + "".join(f"{line}\n" for line in lines) for name, lines in sections.items())


def _declaration(name: str, fields: Mapping[str, str]) -> str:
    return f"{name}\t" + ", ".join(f"{key}:{value}" for key, value in fields.items() if value)
