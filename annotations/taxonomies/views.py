"""A manager's pages for the taxonomies of a task. `?of=SLUG` names one other than the task's default."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse

from annotations.models import Taxonomy
from annotations.taxonomies import editing, queries
from annotations.taxonomies.forms import ClassForm, SeverityForm, WeightsForm
from annotations.taxonomies.overview import class_rows
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.accounts.http import posted
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access
from evalhub.benchmarks.models import Task
from scoring.errors import InputError

_ROW_BUTTONS = ("retire", "restore", "up", "down")
_ROW_EDITORS: dict[str, tuple[Any, Callable[..., editing.Edit]]] = {
    "class": (ClassForm, editing.save_class),
    "severity": (SeverityForm, editing.save_severity),
}


def taxonomy_page(request: HttpRequest, task: str) -> HttpResponse:
    found, taxonomy = _get(request, task)
    if button := next((name for name in _ROW_BUTTONS if name in request.POST), None):
        return _press(request, found, taxonomy, button)
    tree = TaxonomyTree(taxonomy)
    form = WeightsForm(posted(request), tree)
    if form.is_valid():
        try:
            edit = editing.set_weights(task=found, taxonomy=taxonomy, weights=form.changed_weights, by=request.user)
            return _done(request, found, taxonomy, edit)
        except ValidationError as error:
            form.add_error(None, error.messages[0])
    context = {"rows": class_rows(tree), "taxonomies": queries.editable_taxonomies(found)}
    return _render(request, "page", found, taxonomy, form, {**context, "severities": tree.severities.values()})


def row_page(request: HttpRequest, task: str, row: str) -> HttpResponse:
    """It edits the class or severity `?slug=`, or adds one."""
    found, taxonomy = _get(request, task)
    tree, slug = TaxonomyTree(taxonomy), request.GET.get("slug")
    form_class, save = _ROW_EDITORS[row]
    rows = tree.classes if row == "class" else tree.severities
    if slug is not None and slug not in rows:
        raise Http404(f"There is no such {row}.")
    edited = None if slug is None else rows[slug]
    form = form_class(posted(request), tree, edited)
    if form.is_valid():
        try:
            edit = save(task=found, taxonomy=taxonomy, slug=slug, by=request.user, **form.changes)
            return _done(request, found, taxonomy, edit)
        except ValidationError as error:
            form.add_error(None, error.messages[0])
    return _render(request, row, found, taxonomy, form, {"edited": edited, "row": row})


def _get(request: HttpRequest, task: str) -> tuple[Task, Taxonomy]:
    """A page that was drawn before the task had its copy names the original, and gets the copy."""
    found = access.get_task(request.user, task, Right.MANAGE)
    if slug := request.GET.get("of"):
        return found, queries.as_edited_in(found, get_object_or_404(queries.usable_taxonomies(found), slug=slug))
    return found, queries.default_taxonomy(found)


def _press(request: HttpRequest, task: Task, taxonomy: Taxonomy, button: str) -> HttpResponse:
    """The button's value is its class, and for a move also the neighbour. The page comes back with the focus there."""
    slug, _, neighbour = request.POST[button].partition(" ")
    where: dict[str, Any] = {"task": task, "taxonomy": taxonomy, "by": request.user}
    try:
        if button == "up":
            editing.put_before(**where, slug=slug, sibling=neighbour)
        elif button == "down":
            editing.put_before(**where, slug=neighbour, sibling=slug)
        else:
            editing.save_class(**where, slug=slug, retired=button == "retire")
    except (ValidationError, InputError) as error:
        messages.error(request, error.messages[0] if isinstance(error, ValidationError) else str(error))
        return redirect(_address(task, taxonomy))
    return redirect(_address(task, taxonomy, at=slug, pressed=button))


def _done(request: HttpRequest, task: Task, taxonomy: Taxonomy, edit: editing.Edit) -> HttpResponse:
    said = "Saved." if edit.changes else "Nothing was changed."
    if count := len(edit.rescored):
        said += f" The scores of {count:,} session{pluralize(count)} are being computed again."
    messages.success(request, said)
    return redirect(_address(task, taxonomy))


def _address(task: Task, taxonomy: Taxonomy, **more: str) -> str:
    query = urlencode({"of": queries.as_edited_in(task, taxonomy).slug, **more})
    return f"{reverse('task-taxonomy', args=[task.slug])}?{query}"


def _render(
    request: HttpRequest, name: str, task: Task, taxonomy: Taxonomy, form: forms.Form, context: dict[str, Any]
) -> HttpResponse:
    weighed = editing.weighed_sessions(taxonomy, eval_set__task=task)
    context = {"task": task, "taxonomy": taxonomy, "form": form, "weighed": weighed, **context}
    return render(request, f"annotations/taxonomies/{name}.html", context, status=400 if form.errors else 200)
