"""Translate the demo's English texts with three small public models, and score what they say with a fourth.

EvalHub does not depend on the libraries this needs, so give them a virtualenv of their own:

    pip install torch==2.13.0 transformers sentencepiece sentence-transformers
    python tools/make_translation_demo.py [en-de] [en-fr] [similarity]

Without arguments it makes all three. The first run downloads the models from Hugging Face (about 2 GB).
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

DEMO = Path(__file__).resolve().parent.parent / "evalhub" / "demo"
MODELS = {name.split("/")[1]: name for name in ("google-t5/t5-small", "google/flan-t5-small", "google/flan-t5-base")}
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class Pair:
    language: str
    sources: str
    # With `{}` for the system.
    outputs: str
    max_new_tokens: int
    batch_size: int


PAIRS = {
    "en-de": Pair("German", "translation/en-de/src_en.txt", "translation/en-de/pred_{}.txt", 128, 1),
    "en-fr": Pair("French", "campaign/sources/en-fr.txt", "campaign/system-outputs/en-fr/{}.txt", 48, 44),
}


def read_lines(name: str) -> list[str]:
    return (DEMO / name).read_text(encoding="utf-8").removesuffix("\n").split("\n")


def write_lines(name: str, lines: Iterable[str]) -> None:
    (DEMO / name).parent.mkdir(parents=True, exist_ok=True)
    (DEMO / name).write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
    print(f"Wrote {name}", flush=True)


def translate(model_name: str, pair: Pair) -> list[str]:
    """Decode greedily. The model sees each line without the rest of its document."""
    tokenizer = AutoTokenizer.from_pretrained(model_name)
    model = AutoModelForSeq2SeqLM.from_pretrained(model_name, dtype=torch.float32)
    prompts = [f"translate English to {pair.language}: {line}" for line in read_lines(pair.sources)]
    translations = []
    for start in range(0, len(prompts), pair.batch_size):
        inputs = tokenizer(prompts[start : start + pair.batch_size], padding=True, return_tensors="pt")
        tokens = model.generate(**inputs, do_sample=False, num_beams=1, max_new_tokens=pair.max_new_tokens)
        translations += tokenizer.batch_decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)
    return translations


def score_similarity() -> None:
    """The cosine between the embeddings of an output and its source."""
    encoder = SentenceTransformer(ENCODER, device="cpu")
    for name, pair in PAIRS.items():
        sources = encoder.encode(read_lines(pair.sources))
        lines = []
        for system in MODELS:
            cosines = encoder.similarity_pairwise(sources, encoder.encode(read_lines(pair.outputs.format(system))))
            lines += [f"{system}\t{cosine:.4f}" for cosine in cosines.tolist()]
        write_lines(f"similarity/{name}/MiniLM-src.seg.score", lines)


def main() -> None:
    torch.set_num_threads(1)  # sums are then added in the same order whatever the number of cores
    for step in sys.argv[1:] or [*PAIRS, "similarity"]:
        if step == "similarity":
            score_similarity()
        else:
            for system, model_name in MODELS.items():
                write_lines(PAIRS[step].outputs.format(system), translate(model_name, PAIRS[step]))


if __name__ == "__main__":
    main()
