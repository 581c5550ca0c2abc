"""Renders the site's templates into an output that carries all that it needs.

Django's settings are never read, so a notebook may still set up a Django project of its own.
"""

import base64
import gzip
from collections.abc import Iterable, Mapping
from functools import cache
from numbers import Integral
from typing import TYPE_CHECKING, Any

from django.template import Context, Engine
from django.utils.safestring import mark_safe

from evalhub.assets import ASSETS_DIR, PLOTLY_DIR
from scoring.errors import InputError, Unavailable

if TYPE_CHECKING:
    from IPython.display import HTML

_STYLES = ("tokens", "base", "layout", "controls", "tables", "examples", "media", "statistics", "charts", "notebook")


def draw(template: str, context: Mapping[str, Any], warnings: Iterable[str], failures: Iterable[str] = ()) -> "HTML":
    try:
        from IPython.display import HTML
    except ImportError as error:
        raise Unavailable('Drawing needs IPython: pip install "evalhub[notebook]".') from error
    content = _render(template, context)
    has_charts = "<eh-chart" in content
    assets = {
        "styles": "".join(_static(f"css/{name}.css") for name in _STYLES),
        "modules": [_static("js/copying.js"), *([_chart_script()] if has_charts else [])],
        "plotly": _packed_plotly() if has_charts else "",
    }
    frame = {
        "content": content,
        "warnings": list(dict.fromkeys(warnings)),
        "failures": failures,
        "assets": assets,
        "script": mark_safe(_static("js/notebook.js")),
    }
    return HTML(_render("notebook/output.html", frame))


def show(output: "HTML") -> None:
    from IPython.display import display

    display(output)


def check_counts(**arguments: object) -> None:
    for name, value in arguments.items():
        if not isinstance(value, Integral) or int(value) < 1:
            raise InputError(f"{name} must be a whole number above 0, not {value!r}.")


def _render(template: str, context: Mapping[str, Any]) -> str:
    return _engine().get_template(template).render(Context(dict(context), use_l10n=False, use_tz=False))


@cache
def _engine() -> Engine:
    builtins = ["evalhub.presentation.templatetags.presentation", "evalhub.notebook.filters"]
    return Engine(dirs=[str(ASSETS_DIR / "templates")], builtins=builtins)


@cache
def _static(name: str) -> str:
    return (ASSETS_DIR / "static" / name).read_text(encoding="utf-8")


def _chart_script() -> str:
    """An inline module cannot import a file, so it takes that file's text."""
    statement = 'import { fitted, forPrint } from "./chart-fitting.js";'
    return _static("js/chart.js").replace(statement, _static("js/chart-fitting.js"))


@cache
def _packed_plotly() -> str:
    """Every output with a chart has its own copy, since any other cell may be cleared."""
    return base64.b64encode(gzip.compress((PLOTLY_DIR / "plotly.min.js").read_bytes(), 6, mtime=0)).decode()
