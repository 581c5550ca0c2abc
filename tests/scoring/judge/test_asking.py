from scoring.judge.asking import Asker
from scoring.judge.endpoint import configured_endpoint
from scoring.judge.questions import Question
from tests.fixtures.judge import material


def test_a_repeated_question_is_sent_once_and_replies_keep_their_order(judge):
    judge.answer = lambda request: {"score": len(material(request)["output"])}
    questions = [Question("Score it.", {"output": text}, {"type": "object"}) for text in ("a", "bbb", "a")]

    replies = Asker(configured_endpoint()).ask(questions)

    assert [reply.content["score"] for reply in replies] == [1, 3, 1]
    assert len(judge.requests) == 2
