"""Tells VisDial's three files apart by the keys at their start."""

import re
from collections.abc import Sequence
from typing import ClassVar

from scoring.data import Example, SystemOutputs
from scoring.formats.base import Claim
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.json_limits import read_json_text
from scoring.ranking.formats import visdial
from scoring.ranking.formats.base import KIND, GoldFormat, OutputFormat, RankingFormat
from scoring.registry import register_format

_DIALOGS = re.compile(r'"data"\s*:\s*\{[^{}\[]{0,200}"(questions|answers|dialogs)"\s*:')
_DENSE = re.compile(r'"(gt_)?relevance"\s*:\s*\[')
_ENTRIES = re.compile(r'[\s\[]*\{[^{}]*"round_id"')
_RANKS = re.compile(r'"(ranks|scores)"\s*:\s*\[')


def _json_head(file: InputFile, options: ReadOptions) -> str:
    head = file.head(options.encoding)
    return head if file.suffix == ".json" or head.lstrip().startswith(("{", "[")) else ""


class _VisDial(RankingFormat):
    of_dialogs = True

    def ids(self, file: InputFile, encoding: str) -> set[str]:
        return set(re.findall(r'"image_id"\s*:\s*"?([0-9]+)', read_json_text(file, encoding)))


@register_format
class Dialogs(_VisDial, GoldFormat):
    name = "visdial"
    label = "VisDial dialogs"

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        return Claim.SURELY if _DIALOGS.search(_json_head(file, options)) else Claim.NOT

    def read_examples(self, file: InputFile, encoding: str) -> list[Example]:
        return visdial.read_dialogs(file, encoding)


@register_format
class Dense(_VisDial):
    name = "visdial-dense"
    label = "VisDial dense annotations"

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        head = _json_head(file, options)
        return Claim.SURELY if '"round_id"' in head and _DENSE.search(head) else Claim.NOT


@register_format
class Submission(_VisDial, OutputFormat):
    name = "visdial"
    label = "VisDial ranks"
    is_subset: ClassVar[bool] = False

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        head = _json_head(file, options)
        if '"round_id"' not in head or _DENSE.search(head) or _DIALOGS.search(head):
            return Claim.NOT
        # In a ranking set, any other entries for rounds were meant as ranks, and the reader says what they lack.
        is_meant = options.kind == KIND and _ENTRIES.match(head)
        return Claim.SURELY if _RANKS.search(head) or is_meant else Claim.NOT

    def read_outputs(self, name: str, file: InputFile, examples: Sequence[Example], encoding: str) -> SystemOutputs:
        return visdial.read_submission(name, file, examples, encoding, subset=self.is_subset)


@register_format
class SubsetSubmission(Submission):
    name = visdial.SUBSET_FORMAT
    label = "VisDial ranks for some rounds"
    is_subset = True

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        """A file cannot show that it leaves rounds out on purpose."""
        return Claim.NOT if super().claim(file, options) is Claim.NOT else Claim.POSSIBLY
