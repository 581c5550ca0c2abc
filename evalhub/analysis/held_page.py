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


def with_kept_versions(selection: Selection) -> Selection:
    """It returns `selection` itself, unless a system on the page has got a newer version."""
    kept, shown = _numbers(selection, "run"), selection.results.runs
    earlier = {
        run.system.name: name
        for name, run in selection.runs.earlier.items()
        if run.pk in kept and run.system.name in shown and run not in shown.values()
    }
    if not earlier:
        return selection
    return Selection(selection.user, selection.eval_set, selection.params, [earlier.get(name, name) for name in shown])


def _numbers(selection: Selection, prefix: str) -> list[int]:
    pairs = (each.partition("-") for each in kept_ids(selection))
    return list(dict.fromkeys(int(n) for name, _, n in pairs if name == prefix and n.isdecimal() and len(n) < 20))
