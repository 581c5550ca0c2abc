"""What the server and its reader process both do before their first request."""

import gc
import sys
from wsgiref.types import WSGIApplication

from django.template.loader import get_template
from django.urls import reverse

from evalhub.analysis.prepared import code_digest
from evalhub.turns import taking_turns
from scoring import registry

# How long a thread waits for a busy one to hand over the interpreter lock. Python's default is ten times as long.
_SWITCH_SECONDS = 0.0005


def prepared(application: WSGIApplication) -> WSGIApplication:
    # These would otherwise be loaded while the first visitor waits.
    reverse("tasks")
    get_template("analysis/leaderboard.html")
    registry.kinds()
    code_digest()
    # A full collection stops every thread, and would spend most of its time on what the imports have made.
    gc.freeze()
    sys.setswitchinterval(_SWITCH_SECONDS)
    return taking_turns(application)
