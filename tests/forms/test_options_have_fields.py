"""Every option that the command has, or that a message of the source names, is a field of the page and of REST."""

import ast
import re
from dataclasses import fields
from pathlib import Path

from evalhub.api.upload_serializers import NewImportSerializer
from evalhub.forms.advice import advice_in, without_options
from evalhub.importing.forms import FIELD_NAMES, UPLOAD_FIELDS
from scoring.formats.inputs import ReadOptions
from tests.fixtures.files import flat_set, uploaded, zipped
from tests.fixtures.uploading import previewed

ROOT = Path(__file__).parents[2]
FLAG = re.compile(r"(?<![\w-])--[a-z]")
# Only commands show what these say.
COMMANDS = re.compile(r"/cli/|/commands\.py|/tcb/|scoring/adaptation/folders|scoring/evaluation/(ranked_)?report")
# These flags are those of other programs, or are for whoever runs the server and so have no field.
PROGRAMS = re.compile(r"^--|pip install|--log_samples|--no-log-samples|-r/--references|--python |--comet-model in ")


def _texts(node):
    """The strings in the code, with X for what is filled in. Docstrings are no messages."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "X" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from _texts(child)


def _messages():
    for path in (each for package in ("scoring", "evalhub", "annotations") for each in (ROOT / package).rglob("*.py")):
        name, source = path.relative_to(ROOT).as_posix(), path.read_text()
        if FLAG.search(source) and not COMMANDS.search(name):
            yield from ((name, text) for text in _texts(ast.parse(source)) if not PROGRAMS.search(text))


def test_no_message_has_a_flag_that_the_site_cannot_put_as_a_field():
    on_both = UPLOAD_FIELDS.keys() & NewImportSerializer().fields.keys()
    messages = [(name, text) for name, text in _messages() if FLAG.search(text)]
    assert len(messages) > 10
    assert [each for each in messages if FLAG.search(without_options(each[1]))] == []
    assert [each for each in messages if {advice.option for advice in advice_in(each[1])} - on_both] == []


def test_the_page_and_rest_take_every_option_of_the_reader(task, signed_in, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    tab = previewed(signed_in("manager"), file=uploaded("sets.zip", zipped(flat_set())))
    drawn = {control["name"] for control in tab.page.select("#options [name]")}
    options = {field.name for field in fields(ReadOptions)} | {"set", "task", "replace_references"}
    # A site sets the rubric on a set's Judge page, where it can be tried.
    options.remove("rubric")
    # Naming a COMET model in a command vouches for it, which no user of a site may do.
    options.remove("comet_model")
    assert "comet_model" not in drawn | NewImportSerializer().fields.keys()
    assert {FIELD_NAMES.get(option, option) for option in options} <= drawn
    assert options <= NewImportSerializer().fields.keys()
