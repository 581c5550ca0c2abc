"""A set's counted texts, as far as the workers have got. Their tokens are loaded only when asked for."""

from collections.abc import Callable, Hashable, Mapping

from django.utils.functional import cached_property

from evalhub.analysis.awaited_work import AwaitedWork
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import CountedText, EvalSet, Job, Run
from evalhub.benchmarks.read_ahead import ReadAhead
from evalhub.scores import token_counts
from scoring.errors import InputError
from scoring.text.corpus_stats import Corpus
from scoring.text.matches import Matches, References
from scoring.text.profiles import OUTPUT, REFERENCE, Stream


class Texts(AwaitedWork):
    """The sources, the references and the outputs of `runs`, of those that the set's kind has as running text."""

    def __init__(self, eval_set: EvalSet, runs: Mapping[str, Run]) -> None:
        self.eval_set = eval_set
        self._runs = runs if token_counts.counts_outputs(eval_set) else {}
        self._keys = token_counts.job_keys(eval_set, self._runs.values())
        self.gold = token_counts.gold_streams(eval_set)
        places: dict[Stream, tuple[int | None, str]] = {stream: (None, stream.key) for stream in self.gold}
        places |= {Stream(OUTPUT, system): (run.pk, "") for system, run in self._runs.items()}
        stored = {(text.run_id, text.stream): text for text in eval_set.counted_texts.filter(basis__in=self._keys)}
        self.streams = list(places)
        self.counted = {stream: stored[place] for stream, place in places.items() if place in stored}

    @cached_property
    def _awaited(self) -> list[Job]:
        """Imports queue only the newest runs, so an earlier version is queued here, when it is first looked at."""
        missing = self._keys.keys() - {text.basis for text in self.counted.values()}
        jobs = Job.objects.filter(key__in=[*missing, token_counts.tagging_key(self.eval_set)]).order_by("pk")
        latest = {job.key: job for job in jobs}
        awaited = {key: job for key, job in latest.items() if job.state != Job.State.DONE}
        if unqueued := missing - awaited.keys():
            runs = [run for key in unqueued if (run := self._keys[key])]
            awaited |= {job.key: job for job in token_counts.start_counting(eval_set=self.eval_set, runs=runs)}
        return list(awaited.values())

    @property
    def done(self) -> int:
        return len(self.counted)

    @property
    def pending(self) -> int:
        # A job may have ended since the texts were read.
        return len(self._awaited) - len(self.failures) or int(not self.failures and self.incomplete)

    @property
    def incomplete(self) -> bool:
        return len(self.counted) < len(self.streams)

    @property
    def stamp(self) -> Hashable:
        return tuple((stream, text.stamp) for stream, text in self.counted.items())

    def stream(self, key: str = "") -> Stream:
        """Without a key, the first."""
        stream = Stream.parse(key) if key else next(iter(self.streams), None)
        if stream is None or stream not in self.streams:
            known = ", ".join(each.key for each in self.streams) or "none"
            raise InputError(f"This set has no text named {key!r}. It has: {known}.")
        return stream

    def _text(self, stream: Stream) -> CountedText:
        if stream not in self.counted:
            reason = self.failures[0].reason if self.failures else "Try again in a moment."
            raise InputError(f"The tokens of “{stream.label}” are not counted yet. {reason}")
        return self.counted[stream]

    def corpus(self, stream: Stream) -> Corpus:
        return token_counts.load_corpus(self._text(stream))

    def corpus_reader(self) -> Callable[[Stream], Corpus]:
        """`corpus` for a caller that goes through all the texts in their order."""
        pks = (text.pk for text in self.counted.values())
        # A text's tokens take several times the room of a metric's matrix.
        tokens = ReadAhead(CountedText.objects.all(), "tokens", pks, examples=5 * self.eval_set.size)
        return lambda stream: token_counts.load_corpus(self._text(stream), tokens)

    @property
    def _reference_streams(self) -> list[Stream]:
        return [stream for stream in self.gold if stream.role == REFERENCE]

    @property
    def has_matches(self) -> bool:
        """Whether the outputs are text that can be held against references."""
        return bool(self._runs and self._reference_streams)

    def references(self) -> References:
        texts = [self._text(stream) for stream in self._reference_streams]
        return cached(("references", texts[0].stamp), lambda: References(list(map(token_counts.load_corpus, texts))))

    def matches(self, system: str) -> Matches:
        return token_counts.load_matches(self._text(Stream(OUTPUT, system)))
