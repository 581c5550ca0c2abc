"""Makes a set of each language pair of a layout."""

import re
from dataclasses import replace

from scoring.data import DEFAULT_KIND, Dataset, Example, Output, Settings, SystemOutputs
from scoring.formats.aligned import read_aligned
from scoring.formats.claims import PLAIN_LINES
from scoring.formats.documents import with_documents
from scoring.formats.inputs import Additions, ReadOptions, SetFiles
from scoring.formats.names import spelt_as
from scoring.text.formats.lines import Text
from scoring.text.formats.reading import read_set
from scoring.text.wmt.notes import Notes
from scoring.text.wmt.paths import DOCUMENTS, METADATA, OUTPUTS, REFERENCES, SOURCES, Layout, PairFiles
from scoring.text.wmt.restoring import restored
from scoring.text.wmt.scores import count_segments, score_files, with_scores

# Earlier years rated a reference under a name such as `Human-A.0` or `ref-A`.
_NAMED_LIKE_A_REFERENCE = re.compile("ref|human", re.IGNORECASE)


def read_layout(layout: Layout, options: ReadOptions) -> list[Dataset]:
    datasets = [_read_pair(pair, options) for pair in layout.pairs]
    if datasets:
        datasets[0].warnings += [
            f"{file.name}: not read, because its name does not fit the layout of WMT." for file in layout.unread
        ]
    return datasets


def _read_pair(pair: PairFiles, options: ReadOptions) -> Dataset:
    dataset = _read_texts(pair, options) if pair.has_gold else _read_additions(pair, options)
    if documents := pair.single(DOCUMENTS):
        dataset = with_documents(dataset, documents, options.encoding)
    source_lang, lang = pair.languages
    systems = [_with_reference(system, dataset) for system in dataset.systems]
    dataset = replace(dataset, systems=systems, source_lang=source_lang, settings=Settings(lang))
    if not (file := pair.single(METADATA)):
        return with_scores(dataset, pair, options.encoding)
    notes = Notes.read(file)
    computed = {key for key, noted in notes.metric_scores.items() if noted.computed}
    return restored(with_scores(dataset, pair, options.encoding, but=computed), notes, file)


def _read_texts(pair: PairFiles, options: ReadOptions) -> Dataset:
    files = SetFiles(
        pair.name,
        gold={name or "ref": file for name, file in pair.files[REFERENCES].items()},
        predictions=pair.files[OUTPUTS],
        sources={"source": source} if (source := pair.single(SOURCES)) else {},
        tags={},
    )
    # The layout says that they are plain lines, whatever a system has made of them.
    return read_set(files, replace(options, gold_format=PLAIN_LINES, pred_format=PLAIN_LINES))


def _read_additions(pair: PairFiles, options: ReadOptions) -> Dataset:
    """Further outputs, documents or scores for a stored set. Scores alone may also make a set."""
    outputs, warnings = pair.files[OUTPUTS], list[str]()
    aligned = [*outputs.values(), *pair.files[DOCUMENTS].values()]
    streams = read_aligned(aligned, options.encoding, warnings) if aligned else []
    size = len(streams[0]) if streams else count_segments(pair, options.encoding)
    systems = [
        SystemOutputs(name, list(map(Output, lines)), formats={file.name: Text.label})
        for (name, file), lines in zip(outputs.items(), streams, strict=False)
    ]
    is_whole = pair.single(METADATA) or (not outputs and any(score_files(pair)))
    made = Dataset if is_whole else Additions
    return made(pair.name, DEFAULT_KIND, [Example()] * size, systems, warnings=warnings)


def _with_reference(system: SystemOutputs, dataset: Dataset) -> SystemOutputs:
    """Marks the copy of a reference. A system under a name of its own may just be right, on a small set."""
    namesake = spelt_as(system.name, dataset.reference_names)
    is_named_so = namesake in dataset.reference_names
    if not (is_named_so or _NAMED_LIKE_A_REFERENCE.match(system.name)):
        return system
    texts = [output.text if output else "" for output in system.outputs]
    for place, name in sorted(enumerate(dataset.reference_names), key=lambda each: each[1] != namesake):
        if texts == [example.references[place] for example in dataset.examples]:
            return replace(system, reference=name)
    if not is_named_so:
        return system
    note = f"{dataset.name}: {system.name} differs from the reference of that name, so it is scored like any system."
    return replace(system, warnings=[*system.warnings, note])
