from django import template
from django.utils.safestring import SafeString

from evalhub.analysis.examples import OutputRow
from evalhub.analysis.search import OUTPUT_OF
from evalhub.analysis.search_marks import mark_matches
from evalhub.analysis.selection import Selection

register = template.Library()


@register.simple_block_tag(takes_context=True)
def searched(
    context: template.Context, content: SafeString, field: str, output: OutputRow | None = None, undrawn: str = ""
) -> SafeString:
    """Marks the search term in `content`, which draws one text of `field`, if the search looks there."""
    selection = context.get("selection")
    if not (isinstance(selection, Selection) and selection.query):
        return content
    asked = selection.get("in")
    if output and field == "outputs" and asked.startswith(OUTPUT_OF):
        runs = selection.runs.named_or_all(asked.removeprefix(OUTPUT_OF))
        looks_here = any(run.pk == output.prediction.run_id for run in runs)
    else:
        looks_here = asked in ("", field)
    return mark_matches(content, selection.query, undrawn) if looks_here else content
