"""Short ways to make sets and read scores through the `oie` kind."""

import json

from scoring import registry
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.metric import Gold

STRATEGIES = ("exact", "containment", "relaxed")


def kind():
    return registry.get_kind("oie")


def file(content, name="file.txt"):
    if isinstance(content, InputFile):
        return content
    if isinstance(content, list):
        content = "".join(json.dumps(row) + "\n" for row in content)
    return InputFile.from_bytes(name, content.encode() if isinstance(content, str) else content)


def read_set(*gold, systems=(), sources=(), **options):
    groups = [[file(each) for each in group] for group in (gold, systems, sources)]
    named = [{f"{number}{each.name}": each for number, each in enumerate(group)} for group in groups]
    return kind().files.read_set(SetFiles("set", *named, {}), ReadOptions(**options))


def read_outputs(content, examples, **options):
    return kind().files.read_outputs("system", file(content), examples, ReadOptions(**options))


def statistics(metric, examples, outputs):
    return registry.create_metric(metric).evaluate(Gold(examples), outputs)


def scores(metric, examples, outputs):
    """By the measures' short names: f1, p, r and so on."""
    result = statistics(metric, examples, outputs)
    return {
        each.name.removeprefix(f"{metric}_"): each.score(result) for each in registry.create_metric(metric).measures
    }


def texts(relations):
    """Each tuple as (predicate, *arguments)."""
    return [(each.predicate.text, *(argument.text for argument in each.arguments)) for each in relations]
