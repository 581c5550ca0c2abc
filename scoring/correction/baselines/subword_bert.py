"""The network in a NeuSpell checkpoint: BERT, the mean over each word's pieces, and a linear layer over words."""

import pickle
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any, NoReturn

import torch
from transformers import BertConfig, BertModel, BertTokenizer

from scoring.errors import InputError, Unavailable

_BASE = "google-bert/bert-base-cased"
_HEAD_SIZE = 64
# What training may have left beside the weights. It is read as `_Inert`, so that loading runs none of it.
_LEFTOVERS = (
    "pytorch_pretrained_bert.optimization.WarmupLinearSchedule",
    "numpy.core.multiarray.scalar",
    "numpy._core.multiarray.scalar",
    "numpy.dtype",
)


class _Inert:
    def __init__(self, *arguments: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        pass


class _PlainValues(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"it refers to {module}.{name}, but may hold only plain values")


class SubwordBert:
    def __init__(self, weights: Path, vocabulary: Path) -> None:
        try:
            with vocabulary.open("rb") as stream:
                stored = _PlainValues(stream).load()
            special = {stored.get(f"{name}_token") for name in ("unk", "pad", "eos")}
            self._words = {index: word for index, word in stored["idx2token"].items() if word not in special}
            with torch.serialization.safe_globals([(_Inert, name) for name in _LEFTOVERS]):
                saved = torch.load(weights, map_location="cpu", weights_only=True)
            state = saved.get("model_state_dict", saved)
            self._bert, self._dense = _bert(state), (state["dense.weight"], state["dense.bias"])
            if len(state["dense.bias"]) != len(stored["idx2token"]):
                raise ValueError(f"{vocabulary.name} belongs to other weights")
        except Exception as error:  # Unpickling a damaged file can raise anything.
            cause = f"{type(error).__name__}: {str(error).strip().splitlines()[0][:200] if str(error) else ''}"
            raise InputError(f"is no NeuSpell BERT checkpoint ({cause}).", file=str(weights.parent)) from error
        self._tokenizer = _tokenizer(weights.parent)
        if len(self._tokenizer) != self._bert.config.vocab_size:
            raise InputError("needs the vocab.txt of the BERT that it was trained from.", file=str(weights.parent))

    def correct(self, line: str) -> str:
        """Unlike NeuSpell's own, the result keeps the spacing of `line`, so that punctuation stays attached."""
        encoded = self._tokenizer(line, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        ids, offsets = encoded["input_ids"], encoded["offset_mapping"]
        words = [list(pieces) for _, pieces in groupby(range(len(ids)), encoded.word_ids().__getitem__)]
        parts, at = [], 0
        for window in self._windows(words):
            choices = self._choose([[ids[piece] for piece in word] for word in window])
            for word, choice in zip(window, choices, strict=True):
                start, end = offsets[word[0]][0], offsets[word[-1]][1]
                parts += [line[at:start], self._words.get(choice, line[start:end])]
                at = end
        return "".join(parts) + line[at:]

    def _windows(self, words: list[list[int]]) -> Iterator[list[list[int]]]:
        """Divide the words into groups that each fit into BERT's input."""
        room, start = self._bert.config.max_position_embeddings - 2, 0
        for index, word in enumerate(words):
            if word[-1] - words[start][0] >= room:
                yield words[start:index]
                start = index
        if words:
            yield words[start:]

    def _choose(self, words: list[list[int]]) -> list[int]:
        ids = [self._tokenizer.cls_token_id, *(piece for word in words for piece in word), self._tokenizer.sep_token_id]
        with torch.inference_mode():
            pieces = self._bert(torch.tensor([ids])).last_hidden_state[0, 1:-1]
            means = torch.stack([own.mean(0) for own in pieces.split([len(word) for word in words])])
            return torch.nn.functional.linear(means, *self._dense).argmax(-1).tolist()


def _bert(state: Mapping[str, Any]) -> Any:
    """Build BERT from the shapes of the weights, since a checkpoint holds no configuration."""
    own = {name.removeprefix("bert_model."): value for name, value in state.items() if name.startswith("bert_model.")}
    own.pop("embeddings.position_ids", None)
    pieces, width = own["embeddings.word_embeddings.weight"].shape
    config = BertConfig(
        vocab_size=pieces,
        hidden_size=width,
        num_hidden_layers=len({name.split(".")[2] for name in own if name.startswith("encoder.layer.")}),
        num_attention_heads=max(1, width // _HEAD_SIZE),
        intermediate_size=len(own["encoder.layer.0.intermediate.dense.bias"]),
        max_position_embeddings=len(own["embeddings.position_embeddings.weight"]),
    )
    model = BertModel(config)
    model.load_state_dict(own)
    return model.eval()


def _tokenizer(folder: Path) -> Any:
    try:
        return BertTokenizer.from_pretrained(folder if (folder / "vocab.txt").is_file() else _BASE, do_lower_case=False)
    except OSError as error:
        raise Unavailable(f"The vocab.txt of {_BASE} cannot be downloaded. Put it in {folder}.") from error
