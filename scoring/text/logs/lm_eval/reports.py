"""A run's results file: its model, how each task was set up, and the aggregates that the harness reported."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.json_limits import read_json_text
from scoring.formats.json_text import parse_json

# A metric and a filter.
Key = tuple[str, str]
NO_FILTER = "none"
# The arguments that may name a model, in the order in which the harness tries them.
_MODEL_ARGUMENTS = ("peft", "delta", "pretrained", "model", "path", "engine")
# Those that make another system of the same model. Others say only how it was run, and may hold a key.
_VARIANT_ARGUMENTS = (
    "revision",
    "subfolder",
    "gguf_file",
    "lora_local_path",
    "dtype",
    "quantization",
    "load_in_4bit",
    "load_in_8bit",
    "enable_thinking",
)
_SAMPLING_ARGUMENTS = ("temperature", "top_p", "top_k", "max_gen_toks")


@dataclass(frozen=True, eq=False)
class Report:
    """An empty one stands in for a results file that is missing."""

    file: str
    content: Mapping[str, Any]

    @classmethod
    def read(cls, file: InputFile, encoding: str) -> "Report":
        content = parse_json(read_json_text(file, encoding), file.name)
        if not isinstance(content, dict) or not isinstance(content.get("results"), dict):
            raise InputError("has no `results`, so it is no results file of lm-evaluation-harness.", file=file.name)
        return cls(file.name, content)

    def part(self, *path: str) -> Mapping[str, Any]:
        """The object at a path. Most are absent in some version."""
        value: Any = self.content
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, dict) else {}

    @property
    def tasks(self) -> list[str]:
        return [name for name in self.part("results") if not self.subtasks(name)]

    @property
    def model(self) -> str:
        arguments, config = self._arguments("model_args"), self.part("config")
        names = [self.content.get("model_name"), *map(arguments.get, _MODEL_ARGUMENTS), config.get("model")]
        return next((name.strip() for name in names if isinstance(name, str) and name.strip()), "")

    @property
    def time(self) -> str:
        date = self.content.get("date")
        is_date = isinstance(date, int | float) and 0 < date < 1e11
        return datetime.fromtimestamp(date, UTC).isoformat() if is_date else ""  # type: ignore[arg-type]

    @property
    def has_template(self) -> bool:
        """A model behind a chat API has an empty one."""
        return self.content.get("chat_template") is not None

    def settings(self, task: str) -> dict[str, str]:
        model, sampling = self._arguments("model_args"), self._arguments("gen_kwargs")
        settings = {
            **{name: model.get(name) for name in _VARIANT_ARGUMENTS},
            **{name: sampling.get(name) for name in _SAMPLING_ARGUMENTS},
            "shots": self.part("n-shot").get(task),
            "template": "chat" if self.has_template else None,
        }
        return {name: str(value) for name, value in settings.items() if value is not None}

    def subtasks(self, name: str) -> list[str]:
        children = self.part("group_subtasks").get(name)
        return [each for each in children if isinstance(each, str)] if isinstance(children, list) else []

    def aggregates(self, task: str) -> dict[Key, Any]:
        """Without their standard errors."""
        keys = ((key.partition(","), value) for key, value in self.part("results", task).items())
        return {(metric, own): value for (metric, _, own), value in keys if own and not metric.endswith("_stderr")}

    def filters(self, task: str) -> list[str]:
        """In the order in which the harness logs their lines."""
        listed = [str(each["name"]) for each in self._listed(task, "filter_list") if "name" in each]
        return listed or list(dict.fromkeys(own for _, own in self.aggregates(task)))

    def aggregation(self, task: str, metric: str) -> str:
        """Its name, or the source of a task's own function. Empty where the task leaves it to the harness."""
        return str(self._metric_config(task, metric).get("aggregation") or "")

    def higher_is_better(self, task: str, metric: str) -> bool | None:
        stated = (
            self.part("higher_is_better", task).get(metric),
            self._metric_config(task, metric).get("higher_is_better"),
        )
        return next((each for each in stated if isinstance(each, bool)), None)

    def size(self, task: str) -> int | None:
        size = self.part("n-samples", task).get("effective", self.part("results", task).get("sample_len"))
        return size if isinstance(size, int) else None

    def is_limited(self, task: str) -> bool:
        original, size = self.part("n-samples", task).get("original"), self.size(task)
        if isinstance(original, int) and size is not None:
            return size < original
        return self.part("config").get("limit") is not None

    def _metric_config(self, task: str, metric: str) -> Mapping[str, Any]:
        return next((each for each in self._listed(task, "metric_list") if each.get("metric") == metric), {})

    def _listed(self, task: str, key: str) -> list[Mapping[str, Any]]:
        entries = self.part("configs", task).get(key)
        return [each for each in entries if isinstance(each, dict)] if isinstance(entries, list) else []

    def _arguments(self, key: str) -> Mapping[str, Any]:
        """Older versions keep them as they were typed: `pretrained=gpt2,dtype=float16`."""
        if isinstance(typed := self.part("config").get(key), str):
            return {name.strip(): value for name, _, value in (each.partition("=") for each in typed.split(","))}
        return self.part("config", key)
