"""Keeps a set's texts tokenised and counted, with one job for its sources and references and one for each run."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from cachetools import LRUCache
from cachetools import cached as kept
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.functional import cached_property

from evalhub.benchmarks import tagging
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.loading import load_column
from evalhub.benchmarks.models import CountedText, EvalSet, Job, Run
from evalhub.jobs import queue
from evalhub.scores import preparing
from evalhub.scores.matrices import pack_arrays, unpack_arrays
from evalhub.scores.scored_texts import scored_outputs, scored_sample
from scoring.evaluation.unicode_forms import OneForm
from scoring.formats.tokenizer_names import choose_tokenizer
from scoring.text.corpus_stats import Corpus, Ngram
from scoring.text.matches import Matches, References
from scoring.text.profiles import OUTPUT, REFERENCE, SOURCE, NgramLists, Profile, Stream, frequent_ngrams
from scoring.text.streams import source_tokenizer

NGRAMS_KEPT = 200
LARGE_SET = 20_000
# Over all sets that are imported together.
MANY_OUTPUTS, MANY_RUNS = 20_000, 50


def slow_jobs(jobs: QuerySet[Job]) -> Q:
    """Those of `jobs` that nobody who wants scores should wait for. Counting takes longer than BLEU and chrF do."""
    slow = Q(action__in=["count", "tag", "align"], eval_set__size__gt=LARGE_SET)
    uncounted = jobs.filter(action="count", run__isnull=False, finished_at=None).exclude(slow)
    sizes = uncounted.values_list("eval_set__size", flat=True)
    return slow | Q(action__in=["count", "tag"]) if sum(sizes) > MANY_OUTPUTS or len(sizes) > MANY_RUNS else slow


def gold_streams(eval_set: EvalSet) -> list[Stream]:
    names, roles = {SOURCE: eval_set.source_names, REFERENCE: eval_set.reference_names}, _roles(eval_set)
    return [Stream(role, name) for role in names if role in roles for name in names[role]]


def counts_outputs(eval_set: EvalSet) -> bool:
    return OUTPUT in _roles(eval_set)


def _roles(eval_set: EvalSet) -> tuple[str, ...]:
    return eval_set.task.get_kind().text_roles


def job_key(eval_set: EvalSet, run: Run | None) -> str:
    """The key leaves out the set's revision, which also rises when gold other than text is edited."""
    gold = (eval_set.pk, eval_set.gold_digest, eval_set.size, [stream.key for stream in gold_streams(eval_set)])
    own = (run.pk, run.digest) if run else (eval_set.source_lang, eval_set.lang)
    return queue.make_key("count", gold, choose_tokenizer(eval_set.tokenize, eval_set.lang), own)


def job_keys(eval_set: EvalSet, runs: Iterable[Run]) -> dict[str, Run | None]:
    """The key of each counting job that `runs` need. `None` stands for the sources and references."""
    parts = [*([None] if gold_streams(eval_set) else []), *(runs if counts_outputs(eval_set) else [])]
    return {job_key(eval_set, part): part for part in parts}


@transaction.atomic
def start_counting(*, eval_set: EvalSet, runs: Iterable[Run]) -> list[Job]:
    """Queue what is missing or out of date."""
    stored = set(eval_set.counted_texts.values_list("basis", flat=True))
    wanted = [
        Job(
            action="count",
            title=f"Counting the tokens of {run.system.name if run else eval_set.name}",
            key=key,
            task=eval_set.task,
            eval_set=eval_set,
            run=run,
        )
        for key, run in job_keys(eval_set, runs).items()
        if key not in stored
    ]
    return queue.enqueue_all(wanted)


@dataclass(frozen=True)
class _Gold:
    eval_set: EvalSet

    @cached_property
    def tokenizer(self) -> str:
        return choose_tokenizer(self.eval_set.tokenize, self.eval_set.lang)

    @cached_property
    def forms(self) -> OneForm:
        return scored_sample(self.eval_set)

    def tokenize(self, stream: Stream) -> tuple[Corpus, str]:
        texts = load_column(self.eval_set, stream)
        if stream.role == SOURCE:
            tokenizer = source_tokenizer(texts, self.tokenizer)
            return Corpus.of(texts, tokenizer), tokenizer
        place = self.eval_set.reference_names.index(stream.name)
        return Corpus.of((text and self.forms.reference(text, place) for text in texts), self.tokenizer), self.tokenizer

    @cached_property
    def references(self) -> References | None:
        streams = [stream for stream in gold_streams(self.eval_set) if stream.role == REFERENCE]
        return References([self.tokenize(stream)[0] for stream in streams]) if streams else None


@kept(LRUCache(maxsize=1), key=lambda eval_set: (eval_set.created_at, eval_set.revision, job_key(eval_set, None)))
def _gold(eval_set: EvalSet) -> _Gold:
    """A worker keeps the last set, so that its references are indexed once for all systems."""
    return _Gold(eval_set)


def _columns(corpus: Corpus, tokenizer: str) -> dict[str, Any]:
    ngrams = frequent_ngrams(corpus, NGRAMS_KEPT)
    # Spaces can separate the tokens, since no token holds one.
    vocabulary = np.frombuffer(" ".join(corpus.vocabulary).encode(), np.uint8)
    return {
        "tokenizer": tokenizer,
        "profile": Profile.of(corpus).to_json(),
        "ngrams": {order: [_as_json(ngram) for ngram in own] for order, own in ngrams.items()},
        "tokens": pack_arrays({**vars(corpus), "vocabulary": vocabulary}),
    }


def _as_json(ngram: Ngram) -> dict[str, Any]:
    return {"text": ngram.text, "count": ngram.count, "examples": ngram.examples}


def _count_outputs(gold: _Gold, run: Run) -> dict[str, Any]:
    outputs = scored_outputs(gold.forms, run)
    texts, eval_set = [output.text if output else None for output in outputs], gold.eval_set
    # Without references, only the outputs show whether the script has spaces.
    is_settled = eval_set.reference_names or eval_set.lang or eval_set.tokenize
    tokenizer = gold.tokenizer if is_settled else source_tokenizer(texts, gold.tokenizer)
    corpus = Corpus.of(texts, tokenizer)
    matches = gold.references and pack_arrays(vars(gold.references.match(corpus)))
    return {**_columns(corpus, tokenizer), "matches": matches}


def _count(lease: queue.Lease) -> None:
    eval_set, run, key = EvalSet.objects.select_related("task").get(jobs=lease.job), lease.job.run, lease.job.key
    if job_key(eval_set, run) != key:
        return  # Gold or tokeniser have changed, and that change queued its own job.
    gold = _gold(eval_set)
    if run:
        rows = [_count_outputs(gold, run)]
    else:
        rows = [{"stream": stream.key, **_columns(*gold.tokenize(stream))} for stream in gold_streams(eval_set)]
    with lease.finishing():
        if job_key(EvalSet.objects.select_for_update().get(pk=eval_set.pk), run) != key:
            return
        eval_set.counted_texts.filter(run=run).delete()
        CountedText.objects.bulk_create(CountedText(eval_set=eval_set, run=run, basis=key, **row) for row in rows)
        if not run:
            queue.enqueue(
                action="tag",
                title=f"Tagging {eval_set.name}",
                key=tagging_key(eval_set),
                task=eval_set.task,
                eval_set=eval_set,
            )


def tagging_key(eval_set: EvalSet) -> str:
    return queue.make_key("tag", job_key(eval_set, None))


def _tag(lease: queue.Lease) -> None:
    """Tagging is a job of its own, since identifying languages takes far longer than counting."""
    from scoring.text.machine_tags import machine_tags

    eval_set = EvalSet.objects.get(jobs=lease.job)
    if tagging_key(eval_set) != lease.job.key:
        return
    stream = gold_streams(eval_set)[0]
    corpus = load_corpus(eval_set.counted_texts.get(stream=stream.key))
    languages = (eval_set.source_lang, eval_set.lang)
    found = machine_tags(
        load_column(eval_set, stream), corpus, languages, lambda share: setattr(lease, "progress", share)
    )
    with lease.finishing():
        if tagging_key(EvalSet.objects.select_for_update().get(pk=eval_set.pk)) == lease.job.key:
            tagging.replace_machine_tags(eval_set=eval_set, positions=found)
            lease.sequel = preparing.start_preparing(eval_set)


def _is_obsolete(job: Job) -> bool:
    return not job.eval_set or job.key not in (job_key(job.eval_set, job.run), tagging_key(job.eval_set))


def _read(text: CountedText, column: str) -> Any:
    return CountedText.objects.filter(pk=text.pk).values_list(column, flat=True).get()


def load_corpus(text: CountedText, tokens: Callable[[int], Any] | None = None) -> Corpus:
    """A caller that goes through many texts can read their `tokens` ahead."""

    def read() -> Corpus:
        arrays = unpack_arrays(bytes(tokens(text.pk) if tokens else _read(text, "tokens")))
        vocabulary = arrays.pop("vocabulary").tobytes().decode()
        return Corpus(vocabulary.split(" ") if vocabulary else [], **arrays)

    return cached(("corpus", text.stamp), read)


def load_matches(text: CountedText) -> Matches:
    return cached(("matches", text.stamp), lambda: Matches(**unpack_arrays(bytes(_read(text, "matches")))))


def load_ngrams(text: CountedText) -> NgramLists:
    stored: Mapping[str, list[dict[str, Any]]] = _read(text, "ngrams")
    return {int(order): [Ngram(**ngram) for ngram in stored[order]] for order in sorted(stored)}


JOB_HANDLERS = [queue.JobHandler("count", _count, _is_obsolete), queue.JobHandler("tag", _tag, _is_obsolete)]
