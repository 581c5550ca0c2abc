"""A training loop pushes checkpoints to a real server, and a build gates on them."""

import pytest
from sacrebleu import CHRF

from evalhub.client import Client
from tests.fixtures.files import lines, write_folder
from tests.fixtures.server import Installation

REFERENCES = [f"Die Fähre Nummer {number} legt am Morgen ab." for number in range(30)]


def outputs(right):
    return [text if at < right else "Ein Boot fährt." for at, text in enumerate(REFERENCES)]


def test_three_checkpoints_are_pushed_and_gated(site, tmp_path):
    folder = write_folder(tmp_path, {"dev/ref_A.txt": lines(REFERENCES), "last.txt": lines(outputs(10))})
    site.run("import", folder / "dev", "--task", "mt", "--metrics", "chrf")
    token = site.run("token", "admin").stdout.strip()
    build = Installation(tmp_path / "home", cwd=folder, on_postgres=False, migrated=False)
    build.env |= {"EVALHUB_SERVER": site.url, "EVALHUB_TOKEN": token}
    on_server, hub = ["--task", "mt", "--set", "dev"], Client(site.url, token)

    def check(new, old, *options, status):
        return build.run(
            "check", *on_server, "--system", new, "--against", old, "--metric", "chrf", *options, status=status
        )

    hub.push("mt", "dev", "run", outputs(15), notes={"step": 100})
    hub.push("mt", "dev", "run", outputs(28), notes={"step": 200})
    assert "significantly better" in check("run", "run@1", status=0).stdout

    build.run("push", "last.txt", *on_server, "--system", "run", "--note", "step=300")
    failed = check("run", "run@2", status=1).stdout
    last, best = (CHRF().corpus_score(outputs(right), [REFERENCES]).score for right in (10, 28))
    assert f"Difference: {last - best:+.2f}, 95% interval [-" in failed
    assert "is worse: 18. Better: 0." in failed
    assert failed.count("Ein Boot fährt.") == 5
    check("run", "run@2", "--tolerance", best - last + 0.01, status=0)

    hub.push("mt", "dev", "cut short", [*outputs(28)[:10], *[None] * 20])
    assert "20 of the examples" in check("cut short", "run@2", status=2).stderr
    check("run", "run", status=0)
    assert "nobody" in check("nobody", "run", status=2).stderr
    build.env["EVALHUB_TOKEN"] = "0" * 40
    check("run", "run@2", status=2)
    assert not build.home.exists()

    frame = hub.scores("mt", "dev").to_pandas().set_index(["system", "metric"])
    assert frame.loc[("run", "chrf"), "score"] == pytest.approx(last)
