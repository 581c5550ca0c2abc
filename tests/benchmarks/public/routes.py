"""Every route of the site, and who gets through it on a public task whose set hides its references.

A new route fails `test_every_route.py` until it is listed here. Managers and administrators get through all.
"""

from django.urls import URLResolver, get_resolver

OUTSIDERS = ("anonymous", "outsider", "viewer", "submitter", "annotator")

SET = "tasks/<task>/<eval_set>/"
REST_TASK = "api/v1/tasks/<task>/"
REST_SET = REST_TASK + "sets/<set>/"
REST_SESSION = "api/v1/sessions/<id>/"


def under(prefix, names):
    return [prefix + name.strip(".") for name in names.split()]


AUDIENCES = {
    OUTSIDERS: [
        *under("", ". healthz join/<token>/ view page_data scores stats ngrams upload"),
        *under("accounts/", "login/ sign-up/ logout/"),
        *under("api/v1/", ". schema/ docs/ tasks/ taxonomies/ taxonomies/<slug>/"),
        *under("tasks/<task>/", ". -/scores/ -/standings/ -/head-to-head/ -/dashboard/"),
        *under(REST_TASK, ". scores/ standings/ head-to-head/ sets/ dashboard/"),
        *under(SET, ". head-to-head/ examples/"),
        *under(
            REST_SET, ". scores/ head-to-head/ outside-scores/ metrics/ runs/ examples/ examples/<index>/media/<place>/"
        ),
    ],
    # For what is their own.
    OUTSIDERS[1:]: [
        *under("", "upload/ upload/<key>/ jobs/ sessions/"),
        *under("accounts/", ". password/ tokens/<token_id>/revoke/"),
        *under("api/v1/", "imports/ sessions/ folders/problems/"),
        REST_TASK + "publish/",
    ],
    ("submitter",): [
        *under(SET, "runs/ scores/ systems/<system_id>/publish/ versions/restore/"),
        REST_SET + "versions/restore/",
    ],
    ("annotator",): [
        *under("sessions/<id>/", ". label/"),
        *under(REST_SESSION, ". next/ items/ documents/ documents/<index>/ labels/"),
        *under("api/v1/assignments/<id>/", "submit/ labels/ draft/"),
    ],
    (): [
        "admin/",
        "api/v1/jobs/<id>/",
        *under("jobs/<job_id>/", ". cancel/ dismiss/ retry/"),
        *under("tasks/<task>/-/", "settings/ history/ members/ members/<membership_id>/remove/"),
        REST_TASK + "history/",
        *under("tasks/<task>/-/", "taxonomy/ taxonomy/class/ taxonomy/severity/"),
        "tasks/<task>/-/export/",
        REST_TASK + "export/",
        *under(SET, "settings/ runs/baseline/ compare/ stats/ ngrams/ versions/ tags/save/ tags/delete/ labels/"),
        *under(SET, "examples/<index>/sources/<place>/translation/ adaptation/ dashboard/"),
        *under(SET, "files/ files/left-out/ files/labels/ sessions/ sessions/new/ sessions/estimate/"),
        *under(REST_SET, "baselines/ tags/ compare/ differences/ stats/ ngrams/ versions/ events/ adaptation/"),
        *under(REST_SET, "examples/<index>/sources/<place>/translation/ dashboard/ files/left-out/ files/labels/"),
        *under(REST_SET, "relations/ relations/<key>/ relations/<key>/restore/ tuples/ tuples/classify/"),
        *under(REST_SET, "labels/ labels/<key>/ labels/<key>/restore/ labels/<key>/history/"),
        *under(SET, "replaced-gold/<id>/restore/ waiting-gold/<id>/ references/remove/ rescore/ add/"),
        SET + "confusions/",
        REST_SET + "confusions/",
        *under(SET, "judge/ judge/stop/"),
        *under(REST_SET, "judge/ judge/estimate/"),
        SET + "agreement/",
        REST_SET + "agreement/",
        *under(SET, "judge-check/ judge-check/new/"),
        *under(REST_SET, "judge-check/ judge-check/new/"),
        *under(SET, "documents/ documents/read/"),
        *under(REST_SET, "documents/ documents/read/"),
        *under(SET, "scores/change/ replaced-scores/<id>/restore/"),
        *under(REST_SET, "replaced-scores/ replaced-scores/<id>/restore/"),
        *under(REST_SET, "references/remove/ rescore/ add/"),
        *under(REST_SET, "replaced-gold/ replaced-gold/<id>/restore/ waiting-gold/ waiting-gold/<id>/"),
        *under("sessions/<id>/", "state/ invitation/ take-part/ extend/ describe/ reassign/ exclude/"),
        *under("sessions/<id>/", "adjudicate/ report/"),
        *under("sessions/<id>/", "model/ model/stop/ model/leaderboard/"),
        REST_SESSION + "model/",
        *under(REST_SESSION, "extend/ invitation/ people/ people/<name>/ people/<name>/reassign/ report/"),
    ],
}
AUDIENCE = {route: set(names) for names, routes in AUDIENCES.items() for route in routes}


def served(patterns=None, prefix=""):
    """As `AUDIENCES` spells them. The admin counts as one route, since one check guards all its pages."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern)
        if isinstance(each, URLResolver) and route != "admin/":
            yield from served(each.url_patterns, route)
        else:
            yield route.replace("<str:", "<").replace("<int:", "<").replace("<slug:", "<").replace("<uuid:", "<")
