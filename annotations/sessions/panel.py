"""The button on the examples page that starts a session over the examples shown."""

from evalhub.accounts.roles import Right
from evalhub.analysis.extensions import Panel

PANEL = Panel(
    lambda selection, rows: Right.MANAGE in selection.rights or None,
    slots={"exports": "annotations/sessions/label_these.html"},
)
