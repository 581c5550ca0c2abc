"""Loads what Django and the scoring library would otherwise load while the first visitor waits."""

from django.template.loader import get_template
from django.urls import reverse

from evalhub.analysis.prepared import code_digest
from scoring import registry


def warm_up() -> None:
    reverse("tasks")
    get_template("analysis/leaderboard.html")
    registry.kinds()
    code_digest()
