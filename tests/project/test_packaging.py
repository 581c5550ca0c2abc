"""The wheel. `make test-all` also installs it lean into a new environment, and uses it away from the checkout."""

import json
import subprocess
import sys
import venv
import zipfile

import pytest

from tests.fixtures.files import REFERENCES, flat_set, write_folder
from tests.fixtures.server import CHECKOUT, Installation

# A lean installation has no driver for PostgreSQL.
pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    root = tmp_path_factory.mktemp("wheel")
    # `build` makes the wheel from the source distribution, so this tests both.
    subprocess.run([sys.executable, "-m", "build", "--outdir", root, CHECKOUT], check=True, capture_output=True)
    return next(root.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel):
    root = wheel.parent
    venv.create(root / "env", with_pip=True)
    pip = [root / "env/bin/pip", "install", "--quiet", "--no-compile", "--constraint", CHECKOUT / "requirements.txt"]
    subprocess.run([*pip, wheel], check=True, capture_output=True)
    return Installation(root / "home", [root / "env/bin/evalhub"], cwd=root, migrated=False)


def test_the_wheel_holds_every_file_of_the_packages_and_the_site(wheel):
    places = {name: name for name in ("evalhub", "annotations", "scoring")}
    places |= {name: f"evalhub/{name}" for name in ("templates", "static")}
    wanted = {
        f"{place}/{path.relative_to(CHECKOUT / folder)}"
        for folder, place in places.items()
        for path in (CHECKOUT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        assert wanted - set(archive.namelist()) == set()


def test_a_missing_driver_for_postgresql_is_named(tmp_path):
    without_driver = "import sys; sys.modules['psycopg'] = None; from evalhub.cli import main; main()"
    installation = Installation(tmp_path, [sys.executable, "-c", without_driver], migrated=False)
    installation.env["DATABASE_URL"] = f"postgres:///evalhub?host={tmp_path}"
    assert "[postgres]" in installation.run("token", "admin", status=2).stderr


@pytest.mark.exhaustive
def test_it_scores(installed, tmp_path):
    folder = write_folder(tmp_path, flat_set(pred_good=REFERENCES))
    (report,) = json.loads(installed.run("score", folder, "--json").stdout)
    assert report["systems"]["good"] == pytest.approx({"bleu": 100, "chrf": 100})


@pytest.mark.exhaustive
def test_a_missing_extra_is_named(installed, tmp_path):
    assert "[ja]" in installed.run("score", write_folder(tmp_path, flat_set()), "--lang", "ja", status=2).stderr


@pytest.mark.exhaustive
def test_postgresql_without_its_extra_is_named(installed, monkeypatch):
    monkeypatch.setitem(installed.env, "DATABASE_URL", f"postgres:///evalhub?host={installed.home}")
    assert "[postgres]" in installed.run("token", "admin", status=2).stderr


@pytest.mark.exhaustive
def test_it_serves_the_demo_with_styles_and_charts(installed):
    with installed.serve("--demo") as site:
        assert site.scores("demo-translation", "en-de")["failed"] == []
        paths = ["/tasks/demo-translation/en-de/", "/static/css/tokens.css", "/static/plotly/plotly.min.js"]
        assert [site.request(path)[0] for path in paths] == [200, 200, 200]
