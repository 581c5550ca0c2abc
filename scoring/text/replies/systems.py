"""Makes systems of files of replies: which files belong together, what they are called, and what failed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from scoring.data import Output, SystemOutputs
from scoring.errors import InputError
from scoring.formats.files import without_gz
from scoring.formats.joining import Entry, place, refuse_other_counting
from scoring.formats.layouts import outputs_in_table
from scoring.formats.names import spelt_as
from scoring.text.replies.records import Failure, Reply, ReplyFile, Run

_KINDS_NAMED = 5
_MESSAGE_CHARACTERS = 200

# The replies of one system, by their ids.
Replies = dict[str, Reply]


def by_system(files: Mapping[str, ReplyFile]) -> tuple[dict[str, Replies], list[str]]:
    """`files` are under the names that they would give a system. The warnings are about failures that are nobody's.

    The files of one model are parts of one run, such as a batch and its retry, unless they answer one id differently.
    """
    by_model: dict[str, list[tuple[str, Run]]] = defaultdict(list)
    failed = []
    for name, each in files.items():
        is_named = len(each.runs) == 1 and outputs_in_table(PurePosixPath(without_gz(each.file.name)))
        for run in each.runs:
            if all(reply.has_failed for reply in run.replies):
                failed.append(run.replies)
            else:
                own_name = name if len(each.runs) == 1 else f"{run.model} ({name})"
                by_model[spelt_as(name if is_named else run.model or name, by_model)].append((own_name, run))
    systems = {}
    for model, runs in by_model.items():
        replies = [reply for _, run in runs for reply in run.replies]
        if len(runs) == 1 or _agree(replies):
            systems[model] = _by_id(replies)
        else:
            systems |= {
                name if name == model or name not in by_model else f"{model} ({name})": _by_id(run.replies)
                for name, run in runs
            }
    if failed and not systems:
        raise InputError(_why_no_output(failed[0]))
    return systems, [_why_no_output(replies) for replies in failed if not _add_failures(replies, systems)]


def _agree(replies: Sequence[Reply]) -> bool:
    texts: dict[str, object] = {}
    return all(texts.setdefault(each.id, each.text) == each.text for each in replies if not each.has_failed)


def _by_id(replies: Sequence[Reply]) -> Replies:
    """A request that was sent again counts by its success."""
    by_id: Replies = {}
    for reply in replies:
        earlier = by_id.setdefault(reply.id, reply)
        if earlier.has_failed and not reply.has_failed:
            by_id[reply.id] = reply
        elif not reply.has_failed and reply.text != earlier.text:
            raise InputError(f"has a second output for the id {reply.id}.", file=reply.file.name, line=reply.line)
    return by_id


def _add_failures(failed: Sequence[Reply], systems: Mapping[str, Replies]) -> bool:
    """A file of errors names no model. It goes to the system that lacks those replies, or is named most alike."""
    from difflib import SequenceMatcher

    def likeness(replies: Replies) -> tuple[int, float]:
        names = SequenceMatcher(None, next(iter(replies.values())).file.name, failed[0].file.name)
        return sum(reply.id not in replies for reply in failed), names.ratio()

    # Where the system's one file answers them all, it cannot also have failed them.
    owners = [
        replies
        for replies in systems.values()
        if likeness(replies)[0] or len({reply.file.name for reply in replies.values()}) > 1
    ]
    if owners:
        owner = max(owners, key=likeness)
        owner |= {reply.id: reply for reply in failed if reply.id not in owner}
    return bool(owners)


def _why_no_output(failed: Sequence[Reply]) -> str:
    return f"{failed[0].file.name}: holds no output, since every request failed. {_reasons(failed)}"


def _reasons(failed: Sequence[Reply]) -> str:
    failures = [reply.text for reply in failed if isinstance(reply.text, Failure)]
    kinds = Counter(failure.kind for failure in failures).most_common(_KINDS_NAMED)
    counted = ", ".join(f"{kind} ({count:,})" for kind, count in kinds)
    message = " ".join(failures[0].message.split())[:_MESSAGE_CHARACTERS]
    said = f", with the message {message.removesuffix('.')!r}" if message else ""
    return f"Reasons: {counted}. The first is {_where(failed[0])}{said}."


def _where(reply: Reply) -> str:
    return f"the id {reply.id}" + (f" on line {reply.line}" if reply.line else "")


def placed(name: str, replies: Replies, ids: Sequence[str]) -> SystemOutputs:
    """`ids` has for each example the id of its reply."""
    file = next(reply.file for reply in replies.values() if not reply.has_failed)
    entries, strays = place([Entry(id_, "", reply.line) for id_, reply in replies.items()], ids, file)
    if strays:
        refuse_other_counting(replies, ids, file)
    found = [replies[entries[at].id] if at in entries else None for at in range(len(ids))]
    outputs = [Output(reply.text) if reply and isinstance(reply.text, str) else None for reply in found]
    if not any(outputs):
        cause = f"has no output for any example of the set. Its ids are like {next(iter(replies))}, and the set's like"
        raise InputError(f"{cause} {ids[0]}. Give both the same ids.", file=file.name)
    warnings = [f"{name}: {each}" for each in _noticed(found, len(strays))]
    return SystemOutputs(name, outputs, warnings=warnings)


def _noticed(found: Sequence[Reply | None], strays: int) -> Iterator[str]:
    if failed := [reply for reply in found if reply and reply.has_failed]:
        counts = f"{len(failed):,} of {len(found):,}"
        yield f"requests that failed, and are left out of its scores: {counts}. {_reasons(failed)}"
    if absent := [number for number, reply in enumerate(found, 1) if reply is None]:
        what = "examples without an output, which are left out of its scores"
        yield f"{what}: {len(absent):,}, first example {absent[0]}."
    if cut := [reply for reply in found if reply and reply.is_cut and not reply.has_failed]:
        yield f"outputs that were cut off at the limit of tokens: {len(cut):,}. The first is {_where(cut[0])}."
    if strays:
        yield f"skipped outputs that belong to no example: {strays:,}."
