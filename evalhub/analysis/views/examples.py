import secrets
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.template.loader import get_template
from django.views.decorators.http import require_safe

from evalhub.analysis import extensions, held_page, sources
from evalhub.analysis.example_pages import ExamplePage, SystemPage, fit
from evalhub.analysis.examples import ExampleRow, export, load_rows
from evalhub.analysis.ordering import Sort, ordered_positions
from evalhub.analysis.search import systems_holding
from evalhub.analysis.search_marks import MARK
from evalhub.analysis.selection import Selection
from evalhub.analysis.starting_systems import FEW
from evalhub.analysis.translation import TranslationHelp
from evalhub.analysis.unscored import count_unscored
from evalhub.analysis.views import polling
from evalhub.benchmarks import access


def _plain_sorts(selection: Selection) -> dict[str, str]:
    sorts = {"index": "Position"}
    if selection.eval_set.source_names:
        sorts |= {"source_length": "Source length", "source": "Source, A to Z"}
    if selection.eval_set.reference_names:
        sorts |= {"reference_length": "Reference length", "reference": "Reference, A to Z"}
    return sorts | {"random": "Random"}


def _row_drawer(request: HttpRequest, template: str, context: dict[str, Any]) -> Callable[[object], str]:
    loaded = get_template(template)
    return lambda row: loaded.render({**context, "row": row}, request)


def _sources(request: HttpRequest, selection: Selection) -> HttpResponseBase:
    sources.refuse_sorting(selection)
    eval_set = selection.eval_set
    if file_format := selection.get("format"):
        return sources.export(eval_set, file_format)
    page = ExamplePage(selection, eval_set.size)
    _, positions = fit(selection, page, [], list(page.places))
    context: dict[str, Any] = {"eval_set": eval_set, "paging": page}
    draw_row = _row_drawer(request, "analysis/parts/inputs.html", context)
    drawn = page.draw(list(sources.load_rows(eval_set, positions)), draw_row)
    return render(request, "analysis/sources.html", context | {"drawn": drawn})


def _found_elsewhere(selection: Selection, drawn: list[tuple[ExampleRow, str]]) -> dict[int, dict[str, list[str]]]:
    """For each example without a mark, the systems that are not shown and whose outputs the search has found."""
    if not selection.query:
        return {}
    unmarked = [row.position for row, html in drawn if MARK not in html]
    holding = systems_holding(selection.runs, selection.query, selection.get("in"), unmarked)
    others = {at: [name for name in names if name not in selection.results.runs] for at, names in holding.items()}
    return {at: {"first": names[:FEW], "rest": names[FEW:]} for at, names in others.items() if names}


@require_safe
def examples(request: HttpRequest, task: str, eval_set: str) -> HttpResponseBase:
    found = access.get_set(request.user, task, eval_set, without_gold=True)
    asked = Selection(request.user, found, held_page.params_of(request), without_gold=True)
    if asked.hides_gold:
        return _sources(request, asked)
    if response := polling.unchanged(request, asked.results):
        return response
    # The order is that of all chosen systems, as over REST, however few of them the page has room for.
    sort, positions = Sort.of(asked), ordered_positions(asked)
    if file_format := asked.get("format"):
        return export(asked, positions, file_format)
    systems = SystemPage.of(asked)
    page = ExamplePage(asked, len(positions), systems.most)
    matching = positions[page.places.start : page.places.stop].tolist()
    kept = held_page.kept_positions(asked)[: page.numbered.paginator.per_page]
    count, wanted = fit(asked, page, systems.names, kept or matching)
    systems = replace(systems, most=count) if count < len(systems.names) else systems
    names = held_page.with_kept_versions(asked, systems.names)
    selection = asked.showing(names)
    results = selection.results
    measures = results.featured(*([results.measures[sort.key]] if sort.key in results.outside else []))
    rows = load_rows(selection, wanted, outside=measures)
    kind = found.task.kind
    panels = [] if selection.has_no_texts else extensions.panels_for(kind)
    loaded = [(panel, data) for panel in panels if (data := panel.load(selection, rows)) is not None]
    awaited = "" if asked.results.pending else "".join(panel.progress(data) for panel, data in loaded)
    if awaited and (response := polling.unchanged(request, asked.results, awaited)):
        return response
    context = {
        "eval_set": found,
        "selection": selection,
        "rights": selection.rights,
        "translation": TranslationHelp.for_request(request, found),
        "awaited": asked.results,
        "progress": polling.progress_token(asked.results, awaited),
        "rows": rows,
        "drawing": extensions.example_view(kind).load(selection, rows),
        "is_prose": extensions.example_view(kind).is_prose,
        "kind_template": extensions.kind_template(kind, "example"),
        "legend_template": extensions.kind_template(kind, "legend"),
        "panels": loaded,
        "marking_panels": [(panel, data) for panel, data in loaded if panel.replaces_highlights(data)],
        "measures": measures,
        "sort_key": sort.key,
    }
    drawn = page.draw(rows, _row_drawer(request, "analysis/parts/example.html", context))
    # A page that had filled up was kept with only the first of its examples.
    is_same_list = kept == (matching[: len(kept)] if page.spent > page.room / 2 else matching)
    context |= {
        "drawn": drawn,
        "paging": page,
        "system_page": systems,
        "page_with_more_systems": page.with_systems(systems.at_a_time),
        "found_elsewhere": _found_elsewhere(selection, drawn),
        "held": bool(kept),
        "outdated": (bool(kept) and not is_same_list) or names != systems.names,
        # The best few would change under the reader as the scores arrive.
        "kept_runs": results.runs.values() if systems.start and systems.next else (),
        "has_newer_version": names != systems.names,
        "unscored": count_unscored(selection),
        "plain_sorts": _plain_sorts(selection),
        "sort": sort,
        "sort_system": sort.system,
        "next_seed": secrets.randbelow(10_000),
    }
    return render(request, "analysis/examples.html", context)
