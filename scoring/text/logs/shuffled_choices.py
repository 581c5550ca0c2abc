"""Two runs of one question may have its choices in different orders."""

from collections.abc import Sequence

from scoring.data import Output


def with_choices(output: Output, own: Sequence[str], shown: Sequence[str]) -> Output:
    """The output with its data pointing into `shown`. It loses its data if those are other choices than its `own`."""
    if not output.data or sorted(own) != sorted(shown) or len(set(own)) < len(own):
        return Output(output.text)
    data: dict[str, object] = {"chosen": sorted(shown.index(own[at]) for at in output.data.get("chosen", ()))}
    if picks := output.data.get("chosen_by"):
        data["chosen_by"] = {score: shown.index(own[at]) for score, at in picks.items()}
    if likelihoods := output.data.get("loglikelihoods"):
        data["loglikelihoods"] = [likelihoods[own.index(choice)] for choice in shown]
    return Output(output.text, data)
