"""Rubrics by name, by text and from files, the default for a set, and what a question shows the judge."""

import json

import pytest

from scoring import InputError, registry
from scoring.data import CHOICES, Example, Output
from scoring.formats.messages import Message, as_source
from scoring.judge.material import material
from scoring.judge.rubric_files import named_rubric, rubric_from_python
from scoring.judge.rubrics import BUILT_IN, get_rubric
from scoring.media import Medium
from scoring.metric import Gold

OWN = "Give full marks to a polite reply.\nGive none to a rude one."
ENGLISH = "The ferry leaves the harbour every morning at seven, unless the wind is too strong."
GERMAN = "Die Fähre verlässt den Hafen jeden Morgen um sieben, wenn der Wind nicht zu stark ist."


def question(example, **options):
    (only,) = registry.create_metric("judge", **options).questions(Gold([example]), {"ours": [Output("Ja.")]})
    return only


@pytest.mark.parametrize("given", ["translaton", "rubric.txt", "my rubrics/tone.md", "../tone", " "])
def test_a_mistyped_name_or_a_path_is_no_rubric(given):
    with pytest.raises(InputError, match="There is no rubric named"):
        registry.create_metric("judge", rubric=given)


def test_the_option_never_reads_a_file(tmp_path):
    (tmp_path / "tone").write_text(OWN)
    with pytest.raises(InputError, match="There is no rubric named"):
        registry.create_metric("judge", rubric=str(tmp_path / "tone"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rubric_is_the_same_however_its_file_was_saved(tmp_path, encoding):
    (tmp_path / "my tone").write_text(f"{OWN}\n\n", encoding=encoding, newline="\r\n")
    assert get_rubric(named_rubric(tmp_path / "my tone", "utf-16")) == get_rubric(OWN)
    assert get_rubric(rubric_from_python(str(tmp_path / "my tone"), "utf-16")).text == OWN


@pytest.mark.parametrize("text", ["Politeness", "礼貌的回答给满分。"])
def test_a_file_may_hold_a_rubric_without_spaces(tmp_path, text):
    (tmp_path / "tone.txt").write_text(text)
    assert get_rubric(named_rubric(tmp_path / "tone.txt")).text == text


@pytest.mark.parametrize(("content", "cause"), [(None, "is neither"), (" \n", "is empty"), ("a " * 10_001, "limit")])
def test_a_file_that_holds_no_rubric_is_refused_by_its_name(tmp_path, content, cause):
    if content:
        (tmp_path / "tone.txt").write_text(content)
    with pytest.raises(InputError, match=rf"tone\.txt: .*{cause}"):
        named_rubric(tmp_path / "tone.txt")


def test_python_takes_a_long_text_as_it_is():
    assert rubric_from_python(OWN * 100) == OWN * 100


@pytest.mark.parametrize(
    ("example", "lang", "expected"),
    [
        (Example((ENGLISH,), (GERMAN,)), "", "translation"),
        (Example((ENGLISH,)), "de-AT", "translation"),
        (Example((ENGLISH,)), "eng", "general"),
        (Example((ENGLISH,)), "", "general"),
        (Example((ENGLISH,), (ENGLISH,)), "", "general"),
        (Example((ENGLISH * 9,), (GERMAN,)), "", "general"),
        (Example((), (GERMAN,)), "de", "general"),
        (Example((ENGLISH,), ("Yes",), facts={CHOICES: ["Yes", "No"]}), "", "answer"),
    ],
)
def test_the_default_names_a_task_only_where_that_is_plain(example, lang, expected):
    assert registry.create_metric("judge", lang=lang).for_set(Gold([example])).rubric == expected


@pytest.mark.parametrize("rubric", [*BUILT_IN, OWN])
def test_each_rubric_works_with_and_without_references(rubric):
    example = Example(("Is it?",), ("It is.", " ", "Yes."))
    shown, hidden = question(example, rubric=rubric, lang="de"), question(example, rubric=rubric, references=False)

    assert shown.material == {
        "source": "Is it?",
        "references": ["It is.", "Yes."],
        "output_language": "de",
        "output": "Ja.",
    }
    assert hidden == question(Example(("Is it?",), ("",)), rubric=rubric)
    assert hidden.material == {"source": "Is it?", "output": "Ja."}
    assert '"references"' in shown.instructions and '"references"' not in hidden.instructions
    assert get_rubric(rubric).text in shown.instructions and "Is it?" not in shown.instructions


def test_conversations_choices_and_further_sources_are_shown_as_such():
    text, facts = as_source([Message("system", "Be brief."), Message("user", "Rain?")])
    assert material(Example((text, "It rains."), facts={**facts, CHOICES: ["Yes", "No"], "id": 7}), "") == {
        "conversation": [{"role": "system", "text": "Be brief."}, {"role": "user", "text": "Rain?"}],
        "source": "It rains.",
        "choices": ["Yes", "No"],
        "output": "",
    }
    assert material(Example(("One.", "", "Eins.")), "Un.") == {"sources": ["One.", "Eins."], "output": "Un."}


def test_media_are_not_sent_and_a_warning_says_so():
    captioned, bare = (Example(references=own, media=(Medium("ferry.jpg"),)) for own in (("A ferry.",), ()))
    judge = registry.create_metric("judge")

    assert question(captioned).material == {"references": ["A ferry."], "output": "Ja."}
    (unseen,) = judge.warnings(Gold([captioned]))
    assert "images" in unseen and "not their accuracy" in judge.warnings(Gold([bare]))[1]
    assert judge.warnings(Gold([Example(("Is it?",))])) == []


def test_the_schema_suits_strict_mode_and_the_instructions_repeat_it():
    asked = question(Example(("Is it?",)), rubric="translation")
    for shape in (asked.schema, asked.schema["properties"]["errors"]["items"]):
        assert shape["required"] == list(shape["properties"]) and shape["additionalProperties"] is False
        assert all(json.dumps(key) in asked.instructions for key in shape["properties"])
