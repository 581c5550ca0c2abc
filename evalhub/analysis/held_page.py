"""A page that someone works on is redrawn with the same examples and versions, whatever its filters give by then.

The browser names them in the header `X-Keep`, as in `example-3 run-12`. A kind may add ids of its own elements.
"""

from django.http import HttpRequest, QueryDict

from evalhub.analysis.selection import Selection

_PARAMETER = "keep"


def params_of(request: HttpRequest) -> QueryDict:
    """They travel in a header, so that the links on the page do not pass them on."""
    params = request.GET.copy()
    params.setlist(_PARAMETER, request.headers.get("X-Keep", "").split())
    return params


def kept_ids(selection: Selection) -> list[str]:
    return selection.getlist(_PARAMETER)


def kept_positions(selection: Selection) -> list[int]:
    return [position for position in _numbers(selection, "example") if position < selection.eval_set.size]


def kept_systems(selection: Selection) -> list[str]:
    """In the order in which the page shows them."""
    runs = selection.runs
    names = {run.pk: run.system.name for run in (*runs.newest.values(), *runs.earlier.values())}
    return [names[key] for key in _numbers(selection, "run") if key in names]


def with_kept_versions(selection: Selection, systems: list[str]) -> list[str]:
    """A system on the page that has got a newer version is named with the number of the one that is kept."""
    kept, shown = _numbers(selection, "run"), [selection.run_named(name) for name in systems]
    earlier = {
        run.system.name: name for name, run in selection.runs.earlier.items() if run.pk in kept and run not in shown
    }
    return [earlier.get(name, name) for name in systems]


def _numbers(selection: Selection, prefix: str) -> list[int]:
    pairs = (each.partition("-") for each in kept_ids(selection))
    return list(dict.fromkeys(int(n) for name, _, n in pairs if name == prefix and n.isdecimal() and len(n) < 20))
