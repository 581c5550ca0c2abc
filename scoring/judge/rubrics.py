"""What a judge is told to look for: a built-in rubric, or the user's own text."""

import hashlib
import re
from dataclasses import dataclass

from scoring.errors import InputError

MAX_CHARACTERS = 20_000
OWN = "own"
# One word, or what ends as a file's name does. Taken as a rubric, a slip of the finger would be paid for.
_NAME_OR_PATH = re.compile(r"[!-~]+|.*\.(txt|md|rubric)", re.IGNORECASE)


@dataclass(frozen=True)
class Rubric:
    name: str
    label: str
    text: str
    # The classes of error to choose from, as paths. Without any, the judge names its own.
    classes: tuple[str, ...] = ()

    @property
    def signature(self) -> str:
        if self.name != OWN:
            return self.name
        return f"{OWN}-{hashlib.sha256(self.text.encode()).hexdigest()[:12]}"


_TRANSLATION = """\
The output is meant to be a translation. Judge first whether it has the meaning of the original, with nothing changed, \
left out or added. Then judge whether it is correct and natural in its own language, with fitting terms and register. \
Text that is left untranslated or is in the wrong language is an error, and so is a remark about the translation.

100: The meaning is complete, and a native reader would change nothing.
75: The meaning is complete, with small faults of grammar, wording or style.
50: Much of the meaning is there, but an error would mislead the reader.
25: Only fragments of the meaning are there.
0: It is empty, unrelated or no translation."""

_ANSWER = """\
The output is meant to answer a question or to follow an instruction. Judge first whether it is correct, and then \
whether it does all that was asked and keeps to any constraints. A short answer that is right is as good as a long \
one. Give no credit for length, confidence or politeness, nor for listing several answers without choosing one.

100: It is correct and does all that was asked.
75: It is correct in the main, with a small slip or gap.
50: It is partly correct, or does about half of what was asked.
25: It is mostly wrong, though something in it is of use.
0: It is wrong, empty or beside the point."""

_SUMMARY = """\
The output is meant to be a summary. Judge first whether the original supports all that it states. Then judge whether \
it has the main points, leaves out the minor ones, and reads as a coherent text. Give no credit for length, nor for \
copying the original.

100: It is faithful, has all main points, and is brief and clear.
75: It is faithful, but lacks a point or is wordy or disjointed.
50: It lacks several main points, or makes a claim without support.
25: It misrepresents the original, or has few of its points.
0: It is empty, unrelated or no summary."""

_GENERAL = """\
Work out from the material what the output was meant to do, such as to translate, answer, summarise or transcribe. \
Judge first whether it does that correctly and completely, and then whether it is well written. Give no credit for \
length or confidence.

100: It does the task, and nothing needs to change.
75: It does the task, with small faults.
50: It does part of the task, or has an error that would mislead the reader.
25: It mostly fails, though something in it is of use.
0: It is wrong, empty or unrelated."""

# They are classes of the built-in MQM taxonomy, so that a rater can take a judge's error over as it is.
_MQM_CLASSES = (
    "Accuracy/Mistranslation",
    "Accuracy/Omission",
    "Accuracy/Addition",
    "Accuracy/Source language fragment",
    "Fluency/Grammar",
    "Fluency/Spelling",
    "Fluency/Punctuation",
    "Fluency/Register",
    "Terminology",
    "Style",
    "Locale convention",
    "Other",
)
_CLASSES = ("Accuracy", "Accuracy/Omission", "Accuracy/Addition", "Fluency", "Style", "Other")

TRANSLATION = Rubric("translation", "Translation", _TRANSLATION, _MQM_CLASSES)
ANSWER = Rubric("answer", "Answer", _ANSWER, _CLASSES)
SUMMARY = Rubric("summary", "Summary", _SUMMARY, _CLASSES)
GENERAL = Rubric("general", "Any task", _GENERAL, _CLASSES)
BUILT_IN = {rubric.name: rubric for rubric in (TRANSLATION, ANSWER, SUMMARY, GENERAL)}


def get_rubric(given: str) -> Rubric:
    """By a built-in's name, or from its text. It reads no file, since `given` may come from a site's user."""
    text = given.replace("\r\n", "\n").strip()
    for rubric in BUILT_IN.values():
        if text.lower() == rubric.name or text == rubric.text:
            return rubric
    if not text or looks_like_name(given):
        raise InputError(
            f"There is no rubric named {text[:80]!r}. Choose from: {', '.join(BUILT_IN)}. "
            "Or give your own rubric's text, in whole sentences."
        )
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The rubric has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    return Rubric(OWN, "Your own", text.encode(errors="replace").decode())


def looks_like_name(given: str) -> bool:
    """Whether it names a rubric or a file. What has a line break is always a rubric's text."""
    return bool(_NAME_OR_PATH.fullmatch(given.strip(" ")))
