"""What the format of a harness's logs declares. It is registered by a module in `scoring/text/formats`."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

from scoring.data import Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.base import Claim, FileFormat
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.stated_columns import Stated
from scoring.text.logs.records import Log


class LogFormat(FileFormat):
    """A subclass has a `name`, a `label` and `suffixes`, and defines `recognises` and `read_logs`."""

    holds_outputs = True

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        # Whoever says where the outputs are wants the file read as a table.
        is_table = file.suffix == ".jsonl" and "prediction" in dict(Stated.parse(options.columns).pairs)
        return Claim.NOT if is_table else super().claim(file, options)

    @abstractmethod
    def read_logs(self, files: Sequence[InputFile], options: ReadOptions) -> Iterable[Log]:
        """`files` are all that were given in this format, of any models and tasks."""

    def with_companions(self, files: Sequence[InputFile], options: ReadOptions) -> Sequence[InputFile]:
        """For files that were named one by one: those and the others of the same runs, where a run writes several."""
        return files

    def is_running(self, file: InputFile, options: ReadOptions) -> bool:
        """Whether the harness may still add samples to it."""
        return False

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        raise self._among_other_files(next(iter(files.gold.values())))

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        raise self._among_other_files(file)

    def _among_other_files(self, file: InputFile) -> InputError:
        return InputError(f"is {self}, which holds a whole set. Give it alone, or with other logs.", file=file.name)
