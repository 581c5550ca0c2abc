"""`evalhub install-comet`, with a script in place of Python and pip."""

import pytest
from click.testing import CliRunner
from filelock import FileLock

from evalhub.cli import main
from scoring.comet import environment
from scoring.errors import Unavailable

PYTHON = """#!/bin/sh
PATH=/usr/bin:/bin
case "$2" in
    venv) rm -rf "$4"; mkdir -p "$4/bin"; cp "$0" "$4/bin/python" ;;
    pip) echo "$@" >> {folder}/pip.log; cp "$0" "$(dirname "$0")/comet-score"; test ! -e {folder}/offline ;;
esac
"""


@pytest.fixture
def install(no_comet, tmp_path, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *arguments: None)
    python = tmp_path / "python"
    python.write_text(PYTHON.format(folder=tmp_path))
    python.chmod(0o755)
    return lambda python=python: CliRunner().invoke(main, ["install-comet", "--python", str(python)])


def test_an_unfinished_environment_is_not_used_and_a_finished_one_is_not_made_again(install, tmp_path):
    (tmp_path / "offline").touch()
    assert "Installing the packages failed" in install().stderr
    with pytest.raises(Unavailable, match="evalhub install-comet"):
        environment.find_program()

    (tmp_path / "offline").unlink()
    assert [install().exit_code, install().exit_code] == [0, 0]
    assert environment.find_program() == tmp_path / "home/comet/venv/bin/comet-score"
    assert (tmp_path / "pip.log").read_text().count("unbabel-comet==2.2.7") == 2


def test_a_broken_environment_is_made_again(install):
    install()
    environment.find_program().unlink()

    assert install().exit_code == 0
    assert environment.find_program().exists()


def test_the_variable_comes_before_our_environment_and_that_before_the_path(install, tmp_path, monkeypatch):
    on_path = tmp_path / "bin" / "comet-score"
    on_path.parent.mkdir()
    on_path.touch(mode=0o755)
    assert environment.find_program() == on_path
    install()
    assert environment.find_program().is_relative_to(tmp_path / "home")
    monkeypatch.setenv("EVALHUB_COMET", str(on_path))
    assert environment.find_program() == on_path


def test_an_unfit_python_and_a_second_installer_are_refused(install):
    assert "needs Python 3.10 to 3.12" in install("/nowhere/python").stderr
    with FileLock(environment.folder() / "install.lock"):
        assert "is running" in install().stderr
