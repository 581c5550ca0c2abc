"""What a page shows of the work that it waits for, such as counting tokens or aligning words."""

from abc import ABC, abstractmethod

from django.utils.functional import cached_property

from evalhub.analysis.results import are_unattended
from evalhub.benchmarks.models import Job


class AwaitedWork(ABC):
    @property
    @abstractmethod
    def _awaited(self) -> list[Job]:
        """The jobs that are not done."""

    @property
    @abstractmethod
    def done(self) -> int: ...

    @property
    @abstractmethod
    def pending(self) -> int: ...

    @property
    def failures(self) -> list[Job]:
        return [job for job in self._awaited if job.state == Job.State.FAILED]

    @cached_property
    def unattended(self) -> bool:
        return are_unattended(self._awaited)

    @property
    def progress(self) -> str:
        return f"{self.done}-{self.pending}-{len(self.failures)}-{self.unattended:d}"
