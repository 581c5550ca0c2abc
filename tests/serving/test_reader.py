"""A real server with a large set, which its reader process answers for."""

import signal

import psutil
import pytest
import requests

from tests.fixtures.server import wait_until

pytestmark = pytest.mark.database(exhaustive=True)

EXAMPLES = 10_000
EXPORT = "/api/v1/tasks/t/sets/large/examples/?format=jsonl"


def readers_of(site):
    children = psutil.Process(site.process.pid).children()
    return [each for each in children if is_alive(each) and "evalhub.serving.reader_process" in each.cmdline()]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def large_site(installation, tmp_path):
    folder = tmp_path / "large"
    folder.mkdir()
    for name in ("src_en.txt", "ref_A.txt"):
        (folder / name).write_text("".join(f"line {number}\n" for number in range(EXAMPLES)))
    installation.run("import", folder, "--task", "t", "--public")
    with installation.serve("--no-workers") as site:
        yield site
    assert "Traceback" not in site.log.read_text()


def test_reader_answers_as_the_site_does_and_ends_with_a_killed_server(large_site):
    [reader] = readers_of(large_site)
    with requests.get(large_site.url + EXPORT, stream=True, timeout=60) as left_early:
        assert b"line 0" in next(left_early.iter_lines())
    # As many as there are pipes, so that the pipe of the visitor who left is used again.
    for _ in range(16):
        assert large_site.request("/tasks/t/large/settings/")[0] == 302
    export = requests.get(large_site.url + EXPORT, timeout=60)
    page = requests.get(f"{large_site.url}/tasks/t/large/examples/?q=line+9999", timeout=60)

    assert (export.headers["Content-Encoding"], len(export.text.splitlines())) == ("gzip", EXAMPLES)
    assert "9999" in page.text and "default-src" in page.headers["Content-Security-Policy"]
    large_site.process.send_signal(signal.SIGKILL)
    wait_until(lambda: not is_alive(reader))


@pytest.mark.exhaustive
def test_reader_that_dies_is_replaced_and_ends_with_ctrl_c(large_site):
    [first] = readers_of(large_site)
    first.kill()
    wait_until(lambda: not is_alive(first))

    wait_until(lambda: large_site.request(EXPORT)[0] == 200)

    [second] = readers_of(large_site)
    large_site.process.send_signal(signal.SIGINT)
    assert large_site.process.wait(60) == 0
    assert not is_alive(second)
