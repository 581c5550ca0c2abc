"""A session's items as a model gets them. Nothing in a question tells whose output it is."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from django.utils.functional import cached_property

from annotations.models import AnnotationSession, Assignment
from annotations.rating.items import NEIGHBOURS
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions import documents
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import Prediction
from scoring.data import Example
from scoring.execution.chunks import chunked
from scoring.judge.material import context
from scoring.judge.questions import Question, Reply
from scoring.judge.session_prompts import Briefing, ClassChoice, Neighbour, SeverityChoice, item_questions
from scoring.judge.session_verdicts import ItemVerdict, read_item

# On each side of a segment. Sending a whole document with each of its segments would cost the square of its length.
CONTEXT_CHARACTERS = 2000


@dataclass(frozen=True)
class ModelItem:
    position: int
    source: str
    # The texts by the rising ids of their predictions, which is the order of the first question.
    outputs: Mapping[int, str]
    questions: Sequence[Question]

    @property
    def key(self) -> str:
        return Assignment.item_of(self.outputs)


class Questionnaire:
    def __init__(self, session: AnnotationSession, runs: Collection[int], *, references: bool) -> None:
        self.session, self.tree = session, TaxonomyTree(session.taxonomy)
        self._runs, self._references = runs, references
        self._protocol = protocol_of(session)

    @cached_property
    def briefing(self) -> Briefing:
        protocol, tree = self._protocol, self.tree
        classes = [ClassChoice(slug, tree.path(slug), each.description) for slug, each in tree.offered.items()]
        severities = [SeverityChoice(slug, each.name, each.weight) for slug, each in tree.severities.items()]
        offered = severities[: protocol.severities] if protocol.takes_spans(self.session) else []
        return Briefing(
            compares=protocol.outputs_per_item > 1,
            scores="score" in protocol.fields,
            classes=tuple(classes) if protocol.takes_classes else (),
            offered=tuple(offered),
            others=tuple(severities[len(offered) :]),
            guidelines=self.session.guidelines,
        )

    def items_at(self, positions: Sequence[int], *, but: Collection[str] = ()) -> Iterator[ModelItem]:
        """`but` has the keys of those to leave out."""
        session = self.session
        held = documents.holding(session, positions).values() if session.whole_documents else ()
        asked = set(positions)
        sides = {
            at: (document[max(0, place - NEIGHBOURS) : place][::-1], document[place + 1 : place + 1 + NEIGHBOURS])
            for document in held
            for place, at in enumerate(document)
            if at in asked
        }
        examples: dict[int, Example] = {}
        outputs: dict[int, dict[int, tuple[int, str]]] = {}
        for some in chunked(sorted(asked.union(*(side for both in sides.values() for side in both)))):
            examples |= load_examples(session.eval_set, some)
            stored = Prediction.objects.filter(run__in=self._runs, position__in=some).order_by("pk")
            for at, run, pk, text in stored.values_list("position", "run", "pk", "text"):
                outputs.setdefault(at, {})[run] = pk, text
        for at in positions:
            shown = context(examples[at], references=self._references, lang=session.eval_set.lang)
            for runs in combinations(outputs.get(at, ()), self._protocol.outputs_per_item):
                texts = dict(outputs[at][run] for run in runs)
                if Assignment.item_of(texts) not in but:
                    before, after = (_neighbours(side, runs, examples, outputs) for side in sides.get(at, ((), ())))
                    questions = item_questions(self.briefing, shown, list(texts.values()), before[::-1], after)
                    checked = [replace(each, is_usable=self._is_usable) for each in questions]
                    yield ModelItem(at, _source(examples[at]), texts, checked)

    def _is_usable(self, content: Mapping[str, Any]) -> bool:
        return not read_item(self.briefing, [Reply(content)] * self._protocol.outputs_per_item, "", "").failure

    def read(self, item: ModelItem, replies: Sequence[Reply]) -> ItemVerdict:
        return read_item(self.briefing, replies, item.source, next(iter(item.outputs.values())))


def _neighbours(
    nearest_first: Sequence[int],
    runs: Sequence[int],
    examples: Mapping[int, Example],
    outputs: Mapping[int, Mapping[int, tuple[int, str]]],
) -> list[Neighbour]:
    found, room = [], CONTEXT_CHARACTERS
    for at in nearest_first:
        source, texts = _source(examples[at]), [outputs.get(at, {}).get(run, (0, ""))[1] for run in runs]
        if (room := room - len(source) - sum(map(len, texts))) < 0:
            break
        found.append(Neighbour(source, texts))
    return found


def _source(example: Example) -> str:
    return next(iter(example.sources), "")
