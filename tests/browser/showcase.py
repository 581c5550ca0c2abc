"""What the demo lacks for a look at every page: a crowded set, a bare one, a partial run, hidden gold and sessions."""

import json
from urllib.parse import urlsplit

from tests.browser.raters import PASSWORD
from tests.fixtures.answers import STORE_ON_A_SITE
from tests.fixtures.files import flat_set, lines, write_folder
from tests.fixtures.oie import KEEN, news
from tests.fixtures.partial_runs import logs
from tests.fixtures.server import wait_until

RATERS = ("a-rater-with-a-very-long-user-name@translation-quality.example", "rater2")
DOCUMENT = "test-en-news_harbour-announcements.example.org/ferries.381780"
TITLE = "Ferry timetables and harbour announcements from English into Arabic, with every checkpoint of the spring sweep"
SYSTEMS = [
    *(f"transformer_big_backtranslated_finetuned_lr0.0005_warmup4000_seed{number}" for number in range(10)),
    *(f"نظام الترجمة {number} (تجريبي)" for number in range(5)),
    *(f"run-{number}" for number in range(15)),
]
_SENTENCES = {
    "The ferry leaves at nine.": "تغادر العبارة في الساعة التاسعة صباحا.",
    "Bring a warm coat!": "أحضر معك معطفا دافئا من فضلك!",
    "Tickets cost 40 euros (cash only).": "تكلف التذاكر 40 يورو (نقدا فقط).",
    f"See https://ferry.example/{'timetable' * 12}": f"انظر إلى الموقع https://ferry.example/{'timetable' * 12}",
    "The harbour is closed today because of the storm.": "الميناء مغلق اليوم بسبب العاصفة القوية.",
    "Children travel free with their parents.": "يسافر الأطفال مجانا مع والديهم دائما.",
}
_TAGS = ["announcements_read_aloud_on_the_upper_deck_in_bad_weather", "جدول المواعيد", "prices"] * 2

# By protocol: where it is held, and what each of the two raters answers.
_CROWDED = {"task": "crowded", "set": "arabic", "sample": 2}
_SESSIONS = {
    "mqm": ({**_CROWDED, "systems": SYSTEMS[7:16], "sample": 1}, [{}, {}]),
    "esa": ({**_CROWDED, "systems": SYSTEMS[9:11]}, [{"score": 30}, {"score": 90}]),
    "pairwise": ({**_CROWDED, "systems": SYSTEMS[9:11]}, [{"preferred": 0}, {"preferred": None}]),
    "correctness": ({**_CROWDED, "systems": SYSTEMS[9:11]}, [{"score": 100}, {"score": 0}]),
    "relevance": ({"task": "demo-ranking", "set": "shapes", "sample": 2}, [{"ticks": 0}, {"ticks": 1}]),
}
# What REST cannot do.
_HIDE_AND_FAIL = """
EvalSet.objects.filter(task__slug="hidden").update(hidden_references=True)
score = Score.objects.filter(run__eval_set__task__slug="hidden", run__eval_set__slug="ferry").first()
jobs = Job.objects.filter(run=score.run, action="score", params__metric=score.name)
jobs.update(state="failed", reason="The worker ran out of memory.")
score.delete()
print(jobs.get().pk)
"""


def _outputs(seed):
    """The references, less a few words."""
    return [
        " ".join(word for place, word in enumerate(text.split()) if (place + row + seed) % (3 + seed % 11))
        for row, text in enumerate(_SENTENCES.values())
    ]


def watched_files():
    """For `--data-root`, where each folder becomes a task."""
    texts = {"src_en": _SENTENCES, "ref_A": _SENTENCES.values(), "tag_topic": _TAGS}
    texts |= {f"pred_{name}": _outputs(seed) for seed, name in enumerate(SYSTEMS)}
    files = {f"crowded/arabic/{stem}.txt": lines(each) for stem, each in texts.items()}
    config = {"task_name": TITLE, "description": "جمل كتبها نموذج لغوي للاختبار.", "source_lang": "en", "lang": "ar"}
    files["crowded/arabic/__cfg__.json"] = json.dumps({**config, "metrics": ["bleu"]})
    files |= flat_set("hidden/ferry") | flat_set("hidden/refused", pred_poor=["One line"])
    return files | news(name="tuples/news", **{SYSTEMS[0]: [*KEEN, ("Not in the gold.", "0.1", "is", "it", "so")]})


def furnish(site, folder):
    """Fills a site that has the demo and watches `watched_files`. Gives the values that addresses need."""
    token = site.run("token", "admin").stdout.strip()
    site.run("import", write_folder(folder, flat_set(pred_good=None, pred_poor=None)), "--task", "bare")
    predictions = [f"--pred={write_folder(folder / 'logs', logs()) / name}" for name in logs()]
    site.run("import", *predictions, "--task", "partial", "--set", "logs", "--metrics", "bleu")
    site.json("tasks/", token, data={"name": "empty"})
    site.installation.shell(STORE_ON_A_SITE)
    raters = [_new_rater(site, name) for name in RATERS]
    for watched in ("crowded/sets/arabic", "hidden/sets/ferry", "tuples/sets/news"):
        wait_until(lambda watched=watched: site.request(f"/api/v1/tasks/{watched}/", token)[0] == 200)

    def start(**setup):
        setup = {"name": TITLE, "guidelines": TITLE, "annotators": RATERS, "seed": 1, **setup}
        return site.json("sessions/", token, data=setup)

    values = {}
    for task in (each["slug"] for each in site.json("tasks/", token)["results"]):
        for eval_set in (each["slug"] for each in site.json(f"tasks/{task}/sets/", token)["results"]):
            site.scores(task, eval_set, token)
            if task.startswith("demo-") and (name := task.removeprefix("demo-")) not in values:
                session = start(task=task, set=eval_set, sample=1, suggestions=True, invite=True)
                values |= {name: f"/tasks/{task}/{eval_set}/", f"{name}_open": session["id"]}
                values["invitation"] = urlsplit(session["invitation"]).path
    for protocol, (setup, responses) in _SESSIONS.items():
        values[f"{protocol}_open"] = start(**setup, protocol=protocol, blind=False)["id"]
        values[f"{protocol}_rated"] = rated = start(**setup, protocol=protocol, overlap=2)["id"]
        for rater, response in zip(raters, responses, strict=True):
            _rate_all(site, rater, rated, response, marks=rater == raters[0] and protocol in ("mqm", "esa"))
    documents = [DOCUMENT] * len(_SENTENCES)
    texts = {"src_en": _SENTENCES, "pred_a": _outputs(0), "pred_b": _outputs(1), "documents": documents}
    files = {f"arabic/{stem}.txt": lines(each) for stem, each in texts.items()}
    # So long a name would be taken for an article, unless its file is named.
    whole = write_folder(folder / "whole", files)
    site.run("import", whole, "--documents", whole / "arabic/documents.txt", "--task", "whole")
    for protocol in ("mqm", "esa", "pairwise"):
        values[f"{protocol}_whole"] = start(task="whole", set="arabic", protocol=protocol, whole_documents=True)["id"]
    return {**values, "failed_job": int(site.installation.shell(_HIDE_AND_FAIL))}


def _new_rater(site, name):
    site.run("user", name, "--password-stdin", stdin=PASSWORD)
    return site.run("token", name).stdout.strip()


def _rate_all(site, token, session, response, *, marks):
    while body := site.request(f"/api/v1/sessions/{session}/next/", token, data={})[1]:
        item = json.loads(body)
        if marks:
            label = {"start": 0, "end": 4, "severity": "major", "comment": "كلمة خاطئة"}
            site.json(f"assignments/{item['id']}/labels/", token, data=label)
        answer = {"ticks": [response["ticks"]] * len(item["candidates"])} if "ticks" in response else response
        site.json(f"assignments/{item['id']}/submit/", token, data={"response": answer})
