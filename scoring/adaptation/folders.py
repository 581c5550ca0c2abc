"""The folder that holds a split, its translations and their evaluation (see docs/guides/tasks/adaptation.md)."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from scoring.adaptation.splitting import Split
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.text.formats.tmx import Memory, write_memory
from scoring.text.formats.tmx_units import language_key

META_DATA = "meta_data.json"

_LANGUAGE = re.compile(r"[a-z]{1,8}([-_][a-z0-9]{1,8}){0,4}", re.IGNORECASE | re.ASCII)
# Three-letter codes are not accepted, since too many suffixes look like one: txt, src, ref.
_LANGUAGE_SUFFIX = re.compile(r"[a-z]{2}([-_][a-z0-9]{2,4}){0,2}", re.IGNORECASE | re.ASCII)


def language_of(path: Path) -> str:
    """`de` for segments.de or segments.de.txt; empty if the name does not say."""
    suffix = (path.with_suffix("") if path.suffix.lower() == ".txt" else path).suffix[1:]
    return suffix if _LANGUAGE_SUFFIX.fullmatch(suffix) else ""


def checked_file_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .+@-]{0,99}", name):
        raise InputError(f"{name!r} cannot be part of a file's name. Use up to 100 letters, digits and . _ - + @.")
    return name


def save(path: Path, lines: Iterable[str]) -> None:
    """Write the whole file, or leave the old one if that fails."""
    unfinished = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with unfinished.open("w", encoding="utf-8", newline="") as stream:
            stream.writelines(lines)
        unfinished.replace(path)
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror}).", file=str(path)) from error


@dataclass(frozen=True)
class Folder:
    root: Path
    source_lang: str
    lang: str

    def __post_init__(self) -> None:
        for tag in (self.source_lang, self.lang):
            if not (isinstance(tag, str) and _LANGUAGE.fullmatch(tag)):
                raise InputError(f"{str(tag)[:40]!r} is not a language code such as de or zh-Hant.")
        if language_key(self.source_lang) == language_key(self.lang):
            raise InputError(f"A memory needs two different languages, not {self.lang} twice.")

    @classmethod
    def open(cls, root: Path, source_lang: str = "", lang: str = "") -> "Folder":
        """Open a split. If both languages are given, the folder may have been made by another tool."""
        if source_lang and lang:
            return cls(root, source_lang, lang)
        try:
            stated = json.loads(InputFile.from_path(root / META_DATA).text())
            source_lang, lang = source_lang or stated["source_lang"], lang or stated["lang"]
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"has no {META_DATA} that names its languages. Make the folder with `evalhub split`, "
                "or give --source-lang and --lang.",
                file=str(root),
            ) from error
        return cls(root, source_lang, lang)

    def part(self, name: str) -> Path:
        return self.root / "splits" / name

    def tmx(self, part: str) -> Path:
        return self.part(part) / f"{part}.tmx"

    def segments(self, part: str = "") -> tuple[Path, Path]:
        folder = self.part(part) if part else self.root
        return folder / f"segments.{self.source_lang}", folder / f"segments.{self.lang}"

    def translated(self, system: str) -> Path:
        return self.part("test") / checked_file_name(system) / f"translated.{self.lang}"

    def evaluation(self, owner: str) -> Path:
        return self.root / f"evaluation.{checked_file_name(owner)}.json"

    def write(self, split: Split) -> None:
        """Another split is never replaced, since translations of its test set may lie beside it."""
        contents = {}
        for part, memory in (("", split.whole), ("train", split.train), ("test", split.test)):
            for side, path in enumerate(self.segments(part)):
                contents[path] = partial(_side, memory, side)
            if part:
                contents[self.tmx(part)] = partial(write_memory, memory)
        contents[self.root / META_DATA] = partial(_meta_data, split)
        for path, lines in contents.items():
            if path.exists() and InputFile.from_path(path).content() != "".join(lines()).encode():
                raise InputError("is there already, with other content. Choose another --output.", file=str(path))
        for path, lines in contents.items():
            save(path, lines())


def _side(memory: Memory, side: int) -> Iterator[str]:
    return (f"{pair[side]}\n" for pair in memory.pairs)


def _meta_data(split: Split) -> Iterator[str]:
    facts = {
        "count": len(split.whole.pairs),
        "skipped": split.whole.skipped,
        "source_lang": split.whole.source_lang,
        "lang": split.whole.lang,
        "proportion": split.proportion,
        "seed": split.seed,
        "train": len(split.train.pairs),
        "test": len(split.test.pairs),
    }
    yield json.dumps(facts, indent=2) + "\n"
