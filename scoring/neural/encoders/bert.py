"""bert-score's model and matching, taken apart so that the embeddings of references can be kept."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
import transformers
from bert_score import utils

from scoring.errors import InputError
from scoring.neural.encoders.base import Embedding, Encoder
from scoring.neural.encoders.hub import loading

# bert-score knows these owners' models by their old names, which have no owner in front.
_FIRST_OWNERS = ("google-bert", "FacebookAI", "distilbert", "albert", "xlnet", "google-t5")
_USUAL_LIMIT = 512


class TokenEncoder(Encoder):
    """An embedding has a record for each token: its `vector`, its `weight`, and its `span` in the text."""

    def __init__(self, name: str, layers: int | None) -> None:
        super().__init__()
        with loading(name):
            config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
            layers = _tuned_layers(name) if layers is None else layers
            # bert-score asks for a leading space with each call, but transformers 5 takes that option only here.
            spaced = {"add_prefix_space": True} if config.model_type in ("roberta", "gpt2") else {}
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False, **spaced)
            self._model = utils.get_model(name, layers).to(self.device)
        # A tokeniser that states no limit gives an enormous one.
        self.limit = self._tokenizer.model_max_length if self._tokenizer.model_max_length < 10**6 else _USUAL_LIMIT
        self.description = {"model": name, "layer": layers, "transformers": transformers.__version__}

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return list(map(len, self._tokenizer([text.strip() for text in texts], verbose=False).input_ids))

    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        tokenizer = self._tokenizer
        encoded = tokenizer(
            [text.strip() for text in texts], truncation=True, max_length=self.limit, return_offsets_mapping=True
        )
        padded, _, mask = utils.padding(encoded.input_ids, tokenizer.pad_token_id or 0)
        vectors = utils.bert_encode(self._model, padded.to(self.device), mask.to(self.device)).float().cpu().numpy()
        record = np.dtype([("vector", np.float32, vectors.shape[-1]), ("weight", np.float32), ("span", np.int32, 2)])
        unweighted = (tokenizer.cls_token_id, tokenizer.sep_token_id)
        embeddings = []
        for text, ids, spans, own in zip(texts, encoded.input_ids, encoded.offset_mapping, vectors, strict=True):
            tokens = np.empty(len(ids), record)
            tokens["vector"] = own[: len(ids)]
            tokens["weight"] = [token not in unweighted for token in ids]
            tokens["span"] = np.array(spans).reshape(-1, 2) + len(text) - len(text.lstrip())
            embeddings.append(tokens)
        return embeddings


@lru_cache(maxsize=1)
def load(name: str, layers: int | None) -> TokenEncoder:
    return TokenEncoder(name, layers)


def match(output: Embedding, reference: Embedding) -> list[float]:
    """Precision, recall and F1."""
    if not (output["weight"].any() and reference["weight"].any()):
        return [0.0, 0.0, 0.0]

    def arguments(tokens: Embedding) -> tuple[torch.Tensor, ...]:
        # These are copies, since bert-score divides them in place.
        vectors, weights = (torch.from_numpy(tokens[field].copy())[None] for field in ("vector", "weight"))
        return vectors, torch.ones_like(weights), weights

    return [float(value) for value in utils.greedy_cos_idf(*arguments(reference), *arguments(output))]


def _tuned_layers(name: str) -> int:
    owner, _, short = name.partition("/")
    if (listed := short if owner in _FIRST_OWNERS else name) not in utils.model2layers:
        raise InputError(f"bert-score does not know the best layer of {name!r}. Give bert_score's option num_layers.")
    return utils.model2layers[listed]
