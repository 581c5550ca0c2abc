"""The work that an export holds: labels, and assignments, which also say which outputs have no errors."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from annotations.exchange.imports.assignments import ADJUDICATOR_SUFFIX
from annotations.labels.queries import visible_labels
from annotations.model_raters.exporting import marked_ratings, ratings_of_people
from annotations.models import AnnotationSession, Assignment, ErrorLabel
from annotations.models.labels import LabelQuerySet
from annotations.rating.protocols.registry import gold_making_protocols, protocol_of
from annotations.sessions.access import UNSCORED, withheld_from
from annotations.sessions.rater_names import rater_names
from annotations.sessions.results.counting import by_models, counted
from annotations.sessions.results.judgements import load_judgements, run_names
from annotations.sessions.results.measures import FROM_APPRAISE
from annotations.taxonomies.tree import TaxonomyTree
from annotations.taxonomies.weights import TaxonomyWeights
from evalhub.accounts.models import User
from evalhub.accounts.roles import Right, Rights
from evalhub.benchmarks.loading import load_examples, load_tags
from evalhub.benchmarks.models import EvalSet, Prediction
from scoring.data import DEFAULT_KIND
from scoring.errors import InputError
from scoring.execution.chunks import chunked
from scoring.human.formats.mqm_writer import would_alter
from scoring.human.formats.records import Record
from scoring.human.formats.sessions import SessionDescription
from scoring.human.formats.set_description import SetDescription
from scoring.human.ratings import ADJUDICATION, ErrorSpan, Item, Rating
from scoring.human.weights import CLASS_WEIGHTS, MQM_WEIGHTS, SEVERITY_WEIGHT, Weights, fold

Purpose = Assignment.Purpose
PEOPLE, MODELS = "people", "models"
_EXAMPLES_AT_ONCE = 100


@dataclass(frozen=True)
class FinishedWork:
    eval_set: EvalSet
    assignments: QuerySet[Assignment]
    # It is set if all the assignments are of one session.
    session: AnnotationSession | None = None
    # It leaves out what a file needs to be imported again, for someone who may not see the references.
    labels_only: bool = False

    @classmethod
    def of_session(cls, session: AnnotationSession) -> "FinishedWork":
        return cls(session.eval_set, _exported(session.assignments.all()), session)

    @classmethod
    def of_set(cls, eval_set: EvalSet, user: User | None = None, rights: Rights | None = None) -> "FinishedWork":
        """What `visible_labels` lets `user` see. Without a user, as on the command line, nothing is hidden."""
        teams = eval_set.sessions.filter(standing=False).exclude(protocol__in=gold_making_protocols())
        labels = ErrorLabel.objects.live().filter(prediction__run__system__archived=False)
        if user and rights:
            teams = teams.exclude(pk__in=withheld_from(user)) if Right.MANAGE in rights else teams.none()
            labels = visible_labels(user, eval_set, rights)
        standing = labels.filter(assignment__session__eval_set=eval_set, assignment__session__standing=True)
        finished = _exported(Assignment.objects.filter(session__in=teams))
        return cls(eval_set, finished | Assignment.objects.filter(pk__in=standing.values("assignment")))

    def by(self, raters: str) -> "FinishedWork":
        """Only the work of `people` or of `models`. Empty keeps both."""
        if raters not in ("", PEOPLE, MODELS):
            raise InputError(f"Ratings are by {PEOPLE} or by {MODELS}, not by {raters!r}.")
        keep = self.assignments.filter if raters == MODELS else self.assignments.exclude
        return replace(self, assignments=keep(purpose=Purpose.MODEL)) if raters else self

    @property
    def labels(self) -> LabelQuerySet:
        return ErrorLabel.objects.live().filter(assignment__in=self.assignments.exclude(purpose=Purpose.CHECK))

    def count_altered(self) -> int:
        """How many of the outputs have a text, or a source, that MQM TSV cannot hold as it is."""
        examples = self.eval_set.examples.filter(position__in=self.assignments.values("position"))
        sources = {
            at for at, own in examples.values_list("position", "sources").iterator() if any(map(would_alter, own[:1]))
        }
        outputs = Prediction.objects.filter(pk__in=self.assignments.values("outputs__prediction"))
        return sum(
            at in sources or would_alter(text) for at, text in outputs.values_list("position", "text").iterator()
        )

    def records(self) -> Iterator[Record]:
        """By example, system and rater."""
        sessions = list(self.eval_set.sessions.filter(pk__in=self.assignments.values("session")).order_by("pk"))
        weights = {session: TaxonomyWeights(TaxonomyTree(session.taxonomy)) for session in sessions}
        described = {session: _describe_session(session, weights[session]) for session in sessions}
        about, tags = _describe_set(self.eval_set), load_tags(self.eval_set)
        runs = self.eval_set.runs.filter(pk__in=self.assignments.values("outputs__prediction__run"))
        systems = run_names(runs.select_related("system").defer("report"))
        # Raters go on while the file is written, and may finish the first output of a further system.
        known = self.assignments.exclude(outputs__prediction__run__in=self.eval_set.runs.exclude(pk__in=systems))
        positions = sorted(self.assignments.values_list("position", flat=True).distinct())
        for some in chunked(positions, _EXAMPLES_AT_ONCE):
            tagged = tags.names_at(some)
            examples = {
                at: replace(one, tags=tuple(tagged[at])) for at, one in load_examples(self.eval_set, some).items()
            }
            outputs = Prediction.objects.filter(run__in=systems, position__in=some).values_list(
                "run", "position", "text"
            )
            texts = {Item(systems[run], position): text for run, position, text in outputs}
            ratings = [
                described[session].mark(rating, among_others=len(sessions) > 1)
                for session in sessions
                for rating in _ratings(
                    session, known.filter(session=session, position__in=some), weights[session], systems
                )
            ]
            for rating in sorted(ratings, key=lambda each: (each.item.example, each.item.system, each.rater)):
                yield Record(rating, examples[rating.item.example], texts[rating.item], about)


def _exported(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    return counted(assignments) | by_models(assignments)


def _describe_set(eval_set: EvalSet) -> SetDescription:
    """Ratings are imported as a set of texts, to which the metrics of other kinds do not apply."""
    is_text = eval_set.task.kind == DEFAULT_KIND
    return SetDescription(
        source_lang=eval_set.source_lang,
        lang=eval_set.lang,
        tokenize=eval_set.tokenize,
        metrics=tuple(eval_set.metrics) if is_text else (),
        options=eval_set.options if is_text else {},
        source_name=next(iter(eval_set.source_names), ""),
        reference_names=tuple(eval_set.reference_names),
        examples=eval_set.size,
    )


def _describe_session(session: AnnotationSession, weights: Weights) -> SessionDescription:
    options = {each.name: each.of(session) for each in protocol_of(session).options if each.of(session) != each.default}
    return SessionDescription(
        session.pk,
        session.name,
        standing=session.standing or UNSCORED in session.options,
        options=options | ({FROM_APPRAISE: True} if FROM_APPRAISE in session.options else {}),
        major=None if weights.major == MQM_WEIGHTS.major else weights.major,
        protocol=session.protocol,
    )


def _ratings(
    session: AnnotationSession, assignments: QuerySet[Assignment], weights: TaxonomyWeights, systems: Mapping[int, str]
) -> Iterator[Rating]:
    protocol = protocol_of(session)
    found = load_judgements(assignments.exclude(purpose=Purpose.CHECK), weights.tree, systems)
    checks = _checks(assignments, systems)
    for rating in ratings_of_people(found[Purpose.RATING], assignments, protocol):
        own = tuple(checks.pop((rating.item, rating.rater), ()))
        yield replace(rating, spans=_weighed(rating.spans, weights), checks=own)
    for rating in ratings_of_people(found[Purpose.ADJUDICATION], assignments, protocol):
        named = replace(rating, rater=rating.rater + ADJUDICATOR_SUFFIX, details={**rating.details, ADJUDICATION: True})
        yield replace(named, spans=_weighed(rating.spans, weights))
    for rating in marked_ratings(found[Purpose.MODEL], assignments, protocol):
        yield replace(rating, spans=_weighed(rating.spans, weights))
    for (item, rater), passed in checks.items():
        yield Rating(item, rater, checks=tuple(passed), check_only=True)


def _checks(assignments: QuerySet[Assignment], systems: Mapping[int, str]) -> dict[tuple[Item, str], list[bool]]:
    judged = assignments.filter(purpose=Purpose.CHECK, outputs__order=0).order_by("pk")
    rows = list(judged.values_list("rater", "outputs__prediction__run", "position", "private"))
    names = rater_names(row[0] for row in rows)
    found = defaultdict(list)
    for rater, run, position, private in rows:
        if "passed" in private:
            found[Item(systems[run], position), names[rater]].append(private["passed"])
    return found


def _weighed(spans: Sequence[ErrorSpan], weights: TaxonomyWeights) -> tuple[ErrorSpan, ...]:
    """A span states its weight where that differs from standard MQM, so that an import scores it the same."""

    names = {slug: fold(each.name) for slug, each in weights.tree.severities.items()}

    def weighed(span: ErrorSpan) -> ErrorSpan:
        # A slug that reads like the name of another severity would be taken for that one.
        is_taken = fold(span.severity) in names.values()
        severity = names[span.severity] if is_taken else span.severity
        own = {
            path: weight
            for path in ("", *span.classes)
            if (weight := weights.of_class(path, span.severity)) != MQM_WEIGHTS.of_class(path, severity)
        }
        stated = {SEVERITY_WEIGHT: own.pop("", None), CLASS_WEIGHTS: own or None}
        stated = {name: value for name, value in stated.items() if value is not None}
        return replace(span, severity=severity, details={**span.details, **stated})

    return tuple(map(weighed, spans))
