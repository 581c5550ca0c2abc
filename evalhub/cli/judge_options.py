"""What `score` and `check` say and ask before they send text to the judge."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

import click

from evalhub.presentation.counts import counted
from evalhub.presentation.terminal import warn

if TYPE_CHECKING:
    from scoring.data import Dataset
    from scoring.judge.asking import Asker
    from scoring.judge.estimates import Estimate, Plan
    from scoring.judge.questions import Cost

_OPTIONS = (
    click.option("--budget-requests", type=click.IntRange(0), metavar="N", help="Stop the judge after N requests."),
    click.option("--budget-tokens", type=click.IntRange(0), metavar="N", help="Stop the judge after N tokens."),
    click.option("--retry-failed", is_flag=True, help="Ask the judge again about what it left unscored before."),
    click.option("--yes", is_flag=True, help="Send to the judge without asking. Without a terminal, nothing is asked."),
)


def judge_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the fields of `JudgeOptions` to a command."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@dataclass(frozen=True)
class JudgeOptions:
    budget_requests: int | None
    budget_tokens: int | None
    retry_failed: bool
    yes: bool

    @classmethod
    def taken_from(cls, arguments: dict[str, Any]) -> Self:
        return cls(**{each.name: arguments.pop(each.name) for each in fields(cls)})

    def confirm(self) -> None:
        if not self.yes and sys.stdin and sys.stdin.isatty():
            click.confirm("Send them?", abort=True, err=True)

    @contextmanager
    def judging(self, datasets: Sequence["Dataset"]) -> Iterator[None]:
        """Lets the judge score those of the sets that have it among their metrics."""
        if not is_judged(datasets):
            yield
            return
        from scoring.errors import Unavailable
        from scoring.judge.asking import permitting

        try:
            asker = self._asker()
        except Unavailable:
            asker = None
        if asker is None:
            # The metric says what to set up when its turn comes, as one does that lacks its model.
            yield
            return
        if self._announce(datasets, asker).cost.requests:
            self.confirm()
        try:
            with permitting(asker):
                yield
        finally:
            if (spent := asker.budget.spent).requests:
                tell_spending(spent)

    def print_estimate(self, datasets: Sequence["Dataset"], *, as_json: bool) -> None:
        import json

        asker = self._asker()
        found = self._announce(datasets, asker)
        if as_json:
            about = {"host": asker.endpoint.host, "model": asker.endpoint.model, "outputs": found.outputs}
            click.echo(json.dumps({**about, "requests": found.cost.requests, "tokens": found.cost.tokens}, indent=2))
        click.echo("Nothing was sent.", err=True)

    def _asker(self) -> "Asker":
        from scoring.judge.local import Spending

        return Spending(self.budget_requests, self.budget_tokens, self.retry_failed).asker()

    def _announce(self, datasets: Sequence["Dataset"], asker: "Asker") -> "Estimate":
        from scoring.judge.estimates import estimate

        found = estimate(datasets, asker)
        cost, outputs = found.cost, counted(found.outputs, "output")
        for plan in found.plans:
            click.echo(_described(plan), err=True)
        if not cost.requests:
            click.echo(f"The judge's replies about all {outputs} are in the cache, so nothing is sent.", err=True)
            return found
        warn(list(dict.fromkeys(warning for plan in found.plans for warning in plan.warnings)))
        click.echo(
            f"The texts go to {asker.endpoint.model} at {asker.endpoint.host}: "
            f"{counted(cost.requests, 'request')} and about {cost.tokens:,} tokens for {outputs}.",
            err=True,
        )
        limits = ((self.budget_requests, cost.requests), (self.budget_tokens, cost.tokens))
        if any(limit is not None and limit < needed for limit, needed in limits):
            warn(["That is more than the budget, at which the judge will stop. A later run goes on from there."])
        return found


def is_judged(datasets: Sequence["Dataset"]) -> bool:
    from scoring import registry

    return any("judge" in dataset.metrics for dataset in datasets) and registry.is_ours("judge")


def _described(plan: "Plan") -> str:
    from scoring.judge.rubrics import OWN

    rubric = plan.judge.chosen_rubric
    named = "your own rubric" if rubric.name == OWN else f"the rubric {rubric.name}"
    shown = [name for name, sent in (("sources", plan.sends_sources), ("references", plan.sends_references)) if sent]
    texts = f"{', '.join(shown)} and outputs" if shown else "outputs"
    advice = "" if plan.is_rubric_chosen else " --rubric chooses another."
    return f"{plan.set_name}: the judge reads the {texts}, under {named}.{advice}"


def tell_spending(spent: "Cost") -> None:
    """Where a server reports no tokens, their estimate stands in."""
    click.echo(f"The judge took {counted(spent.requests, 'request')} and about {spent.tokens:,} tokens.", err=True)
