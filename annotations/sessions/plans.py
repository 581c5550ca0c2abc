"""What a session would be, worked out before anything is stored."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from django.http import QueryDict

from annotations.rating.protocols.base import Protocol
from annotations.sessions import documents, samples
from annotations.sessions.documents import Document, WholeDocuments
from evalhub.accounts.models import User, Visitor
from evalhub.accounts.roles import Right
from evalhub.analysis.documents.index import has_documents
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.loading import load_answered
from evalhub.benchmarks.models import EvalSet, Run, Task
from scoring.errors import InputError
from scoring.metric import Mask

MAX_OVERLAP = 50
MAX_SEED = 2**32 - 1
MAX_RATINGS = 200_000


@dataclass(frozen=True)
class Plan:
    runs: list[Run]
    slice_query: str
    frame: Mask
    positions: list[int]
    items: int
    overlap: int
    # Of the chosen systems, those without an output for some of the examples, and for how many they have one.
    partial: dict[str, int]
    # Where whole documents are rated: those, and how many there were to choose from.
    documents: list[Document]
    available_documents: int

    @property
    def available(self) -> int:
        return int(self.frame.sum())

    @property
    def longest_document(self) -> int:
        return max(map(len, self.documents), default=0)

    @property
    def ratings(self) -> int:
        return self.items * self.overlap


def select(user: Visitor, eval_set: EvalSet, slice_query: str, systems: Sequence[str] = ()) -> Selection:
    return Selection(user, eval_set, QueryDict(slice_query.removeprefix("?")), systems)


def plan(
    selection: Selection,
    protocol: Protocol,
    *,
    systems: Sequence[str],
    sample: int | None,
    seed: int | None,
    overlap: int,
    whole: WholeDocuments | None = None,
    among: Mask | None = None,
) -> Plan:
    """Rates `systems` on the selection's examples; without any, the selection's own. `among` narrows those examples."""
    eval_set = selection.eval_set
    chosen = selection.runs.choose(systems) if systems else selection.results.runs
    runs = list(dict.fromkeys(chosen.values()))
    if not protocol.suits(eval_set):
        raise InputError(f"The protocol “{protocol.label}” does not suit this set.")
    check_runs(runs, protocol)
    if whole:
        _check_documents(eval_set, protocol, whole, sample)
    if not protocol.rates_outputs:
        runs = [max(runs, key=lambda run: load_answered(eval_set, run).sum())]
    if sample is not None and sample < 1:
        raise InputError("A sample has at least one example.")
    if seed is not None and not 0 <= seed <= MAX_SEED:
        raise InputError(f"A seed is a whole number from 0 to {MAX_SEED}.")
    if not selection.count:
        raise InputError("There is nothing to rate: no example is in this slice.")
    counts = samples.item_counts(eval_set, runs, protocol.outputs_per_item)
    frame = selection.mask & (counts > 0) & (True if among is None else among)
    if not frame.any():
        raise InputError("There is nothing to rate: these systems have no outputs for the chosen examples.")
    offered: list[Document] = []
    drawn: list[Document] = []
    if whole:
        offered = documents.to_choose_from(eval_set, selection.mask, counts > 0, whole.first_segments)
        if not offered:
            raise InputError("There is nothing to rate: no document in this slice has an output in its segments.")
        drawn = documents.draw(offered, seed=seed, documents=whole.sample, examples=sample)
        frame, positions = documents.mask_of(offered, eval_set.size), documents.positions_of(drawn)
    else:
        positions = samples.draw(frame, sample, seed)
    items = int(counts[positions].sum())
    check_size(items, overlap)
    covered = {run.system.name: int(load_answered(eval_set, run)[positions].sum()) for run in runs}
    partial = {name: count for name, count in covered.items() if count < len(positions)}
    slice_query = selection.slice_query(systems=[], resample=[], average=[], markdown=[]).removeprefix("?")
    return Plan(runs, slice_query, frame, positions, items, overlap, partial, drawn, len(offered))


def _check_documents(eval_set: EvalSet, protocol: Protocol, whole: WholeDocuments, sample: int | None) -> None:
    if not has_documents(eval_set):
        raise InputError("This set has no documents. Import them first, or rate single examples.")
    if not protocol.rates_outputs:
        raise InputError(f"The protocol “{protocol.label}” rates single examples, not whole documents.")
    if sample is not None and whole.sample is not None:
        raise InputError("Give the size of the sample in examples or in documents, not both.")
    if any(size is not None and size < 1 for size in (whole.sample, whole.first_segments)):
        raise InputError("A sample has at least one document, and a document at least one segment.")


def check_runs(runs: Collection[Run], protocol: Protocol) -> None:
    if len(runs) < protocol.outputs_per_item:
        raise InputError(f"{protocol.label} needs at least {protocol.outputs_per_item} system(s).")


def check_size(items: int, overlap: int) -> None:
    if not 1 <= overlap <= MAX_OVERLAP:
        raise InputError(f"An item has from 1 to {MAX_OVERLAP} raters, not {overlap}.")
    if items * overlap > MAX_RATINGS:
        raise InputError(f"That makes {items * overlap:,} ratings, and a session holds {MAX_RATINGS:,}. Take a sample.")


def warnings(task: Task, people: Collection[User], *, blind: bool, overlap: int) -> list[str]:
    """What a lead should know about a team. Nothing here stops a session."""
    found = []
    if blind and task.public:
        found.append("This task is public, so raters can look up which system wrote an output. Make it private.")
    if blind:
        browsing = set(task.memberships.filter(role__in=Right.BROWSE.roles).values_list("user", flat=True))
        if names := sorted(user.username for user in people if user.is_superuser or user.pk in browsing):
            found.append(
                f"The session is not blind to {', '.join(names)}: "
                "a second role lets them browse the task, and look up which system wrote an output."
            )
    if 0 < len(people) < overlap:
        found.append(f"Each item needs {overlap} different raters, and the team has {len(people)}. Invite more.")
    return found


def reference_warnings(eval_set: EvalSet, runs: Iterable[Run], *, shows_reference: bool) -> list[str]:
    """Beside the reference, an output that equals it is neither blind nor judged by itself."""
    names = [run.system.name for run in runs if run.is_reference_of(eval_set)] if shows_reference else []
    return [f"Raters see the reference, so they will recognise {name} among the outputs." for name in names]
