"""What the tests of asking share."""

from dataclasses import replace

from scoring.baselines import Cache
from scoring.judge.asking import Asker
from scoring.judge.endpoint import configured_endpoint
from scoring.judge.questions import Question
from tests.fixtures.judge import material

SCHEMA = {"type": "object", "properties": {"score": {"type": "number"}, "reason": {"type": "string"}}}


class Memory(Cache):
    def __init__(self):
        self.answers = {}

    def get_many(self, keys):
        return {key: self.answers[key] for key in keys if key in self.answers}

    def set_many(self, answers):
        self.answers.update(answers)


def question(output="0", **fields):
    return Question("Score it.", {"output": output}, SCHEMA, **fields)


def numbered(count):
    return [question(str(number)) for number in range(count)]


def number_of(request):
    return int(material(request)["output"])


def its_number(request):
    return {"score": number_of(request)}


def scores(replies):
    return [reply.content and reply.content["score"] for reply in replies]


def asker(cache=None, **settings):
    return Asker(replace(configured_endpoint(), **settings), cache or Memory())
