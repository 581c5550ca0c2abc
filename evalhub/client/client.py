"""The client's calls. Each is a route of REST, or waits on one."""

import os
import time
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from evalhub.client.addresses import find_set, set_path
from evalhub.client.errors import ClientError, NotScored, Refused
from evalhub.client.scores import Scores
from evalhub.client.transport import Transport
from evalhub.client.values import as_json, per_example, plain

WAIT_SECONDS = 600
_LONGEST_POLL_SECONDS = 2.0
# A worker may be just starting.
_WORKER_START_SECONDS = 15
_FEW_EXAMPLES = 200
_JSON = {"Content-Type": "application/json"}


@dataclass(frozen=True)
class Pushed:
    """The version that holds what was pushed."""

    system: str
    version: int
    # `SYSTEM@VERSION`, which goes on meaning this version when a newer one comes.
    name: str
    # False if the server had it already.
    created: bool
    warnings: tuple[str, ...] = ()


class Client:
    """By default `url` is EVALHUB_SERVER and `token` is EVALHUB_TOKEN. `timeout` is for one answer, in seconds."""

    def __init__(
        self, url: str | None = None, token: str | None = None, *, retries: int = 5, timeout: float = 300
    ) -> None:
        url = url or os.environ.get("EVALHUB_SERVER", "")
        token = os.environ.get("EVALHUB_TOKEN", "") if token is None else token
        self._transport = Transport(url, token, retries=retries, timeout=timeout)
        self._paths: dict[tuple[str, str], str] = {}
        # What this client pushed last, by the set's path and the system's name in lower case.
        self._pushed: dict[tuple[str, str], Pushed] = {}

    def __repr__(self) -> str:
        return f"Client({self.url!r})"

    @property
    def url(self) -> str:
        return self._transport.url

    def push(
        self, task: str, set: str, system: str, outputs: Iterable[Any], notes: Mapping[str, Any] | None = None
    ) -> Pushed:
        """Store an output for each example, in the set's order, and start scoring. `None` or NaN is a missing one."""
        content = {"system": system, "outputs": per_example(outputs, "outputs"), "notes": plain(notes or {})}
        return self._push(task, set, data=as_json(content), headers=_JSON)

    def push_file(
        self,
        task: str,
        set: str,
        system: str,
        file: str | os.PathLike[str],
        notes: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> Pushed:
        """As `push`, for any file of outputs that the site reads. `options` are the upload's, such as `columns`."""
        given = {"notes": as_json(plain(notes))} if notes else {}
        return self._push(task, set, data={"system": system, **given, **options}, files=[_attached(file)])

    def push_scores(
        self,
        task: str,
        set: str,
        system: str,
        metric: str,
        values: Iterable[Any],
        higher_is_better: bool | None = None,
        reasons: Iterable[str | None] | None = None,
    ) -> dict[str, Any]:
        """Store a number for each example. They go to the version that this client pushed last, if it pushed one."""
        numbers = [int(each) if isinstance(each, bool) else each for each in per_example(values, "scores")]
        content = {"metric": metric, "values": numbers, "higher_is_better": higher_is_better}
        content["system"] = self._pinned(task, set, system)
        if reasons is not None:
            content["reasons"] = per_example(reasons, "reasons")
        return self._request("POST", task, set, "scores/", data=as_json(content), headers=_JSON)

    def push_score_files(
        self, task: str, set: str, system: str, *files: str | os.PathLike[str], **options: Any
    ) -> dict[str, Any]:
        """As `push_scores`, for any files of scores that the site reads. `options` are such as `metric`."""
        fields = {"system": self._pinned(task, set, system), **options}
        answer = self._request("POST", task, set, "scores/", data=fields, files=[*map(_attached, files)])
        for warning in answer["warnings"]:
            warnings.warn(warning, stacklevel=2)
        return answer

    def scores(
        self, task: str, set: str, systems: str | Sequence[str] = (), *, timeout: float = WAIT_SECONDS, **params: Any
    ) -> Scores:
        """By system and metric: `score`, `low` and `high`, once nothing is pending. `params` are such as `tag`.

        A failed metric raises `NotScored` if its system was asked for or pushed by this client. Otherwise it warns.
        """
        answer = self._wait(task, set, {"systems": systems, **params}, timeout)
        own = [each for each in answer.get("failed", ()) if systems or self._last_push(task, set, each["system"])]
        if own:
            raise NotScored(_failures(own))
        if answer.get("failed"):
            warnings.warn(_failures(answer["failed"]), stacklevel=2)
        return Scores(answer["systems"])

    def compare(
        self, task: str, set: str, a: str, b: str, metric: str = "", *, timeout: float = WAIT_SECONDS, **params: Any
    ) -> dict[str, Any]:
        """`a` minus `b`, with `delta`, `low`, `high` and `p_value`, once both are scored."""
        asked = {"a": a, "b": b, "metric": metric or None, **params}
        failed: list[dict[str, Any]] = []
        for has_waited in (False, True):
            try:
                return self._request("GET", task, set, "compare/", params=asked)
            except Refused as refusal:
                if refusal.status != HTTPStatus.CONFLICT:
                    raise
                reason = refusal.reason
            if not has_waited:
                failed = self._wait(task, set, {"systems": [a, b]}, timeout).get("failed", [])
        raise NotScored(_failures(failed) or reason)

    def examples(
        self, task: str, set: str, systems: str | Sequence[str] = (), *, limit: int | None = None, **params: Any
    ) -> list[dict[str, Any]]:
        """With their sources, references, outputs and sentence scores. `params` are such as `tag` and `sort`."""
        # The server chooses the size, since it refuses one that is too large for many systems or long texts.
        size: int | str | None = None if limit is not None and limit <= _FEW_EXAMPLES else "max"
        found: list[dict[str, Any]] = []
        for page in count(1):
            asked = {"systems": systems, **params, "page": page, "page_size": size}
            answer = self._request("GET", task, set, "examples/", params=asked)
            found += answer["results"]
            size = len(answer["results"])
            if not answer["next"] or (limit is not None and len(found) >= limit):
                break
        return found[:limit]

    def worst_examples(
        self,
        task: str,
        set: str,
        a: str,
        b: str,
        metric: str = "",
        *,
        limit: int = 10,
        timeout: float = WAIT_SECONDS,
        **params: Any,
    ) -> list[dict[str, Any]]:
        """The examples on which `a` does worse than `b`, the worst first. Each has `gap`: a's score minus b's."""
        compared = self.compare(task, set, a, b, metric, timeout=timeout, **params)
        a, b, metric = compared["a"], compared["b"], compared["metric"]
        sign = 1 if compared["higher_is_better"] else -1
        order = {"sort": f"{'-' if sign < 0 else ''}{metric}:{a}", "against": b}
        examples = self.examples(task, set, [a, b], limit=limit, **order, **params)
        for example in examples:
            own, other = (example["predictions"].get(name, {}).get("scores", {}).get(metric) for name in (a, b))
            example["gap"] = None if own is None or other is None else own - other
        return list(takewhile(lambda example: sign * (example["gap"] or 0) < 0, examples))

    def _push(self, task: str, eval_set: str, **content: Any) -> Pushed:
        answer = self._request("POST", task, eval_set, "runs/", **content)
        system, version = answer["system"], answer["version"]
        name, said = answer.get("name", f"{system}@{version}"), tuple(answer.get("warnings", ()))
        pushed = Pushed(system, version, name, answer.get("created", True), said)
        self._pushed[self._path(task, eval_set), system.casefold()] = pushed
        for warning in said:
            warnings.warn(warning, stacklevel=3)
        return pushed

    def _last_push(self, task: str, eval_set: str, system: str) -> Pushed | None:
        return self._pushed.get((self._path(task, eval_set), system.strip().casefold()))

    def _pinned(self, task: str, eval_set: str, system: str) -> str:
        """Another process may have pushed a later checkpoint while these scores were being computed."""
        pushed = self._last_push(task, eval_set, system)
        return pushed.name if pushed else system

    def _wait(self, task: str, eval_set: str, params: Mapping[str, Any], timeout: float) -> dict[str, Any]:
        deadline, pause, unattended = time.monotonic() + timeout, 0.1, 0.0
        while (answer := self._request("GET", task, eval_set, "scores/", params=params))["pending"]:
            waiting = f"Scores that are still pending on {task}/{eval_set}: {answer['pending']:,}."
            unattended = unattended + pause if answer.get("no_workers") else 0
            left = deadline - time.monotonic()
            if unattended > _WORKER_START_SECONDS or (unattended and left <= 0):
                raise NotScored(f"{waiting} No worker is running. Start one on the server with `evalhub worker`.")
            if left <= 0:
                raise NotScored(f"{waiting} Gave up after {timeout:g} s. Wait longer, or check that a worker runs.")
            time.sleep(min(pause, left))
            pause = min(1.5 * pause, _LONGEST_POLL_SECONDS)
        return answer

    def _path(self, task: str, eval_set: str) -> str:
        return self._paths.get((task, eval_set)) or set_path(task, eval_set)

    def _request(self, method: str, task: str, eval_set: str, route: str, **content: Any) -> dict[str, Any]:
        if route != "runs/":
            # After a revert, what was pushed last is an earlier version, and that is the one which a script means.
            content["params"] = {"latest": "sent", **content.get("params", {})}
        tried = self._path(task, eval_set)
        try:
            return self._transport.request(method, tried + route, **content)
        except Refused as refusal:
            if refusal.status != HTTPStatus.NOT_FOUND:
                raise
        self._paths[task, eval_set] = find_set(self._transport, task, eval_set)
        return self._transport.request(method, self._path(task, eval_set) + route, **content)


def _attached(file: str | os.PathLike[str]) -> tuple[str, tuple[str, bytes]]:
    """As bytes, which a retry can send again."""
    try:
        return "file", (Path(file).name, Path(file).read_bytes())
    except OSError as error:
        raise ClientError(f"{os.fspath(file)}: cannot be read ({error.strerror}).") from None


def _failures(failed: Sequence[Mapping[str, Any]]) -> str:
    return " ".join(f"{each['metric']} failed for {each['system']}: {each['reason']}" for each in failed)
