"""Synonyms, straight from WordNet's database files (see wndb(5) and morphy(7)). nltk's reader takes seconds to load."""

import os
import re
import sys
import zipfile
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources.abc import Traversable
from pathlib import Path

from scoring.errors import Unavailable

VARIABLE = "EVALHUB_WORDNET"
# These are the folders of Debian and Ubuntu, of Fedora, and of Princeton's own installer.
SYSTEM_FOLDERS = ("/usr/share/wordnet", "/usr/share/wordnet-3.0/dict", "/usr/local/WordNet-3.0/dict")
NLTK_FOLDERS = ("~/nltk_data", f"{sys.prefix}/nltk_data", "/usr/share/nltk_data", "/usr/local/share/nltk_data")

# By part of speech, each inflected ending with that of its base form. nltk adds "ves" to morphy's.
_INFLECTIONS = {
    "noun": "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y ves>f",
    "verb": "s> ies>y es>e es> ed>e ed> ing>e ing>",
    "adj": "er> est> er>e est>e",
    "adv": "",
}
FILES = tuple(name for part in _INFLECTIONS for name in (f"index.{part}", f"data.{part}", f"{part}.exc"))
_WITHOUT = "Or score without synonyms, which gives lower scores, by setting meteor's option synonyms to false."


class WordNet:
    def __init__(self, folder: Traversable) -> None:
        self._parts = [_PartOfSpeech(folder, part) for part in _INFLECTIONS]
        self.version = self._parts[0].version
        self.synonyms = lru_cache(maxsize=2**16)(self._synonyms)

    def _synonyms(self, word: str) -> frozenset[str]:
        """The single words that share a sense with a base form of `word`. Names keep their capitals."""
        return frozenset(name for part in self._parts for name in part.synonyms(word) if "_" not in name)


class _PartOfSpeech:
    def __init__(self, folder: Traversable, part: str) -> None:
        def lines(name: str) -> list[str]:
            return (folder / name).read_text(encoding="utf-8").splitlines()

        # An entry is parsed only when it is asked for. The lines of the licence start with a space.
        self._entries = dict(line.split(" ", 1) for line in lines(f"index.{part}") if line[:1].strip())
        self._irregular = {words[0]: words[1:] for words in map(str.split, lines(f"{part}.exc")) if words}
        self._senses = (folder / f"data.{part}").read_bytes()
        self._inflections = [rule.split(">") for rule in _INFLECTIONS[part].split()]
        self._endings = tuple(ending for ending, _ in self._inflections)
        named = re.search(rb"WordNet (\d+\.\d+)", self._senses[:4000])
        if not named or not self._entries:
            raise ValueError(f"index.{part} or data.{part} is not WordNet's")
        self.version = named[1].decode()

    def synonyms(self, word: str) -> Iterator[str]:
        for form in (word, *self._base_forms(word)):
            if form in self._entries:
                fields = self._entries[form].split()
                for offset in fields[-int(fields[1]) :]:
                    yield from self._words_of_sense(offset)

    def _base_forms(self, word: str) -> list[str]:
        if word in self._irregular:
            return self._irregular[word]
        if not word.endswith(self._endings):
            return []
        return [word.removesuffix(ending) + base for ending, base in self._inflections if word.endswith(ending)]

    def _words_of_sense(self, offset: str) -> list[str]:
        start = int(offset)
        line = self._senses[start : self._senses.find(b"|", start)].decode()
        if not line.startswith(offset):
            raise Unavailable(f"WordNet's files are damaged: there is no sense at byte {start}. Install it again.")
        _, _, _, count, rest = line.split(" ", 4)
        fields = 2 * int(count, 16)
        # An adjective may be marked for its position, as in "galore(ip)".
        return [name.partition("(")[0] for name in rest.split(" ", fields)[:fields:2]]


def load_wordnet() -> WordNet:
    """Read once per process."""
    return _read(_locate())


def wordnet_folder() -> Traversable:
    return _folder(_locate())


def _locate() -> Path:
    if named := os.environ.get(VARIABLE):
        if not _holds_wordnet(path := Path(named).expanduser()):
            raise Unavailable(
                f"{VARIABLE} is {named!r}, which does not hold WordNet. Name the folder with index.noun and "
                f"data.noun in it, or nltk's wordnet.zip. {_WITHOUT}"
            )
        return path
    for path in _usual_places():
        if _holds_wordnet(path):
            return path
    raise Unavailable(
        "METEOR needs WordNet. Install it with `apt-get install wordnet-base`, or with `pip install nltk` and "
        f"`python -m nltk.downloader wordnet`, or name its folder in {VARIABLE}. {_WITHOUT}"
    )


def _usual_places() -> Iterator[Path]:
    yield from map(Path, SYSTEM_FOLDERS)
    for root in filter(None, [*os.environ.get("NLTK_DATA", "").split(os.pathsep), *NLTK_FOLDERS]):
        yield from (Path(root, "corpora", name).expanduser() for name in ("wordnet", "wordnet.zip"))


def _folder(path: Path) -> Traversable:
    return zipfile.Path(path, "wordnet/") if zipfile.is_zipfile(path) else path


def _holds_wordnet(path: Path) -> bool:
    folder = _folder(path)
    try:
        return all((folder / name).is_file() for name in FILES)
    except PermissionError:
        return False


@cache
def _read(path: Path) -> WordNet:
    try:
        return WordNet(_folder(path))
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        raise Unavailable(f"WordNet cannot be read from {path} ({error}). Install it again.") from error
