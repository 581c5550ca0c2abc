"""What the upload page shows of a pending upload: its sets, its files, and the controls that settle a refusal."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from django import forms
from django.utils.functional import cached_property

from evalhub.accounts.models import User
from evalhub.benchmarks.models import PendingUpload
from evalhub.forms.advice import Advice, advice_in, choices_named, labelled, reword, with_labels
from evalhub.importing import pending, previews
from evalhub.importing.column_choices import TableChoices, stated_elsewhere, table_labels, tables_in
from evalhub.importing.field_choices import FieldChoices, fields_in
from evalhub.importing.forms import FIELD_NAMES, UPLOAD_FIELDS, UploadForm
from evalhub.importing.outcomes import first_warnings
from evalhub.importing.rating_files import joined_ratings
from evalhub.importing.upload_files import ROLES, UploadedFile
from evalhub.presentation.summary import Summary, describe
from scoring import registry
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.formats.files import InputFile, Tree
from scoring.formats.reading import OutputsAlone

_FILES_SHOWN = 30
_LINES_SHOWN = 5
_SETS_WITH_ROWS = 4
_FOLDED = ("gold_format", "pred_format", "encoding", "source_lang", "num_refs", "only_references", "reference")


@dataclass(frozen=True)
class ShownSet:
    summary: Summary
    kind: str
    place: str
    warnings: list[str]
    streams: list[previews.Stream]
    # How many ratings it brings, if it brings only those.
    ratings: int = 0
    # The systems that will not be ranked, each with how many of the set's examples it covers.
    partial: Sequence[str] = ()

    @property
    def rows(self) -> list[tuple[str | None, ...]]:
        return list(zip(*(stream.texts for stream in self.streams), strict=True))


@dataclass(frozen=True)
class ShownFile:
    name: str
    format: str
    # Empty for the member of a zip.
    role: str = ""


@dataclass(frozen=True)
class Remedy:
    """A field that a refusal names, as a button for each of `choices`, or else as a twin of its control."""

    field: forms.BoundField
    choices: dict[str, str]

    @property
    def control(self) -> str:
        """It has no name, since the page's script copies its value to the field itself."""
        attributes = {"id": f"remedy-{self.field.name}", "data-sets": self.field.name}
        return self.field.field.widget.render("", self.field.value(), attributes)


class Review:
    roles = ROLES

    def __init__(
        self, user: User, held: PendingUpload, form: UploadForm, files: Sequence[UploadedFile], refusal: str = ""
    ) -> None:
        """`refusal` is that of an attempt to store it."""
        self._form, self._files, self._refusal = form, files, refusal
        self._datasets: list[Dataset] = []
        self._destinations: dict[int, previews.Destination] = {}
        try:
            upload, self._datasets = pending.read(pending=held, upload=form.upload(files))
            destinations = previews.destinations(
                task=form.cleaned_data["task"],
                task_name=form.cleaned_data["task_name"],
                datasets=self._datasets,
                user=user,
                replace_references=upload.replace_references,
            )
            self._destinations = {id(each.dataset): each for each in destinations}
        except OutputsAlone as error:
            advice = "Outputs for a stored set go to “Add a system” on that set's page, and scores to “Outside scores”."
            self._refusal = f"{error} {advice}"
        except InputError as error:
            self._refusal = str(error)

    @property
    def refusal(self) -> str:
        """A pattern for typing the roles of columns is of no use where they are chosen from lists."""
        if self.asks_for_roles:
            return "Say what these files hold: choose a role for each one under “Files”."
        as_label = partial(labelled, fields=UPLOAD_FIELDS, message=self._refusal)
        return reword(
            self._refusal,
            lambda each: as_label(Advice(each.option) if self._is_above_rows(each) and "=NAME" in each.value else each),
        )

    @property
    def asks_for_roles(self) -> bool:
        """Whether loose files make no set by their names, or only some of them have been given a role so far."""
        is_unnamed = [file.role == "file" for file in self._files]
        if not self.takes_roles or len(is_unnamed) == 1 or not any(is_unnamed):
            return False
        return not all(is_unnamed) or {"gold", "pred"} <= {advice.option for advice in advice_in(self._refusal)}

    def _is_above_rows(self, advice: Advice) -> bool:
        """Whether its controls are those above the columns of a table."""
        return advice.option == "columns" and bool(self.tables) and not advice.value.startswith("sheet=")

    @cached_property
    def remedies(self) -> list[Remedy]:
        found: dict[str, Remedy] = {}
        for advice in advice_in(self._refusal):
            name = FIELD_NAMES.get(advice.option, advice.option)
            if name in self._form.fields and not self._is_above_rows(advice):
                remedy = found.setdefault(name, Remedy(self._form[name], {}))
                remedy.choices.update(choices_named(advice, remedy.field.field))
                if advice.value.isdigit():
                    remedy.choices[advice.value] = advice.value
        return list(found.values())

    @cached_property
    def sets(self) -> list[ShownSet]:
        return [self._shown(each, has_rows=number < _SETS_WITH_ROWS) for number, each in enumerate(self._datasets)]

    def _shown(self, dataset: Dataset, *, has_rows: bool) -> ShownSet:
        destination = self._destinations.get(id(dataset))
        task = destination.task if destination else None
        joined = previews.as_stored(dataset, task)
        warnings = previews.warnings(dataset, task, joined)
        return ShownSet(
            replace(describe(dataset), name=joined.name),
            registry.get_kind(dataset.kind).label,
            _place(destination) if destination else "",
            first_warnings(warnings, partial(with_labels, fields=UPLOAD_FIELDS)),
            previews.first_rows(dataset) if has_rows and not joined_ratings(dataset) else [],
            joined_ratings(dataset),
            previews.partial_systems(joined),
        )

    @property
    def account(self) -> dict[str, Any]:
        """What becomes of the rows of a file whose ratings join stored sets."""
        return next((each.report for each in self._datasets if "taken" in each.report), {})

    @cached_property
    def tables(self) -> list[TableChoices]:
        """Those that were read, or else the one that was refused."""
        labels = table_labels()
        read = [(file, role) for file, role in self._inputs if self.formats.get(file.name) in labels]
        is_asked = self._form.cleaned_data["show_columns"]
        return tables_in(read or self._refused, self._form.read_options(), parses_large=is_asked or not read)

    @cached_property
    def fields(self) -> list[FieldChoices]:
        return fields_in(self._datasets)

    @property
    def first_lines(self) -> list[str]:
        """Of a refused file, for someone who is asked how to read it."""
        if self.remedies and self._refused and not self.tables:
            with suppress(InputError):
                head = self._refused[0][0].head(self._form.read_options().encoding)
                return [previews.shortened(line) for line in head.splitlines()[:_LINES_SHOWN]]
        return []

    @property
    def unfolds_options(self) -> bool:
        """Whether one of the fields that the page folds away is filled, or named by a warning."""
        named = {advice.option for each in self._datasets for text in each.warnings for advice in advice_in(text)}
        return any(name in named or self._form[name].value() for name in _FOLDED)

    @property
    def has_scores(self) -> bool:
        """Whether the files hold scores from elsewhere, or something has been said of such scores."""
        is_said = any(self._form[name].value() for name in ("lower_is_better", "score_name", "score_system"))
        return is_said or any(system.scores for dataset in self._datasets for system in dataset.systems)

    @property
    def other_columns(self) -> str:
        keys = [column.key for table in self.tables for column in table.columns] + [each.key for each in self.fields]
        return stated_elsewhere(keys, self._form.read_options().columns)

    @property
    def files(self) -> list[ShownFile]:
        return self._all_files[:_FILES_SHOWN]

    @property
    def further_files(self) -> int:
        return len(self._all_files[_FILES_SHOWN:])

    @property
    def takes_roles(self) -> bool:
        """Loose files do. The layout of a folder or zip gives its files their roles."""
        are_loose = all("/" not in file.path for file in self._files)
        return are_loose and len(self._files) <= _FILES_SHOWN and not self._is_one_zip

    @property
    def _is_one_zip(self) -> bool:
        return [(file.role, file.as_input().suffix) for file in self._files] == [("file", ".zip")]

    @cached_property
    def _inputs(self) -> list[tuple[InputFile, str]]:
        """The files with their roles, or the members of a zip."""
        if self._is_one_zip:
            with suppress(InputError):
                return [(member, "file") for member in Tree.from_zipped(self._files[0].as_input()).files.values()]
        return [(file.as_input(), file.role) for file in self._files]

    @cached_property
    def _refused(self) -> list[tuple[InputFile, str]]:
        """A message starts with the name of its file."""
        return [each for each in self._inputs if self._refusal.startswith((f"{each[0].name}:", f"{each[0].name},"))]

    @cached_property
    def formats(self) -> dict[str, str]:
        return {name: label for dataset in self._datasets for name, label in dataset.formats.items()}

    @cached_property
    def _all_files(self) -> list[ShownFile]:
        sent = {file.path for file in self._files}
        members = [ShownFile(name, label) for name, label in self.formats.items() if name not in sent]
        listed = (file for file in self._files if self.takes_roles or file.path in self.formats)
        return [*(ShownFile(file.path, self.formats.get(file.path, ""), file.role) for file in listed), *members]


def _place(destination: previews.Destination) -> str:
    if not destination.is_new_set:
        return f"Adds to the stored set in “{destination.task_name}”"
    return f"A new set in {'' if destination.task else 'the new task '}“{destination.task_name}”"
