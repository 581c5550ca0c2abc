"""The parts of a `sort` value such as `-COMET:GPT-4`, whose names may themselves hold colons or start with a minus."""

from collections.abc import Collection
from dataclasses import dataclass

from scoring.formats.limits import MAX_NAME_CHARACTERS
from scoring.formats.names import spelt_as


@dataclass(frozen=True)
class SortKey:
    falling: bool
    key: str
    system: str = ""

    @classmethod
    def of(cls, sort: str, measures: Collection[str]) -> "SortKey":
        """The longest start that names one of `measures` is the key. If none does, it ends at the first colon."""
        bare = sort.removeprefix("-")
        for falling, text in ((bare != sort, bare), (False, sort)):
            ends = [at for at, character in enumerate(f"{text}:"[: MAX_NAME_CHARACTERS + 20]) if character == ":"]
            for end in reversed(ends):
                if (name := spelt_as(text[:end], measures)) in measures:
                    return cls(falling, name, text[end + 1 :])
        key, _, system = bare.partition(":")
        return cls(bare != sort, key, system)
