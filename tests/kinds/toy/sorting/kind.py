"""The half that needs no Django: files, a metric, and how an output relates to its gold."""

import re
from dataclasses import dataclass

import numpy as np

from scoring import InputError
from scoring.data import Dataset, Example, Output, Span, SystemOutputs
from scoring.formats.aligned import read_lines_for
from scoring.formats.inputs import SetFiles
from scoring.formats.kind_files import KindFiles
from scoring.kinds import Kind
from scoring.metric import Measure, Metric, Statistics, ratio
from scoring.registry import register_kind, register_metric


class SortingFiles(KindFiles):
    """A set is a folder with one `NAME.unsorted`, and a `SYSTEM.sorted` for each system."""

    def find_sets(self, tree, options):
        datasets = []
        for path, gold in tree.files.items():
            if path.suffix == ".unsorted":
                beside = [file for other, file in tree.files.items() if other.parent == path.parent]
                systems = {file.stem: file for file in beside if file.suffix == ".sorted"}
                datasets.append(self.read_set(SetFiles(path.stem, {path.stem: gold}, systems, {}, {}), options))
        return datasets

    def read_set(self, files, options):
        (gold,) = files.gold.values()
        examples = []
        for number, line in enumerate(gold.lines(options.encoding), 1):
            if not all(map(str.isdecimal, line.split())):
                raise InputError("holds something other than whole numbers.", file=gold.name, line=number)
            examples.append(Example((line,), (" ".join(sorted(line.split(), key=int)),)))
        systems = [self.read_outputs(name, file, examples, options) for name, file in files.predictions.items()]
        return Dataset(files.name, "sorting", examples, systems, ("numbers",), ("sorted",))

    def read_outputs(self, name, file, examples, options):
        warnings = []
        lines = read_lines_for(file, len(examples), options.encoding, warnings)
        return SystemOutputs(name, [Output(line) for line in lines], warnings=warnings)


@register_metric
@dataclass(frozen=True, kw_only=True)
class InPlace(Metric):
    name = "in_place"
    label = "In place"
    summary = "The share of the numbers that stand where they belong."
    kinds = ("sorting",)

    @property
    def measures(self):
        return (Measure(self.name, self.label, lambda sums: 100 * ratio(sums[..., 0], sums[..., 1])),)

    def statistics(self, gold, outputs, threads=1):
        rows = []
        for example, output in zip(gold.examples, outputs, strict=True):
            wanted = example.references[0].split()
            rows.append((sum(map(str.__eq__, wanted, output.text.split())), len(wanted)))
        return Statistics.complete(np.array(rows))

    def signature(self, gold):
        return "version:1"


@register_kind
class Sorting(Kind):
    name = "sorting"
    label = "Sorting numbers"
    files = SortingFiles()

    def default_metrics(self, examples):
        return ("in_place",)

    def align(self, example, output, settings):
        pairs = zip(re.finditer(r"\S+", output.text), example.references[0].split(), strict=False)
        return [Span(*number.span(), "misplaced") for number, wanted in pairs if number[0] != wanted]
