"""Translation memories in TMX 1.4: picks a direction among their languages, and writes them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scoring.data import Dataset, Example, Settings, SystemOutputs
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.base import Claim, FileFormat
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.registry import register_format
from scoring.version import __version__

if TYPE_CHECKING:
    from scoring.text.formats.tmx_units import Variant

# XML 1.0 has no way to write these, not even as character references.
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_START = re.compile(rb"[^<]{0,8}(?:<[?!][^>]*>\s*)*<tmx[\s>]", re.IGNORECASE)
_START_BYTES = 4096
_LANGUAGES_NAMED = 12
_MAX_LANGUAGES = 1000


@dataclass(frozen=True)
class Memory:
    """A translation memory in one direction. `skipped` counts the units that lack a text in either language."""

    source_lang: str
    lang: str
    pairs: list[tuple[str, str]]
    skipped: int = 0


def _covers(wanted: str, tag: str) -> bool:
    """`en` covers `en-us`, and `zh-hant` covers `zh-hant-tw`."""
    return f"{tag}-".startswith(f"{wanted}-")


def _take(unit: "list[Variant]", wanted: str) -> str:
    """Remove the variant that suits `wanted` from `unit`, so that it is not paired with itself, and return its text."""
    suiting = [each for each in unit if each.lang == wanted] or [each for each in unit if _covers(wanted, each.lang)]
    if not suiting:
        return ""
    unit.remove(suiting[0])
    return suiting[0].text


def _languages(file: InputFile) -> tuple[str, list[str]]:
    """The header's source language, and those of the units, the commonest first."""
    from scoring.text.formats.tmx_units import Units

    units = Units(file)
    counts: Counter[str] = Counter()
    for unit in units:
        counts.update(variant.lang for variant in unit if variant.lang)
        if len(counts) > _MAX_LANGUAGES:
            raise InputError(f"has more than {_MAX_LANGUAGES:,} languages, the limit.", file=file.name)
    if not counts:
        raise InputError("holds no translation unit with a language.", file=file.name)
    return units.srclang, [tag for tag, _ in counts.most_common()]


def _listed(tags: list[str]) -> str:
    named = ", ".join(tag[: limits.MAX_LANGUAGE_CHARACTERS] for tag in tags[:_LANGUAGES_NAMED])
    return named + (" and more" if len(tags) > _LANGUAGES_NAMED else "")


def _direction(file: InputFile, source_lang: str, lang: str) -> tuple[str, str]:
    """Fills in what the user left open, where the file leaves no doubt."""
    from scoring.text.formats.tmx_units import language_key

    srclang, tags = _languages(file)

    def only_other(known: str) -> str:
        others = [tag for tag in tags if tag != known]
        if len(others) > 1:
            others = [tag for tag in others if not _covers(known, tag)]
        return others[0] if len(others) == 1 else ""

    if not source_lang:
        stated = (each for each in (srclang, srclang.partition("-")[0]) if any(_covers(each, tag) for tag in tags))
        source_lang = next(stated, "")
        if lang and (not source_lang or _covers(language_key(lang), source_lang)):
            source_lang = only_other(language_key(lang))
    lang = lang or (source_lang and only_other(language_key(source_lang)))
    if not (source_lang and lang):
        cause = f"has the languages {_listed(tags)}. Name the source and the output language (--source-lang, --lang)."
        raise InputError(cause, file=file.name)
    return source_lang, lang


def read_memory(file: InputFile, source_lang: str = "", lang: str = "") -> Memory:
    """Read a memory, even one without pairs. `read_pairs` refuses such a memory."""
    from scoring.text.formats.tmx_units import Units, language_key

    source_lang, lang = source_lang.strip(), lang.strip()
    if not (source_lang and lang):
        source_lang, lang = _direction(file, source_lang, lang)
    source_key, target_key = language_key(source_lang), language_key(lang)
    if source_key == target_key:
        raise InputError(f"needs two different languages, not {lang} twice.", file=file.name)
    # The more exact tag chooses first, or `en` would take the variant that `en-gb` needs.
    keys = sorted((source_key, target_key), key=len, reverse=True)
    pairs, skipped = [], 0
    for unit in Units(file):
        texts = {key: _take(unit, key) for key in keys}
        if all(texts.values()):
            pairs.append((texts[source_key], texts[target_key]))
        else:
            skipped += 1
    return Memory(source_lang, lang, pairs, skipped)


def read_pairs(file: InputFile, source_lang: str, lang: str, warnings: list[str]) -> Memory:
    memory = read_memory(file, source_lang, lang)
    both = f"text in both {memory.source_lang} and {memory.lang}"
    if not memory.pairs:
        raise InputError(f"has no unit with {both}. Its languages: {_listed(_languages(file)[1])}.", file=file.name)
    if memory.skipped:
        units = memory.skipped + len(memory.pairs)
        warnings.append(f"{file.name}: skipped {memory.skipped:,} of {units:,} units, which lack {both}.")
    return memory


def is_memory(file: InputFile) -> bool:
    """Its bytes are looked at, since XML declares its own encoding."""
    with file.stream() as stream:
        return file.suffix == ".tmx" or bool(_START.match(stream.read(_START_BYTES).replace(b"\0", b"")))


@register_format
class Tmx(FileFormat):
    name = "tmx"
    label = "a translation memory"
    suffixes = (".tmx",)

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        return Claim.SURELY if is_memory(file) else Claim.NOT

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        from scoring.text.formats.tmx_units import language_key

        (file,) = files.gold.values()
        warnings: list[str] = []
        memory = read_pairs(file, options.source_lang, options.lang, warnings)
        return Dataset(
            file.stem,
            "generation",
            [Example(sources=(source,), references=(target,)) for source, target in memory.pairs],
            source_names=(language_key(memory.source_lang),),
            reference_names=(language_key(memory.lang),),
            source_lang=memory.source_lang,
            settings=Settings(lang=memory.lang),
            warnings=warnings,
        )

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        raise InputError("is a translation memory. Give outputs as text, one per line.", file=file.name)


def write_memory(memory: Memory) -> Iterator[str]:
    """The lines of a file that is to be saved as UTF-8. What XML cannot hold becomes a space."""
    from xml.sax.saxutils import escape, quoteattr

    tags = [quoteattr(tag.replace("_", "-")) for tag in (memory.source_lang, memory.lang)]
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<tmx version="1.4">\n'
    yield (
        f'  <header creationtool="EvalHub" creationtoolversion="{__version__}" segtype="sentence" o-tmf="EvalHub"'
        f' adminlang="en" srclang={tags[0]} datatype="plaintext"/>\n'
    )
    yield "  <body>\n"
    for pair in memory.pairs:
        yield "    <tu>\n"
        for tag, text in zip(tags, pair, strict=True):
            yield f"      <tuv xml:lang={tag}><seg>{escape(NOT_XML.sub(' ', text))}</seg></tuv>\n"
        yield "    </tu>\n"
    yield "  </body>\n"
    yield "</tmx>\n"
