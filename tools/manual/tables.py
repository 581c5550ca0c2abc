"""The manual's tables of metrics, formats, commands and routes, made from their declarations."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import get_type_hints

import click
import django

from evalhub.cli import main
from scoring import registry
from scoring.kinds import Kind
from scoring.metric import Metric


def metrics() -> str:
    def row(metric: type[Metric]) -> Sequence[str]:
        scores = [measure.name for measure in metric().measures]
        reports = f" It reports {_codes(scores)}." if scores != [metric.name] else ""
        return _codes([metric.name]), metric.label, metric.summary + reports, ", ".join(metric.needs), metric.citation

    return _by_kind(("Name", "Label", "Measures", "Needs", "Source"), lambda kind: map(row, _metrics(kind)))


def metric_options() -> str:
    owners: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for metric in _metrics():
        hints = get_type_hints(metric, include_extras=True)
        for option in dataclasses.fields(metric):
            default = "" if option.default in (None, "") else f"`{option.default}`"
            (meaning,) = hints[option.name].__metadata__
            owners[option.name, default, meaning].append(metric.name)
    rows = [(f"`{name}`", _codes(of), default, meaning) for (name, default, meaning), of in sorted(owners.items())]
    return _table(("Option", "Metrics", "Default", "Meaning"), rows)


def formats() -> str:
    def rows(kind: str) -> Iterator[Sequence[str]]:
        for each in registry.formats(kind):
            holds = ["gold"] * each.holds_gold + ["outputs"] * each.holds_outputs
            yield f"`{each.name}`", str(each), " and ".join(holds)

    return _by_kind(("Name", "The file is", "It can hold"), rows)


def commands() -> str:
    sections = []
    for name in main.list_commands(click.Context(main)):
        command = main.get_command(click.Context(main), name)
        assert command
        context = click.Context(command)
        usage = " ".join(["evalhub", name, *command.collect_usage_pieces(context)])
        paragraphs = [" ".join(each.replace("\b", "").split()) for each in (command.help or "").split("\n\n")]
        rows = [_option(each, context) for each in command.params if isinstance(each, click.Option) and not each.hidden]
        table = [_table(("Option", "Meaning"), rows)] if rows else []
        sections += [f"## {name}", f"`{usage}`", *paragraphs, *table]
    return "\n\n".join(sections)


def routes() -> str:
    django.setup()
    from drf_spectacular.generators import SchemaGenerator

    groups: dict[str, list[Sequence[str]]] = defaultdict(list)
    for path, operations in SchemaGenerator().get_schema(public=True)["paths"].items():
        route = path.removeprefix("/api/v1/").replace("tasks/{task}/sets/{set}", "SET")
        for method, operation in operations.items():
            summary = " ".join(operation["description"].split("\n\n")[0].split())
            groups[_SUBJECTS[operation["tags"][0]]].append((f"`{route}`", method.upper(), summary))
    header = ("Route", "Method", "What it gives or does")
    return "\n\n".join(f"### {each}\n\n{_table(header, groups[each])}" for each in dict.fromkeys(_SUBJECTS.values()))


TABLES: dict[str, Callable[[], str]] = {
    table.__name__: table for table in (metrics, metric_options, formats, commands, routes)
}

# The heading for each tag of the OpenAPI schema.
_SUBJECTS = {
    **dict.fromkeys(("api", "tasks"), "Tasks and jobs"),
    "sets": "Sets and their gold",
    "runs": "Systems and runs",
    "scores": "Scores and analysis",
    "judge": "The judge",
    **dict.fromkeys(("labels", "taxonomies"), "Labels and taxonomies"),
    "sessions": "Sessions",
    **dict.fromkeys(("relations", "tuples"), "Open IE"),
    "events": "Interactive translation",
}


def _metrics(kind: str | None = None) -> list[type[Metric]]:
    """Without the scores that people or other tools supply, which belong to no kind."""
    return [metric for name, metric in registry.metrics(kind).items() if metric.kinds and registry.is_ours(name)]


def _by_kind(header: Sequence[str], rows: Callable[[str], Iterable[Sequence[str]]]) -> str:
    kinds: dict[str, list[Kind]] = defaultdict(list)
    for kind in sorted(registry.kinds().values(), key=lambda kind: kind.name != "generation"):
        kinds[_table(header, rows(kind.name))].append(kind)
    return "\n\n".join(
        f"### {'; '.join(f'{kind.label} (`{kind.name}`)' for kind in sharing)}\n\n{table}"
        for table, sharing in kinds.items()
    )


def _option(option: click.Option, context: click.Context) -> Sequence[str]:
    names = _codes(option.opts + option.secondary_opts)
    choices = option.type.choices if isinstance(option.type, click.Choice) else ()
    value = "" if option.is_flag else _codes(choices or option.make_metavar(context).split("|"), " or ")
    shown = option.get_help_extra(context)
    notes = [
        option.help or "",
        f"The default is `{shown['default']}`." if "default" in shown else "",
        "It is required." if option.required else "",
    ]
    return f"{names} {value}".strip(), " ".join(filter(None, notes))


def _codes(names: Iterable[object], separator: str = ", ") -> str:
    return separator.join(f"`{name}`" for name in names)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Without padding, so that a change to one cell changes one line."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
