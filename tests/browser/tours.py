"""Every page of the site, in tours that each take one visitor. Braces hold the values of `showcase.furnish`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlencode

from playwright.sync_api import expect

from annotations.rating.protocols.registry import protocols
from evalhub.demo.loading import demos
from tests.benchmarks.public.routes import SET, under
from tests.browser.showcase import DOCUMENT, RATERS
from tests.fixtures.uploading import preview

CROWDED, BARE, HIDDEN = "/tasks/crowded/arabic/", "/tasks/bare/ferry/", "/tasks/hidden/ferry/"


@dataclass(frozen=True)
class Stop:
    path: str
    status: int = 200
    # Opens what the page shows only on demand.
    then: Callable = lambda page: None


def stops(prefix, names):
    return [Stop(path) for path in under(prefix, names)]


def unfold(page):
    page.locator("details:not(.menu)").evaluate_all("all => all.forEach(each => each.open = true)")


def preview_table(header, page):
    table = {"name": "sheet.csv", "mimeType": "text/csv", "buffer": f"{header}\none,eins,einz,\n".encode()}
    page.get_by_label("Drop a zip here").set_input_files(table)
    preview(page)
    unfold(page)


def pick_systems(page):
    page.locator("#systems").click()


def label_a_word(page):
    page.locator("[data-prediction][tabindex]").first.press("Home")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()


def add_a_relation(page):
    page.get_by_role("button", name="Add new OIE relation").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()


def await_the_item(page):
    expect(page.locator("#item")).to_be_visible()


def mark_a_word(page):
    await_the_item(page)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("g")
    expect(page.locator("#labels li")).not_to_have_count(0)
    expect(page.locator("#saving")).to_have_text("Saved")


def fail_to_sign_in(page):
    page.get_by_label("Username").fill("nobody")
    page.get_by_label("Password").fill("wrong")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("alert").first).to_be_visible()


FEW = "examples/?page_size=3"
TOURS = {
    "outsider": (
        None,
        [
            *stops("", "/ /accounts/sign-up/ {invitation} {invitation}?account /tasks/demo-translation/"),
            *stops(HIDDEN, ". examples/"),
            Stop("/accounts/login/", then=fail_to_sign_in),
        ],
    ),
    "errors": (
        RATERS[0],
        [
            Stop("/no-such-page/", 404),
            Stop("/join/expired/", 404),
            Stop("{translation}?sort=nonsense", 400),
            Stop("{translation}settings/", 403),
        ],
    ),
    "site": (
        "admin",
        [
            *stops("/", ". accounts/ accounts/password/ jobs/ jobs/{failed_job}/ sessions/"),
            Stop(HIDDEN),
            Stop("/tasks/partial/logs/"),
            Stop("/upload/"),
            Stop("/upload/", then=partial(preview_table, "source,reference,prediction,note")),
            Stop("/upload/", then=partial(preview_table, "English,German,Ours,Theirs")),
            *stops("/tasks/crowded/", ". -/standings/ -/head-to-head/ -/settings/ -/history/"),
            *stops("/tasks/crowded/", "-/taxonomy/ -/taxonomy/class/?slug=punctuation -/taxonomy/severity/"),
        ],
    ),
    "translation": (
        "admin",
        [
            *stops(
                "{translation}",
                ". ?autorank=all head-to-head/ compare/ stats/ ngrams/ labels/ sessions/ examples/?q=no+such+words",
            ),
            Stop("{translation}" + FEW, then=label_a_word),
            Stop("{translation}agreement/"),
            Stop("{translation}judge/"),
            Stop("/sessions/1/report/"),
        ],
    ),
    "crowded": (
        "admin",
        [
            Stop(CROWDED, then=pick_systems),
            *stops(CROWDED, "examples/?tag=prices compare/ stats/ ngrams/ versions/ labels/ runs/ settings/ sessions/"),
            *stops(CROWDED, "scores/ agreement/ judge-check/ judge-check/new/"),
            Stop(CROWDED + "sessions/new/", then=unfold),
        ],
    ),
    "answers": (
        "admin",
        stops("/tasks/llm/", "chats/examples/ chats/examples/?markdown=1&unfold=1 quiz/compare/?metric=acc"),
    ),
    "documents": (
        "admin",
        [
            Stop("/tasks/whole/arabic/documents/"),
            Stop("/tasks/whole/arabic/documents/read/?" + urlencode({"name": DOCUMENT})),
        ],
    ),
    "bare": (
        "admin",
        [
            *stops("/tasks/empty/", ". -/standings/ -/scores/"),
            *stops(BARE, ". examples/ compare/ stats/ ngrams/ versions/ labels/ runs/ add/ sessions/ sessions/new/"),
        ],
    ),
    "kinds": (
        "admin",
        [
            *(Stop(f"{{{demo}}}{FEW}") for demo in demos() if demo != "translation"),
            Stop("{speech}confusions/"),
            *stops("", "{ranking} {sec} {sec}runs/ {interactive}adaptation/ {interactive}runs/"),
        ],
    ),
    "tuples": (
        "admin",
        [
            *stops("/tasks/tuples/", "-/dashboard/ news/dashboard/ news/files/ news/files/left-out/?system=keen"),
            Stop("/tasks/tuples/news/examples/", then=add_a_relation),
        ],
    ),
    "rater": (
        RATERS[0],
        [
            *stops("/sessions/", ". {mqm_rated}/label/"),
            *(Stop(f"/sessions/{{{name}_open}}/label/", then=await_the_item) for name in (*protocols(), *demos())),
            Stop("/sessions/{mqm_open}/label/", then=mark_a_word),
            *(Stop(f"/sessions/{{{name}_whole}}/label/", then=await_the_item) for name in ("mqm", "esa", "pairwise")),
        ],
    ),
    "lead": (
        "admin",
        [
            Stop("/sessions/{mqm_rated}/", then=unfold),
            *stops("/sessions/{mqm_rated}/", f"model/ take-part/ exclude/?name={RATERS[1]}"),
            *stops("/sessions/{oie_open}/", ". report/ adjudicate/"),
            *(Stop(f"/sessions/{{{name}_rated}}/adjudicate/") for name in protocols()),
            *(Stop(f"/sessions/{{{name}_rated}}/report/") for name in protocols()),
        ],
    ),
}

# Beside REST, whose one page is drf-spectacular's Swagger UI. Like Django's admin, its markup is not ours to mend.
NOT_OUR_PAGES = [
    "admin/",
    # The tours reach it by uploading.
    "upload/<key>/",
    # JSON and redirects.
    *under("", "healthz view page_data scores stats ngrams upload"),
    # A download.
    "tasks/<task>/-/export/",
    # What forms post to. They answer with a redirect, or with a part of a page.
    *under("accounts/", "logout/ tokens/<token_id>/revoke/"),
    *under("jobs/<job_id>/", "cancel/ dismiss/ retry/"),
    *under("tasks/<task>/-/", "members/ members/<membership_id>/remove/"),
    *under(SET, "runs/baseline/ systems/<system_id>/publish/ tags/save/ tags/delete/ files/labels/"),
    *under(SET, "versions/restore/ references/remove/ rescore/ replaced-gold/<id>/restore/ waiting-gold/<id>/"),
    *under(SET, "scores/change/ replaced-scores/<id>/restore/ judge/stop/"),
    *under(SET, "examples/<index>/sources/<place>/translation/ sessions/estimate/"),
    *under("sessions/<id>/", "state/ invitation/ extend/ describe/ reassign/ model/stop/ model/leaderboard/"),
]
