"""What the server and its reader process both do before their first request."""

import gc
import sys
from importlib import import_module
from wsgiref.types import WSGIApplication

from django.conf import settings

from evalhub.serving.warming import warm_up
from evalhub.turns import taking_turns

# How long a thread waits for a busy one to hand over the interpreter lock. Python's default is ten times as long.
_SWITCH_SECONDS = 0.0005


def prepared(application: WSGIApplication) -> WSGIApplication:
    import_module(settings.ROOT_URLCONF)
    warm_up()
    # A full collection stops every thread, and would spend most of its time on what the imports have made.
    gc.freeze()
    sys.setswitchinterval(_SWITCH_SECONDS)
    return taking_turns(application)
