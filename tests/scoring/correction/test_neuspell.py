"""A tiny checkpoint in NeuSpell's format, with weights set by hand so that its answers are known."""

import pickle
from collections import OrderedDict
from fractions import Fraction

import numpy as np
import pytest

from scoring.baselines import get_baseline, with_options
from scoring.correction.lines import make_example
from scoring.errors import InputError

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "teh", "bo", "##ta", "Oslo", ","]
WORDS = ["the", "boat", "<<PAD>>", "<<UNK>>", "<<EOS>>"]
WIDTH = 16


@pytest.fixture
def checkpoint(tmp_path):
    import torch
    from transformers import BertConfig, BertModel

    sizes = {"num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 4, "max_position_embeddings": 104}
    bert = BertModel(BertConfig(vocab_size=len(PIECES), hidden_size=WIDTH, **sizes))
    # With all else at zero, BERT hands on each piece's own one-hot vector, normalised.
    state = {
        f"bert_model.{name}": torch.full_like(value, name.endswith("LayerNorm.weight"))
        for name, value in bert.state_dict().items()
    }
    state["bert_model.embeddings.word_embeddings.weight"] = torch.eye(len(PIECES), WIDTH)
    state["bert_model.embeddings.position_ids"] = torch.arange(104)[None]
    state["dense.weight"], state["dense.bias"] = torch.zeros(len(WORDS), WIDTH), torch.tensor([0, 0, 0, 0.5, 0])
    state["dense.weight"][0, PIECES.index("teh")] = state["dense.weight"][1, PIECES.index("##ta")] = 1
    torch.save({"model_state_dict": state, "max_dev_acc": np.float64(0.9)}, tmp_path / "model.pth.tar")
    special = {"pad_token": "<<PAD>>", "unk_token": "<<UNK>>", "eos_token": "<<EOS>>"}
    (tmp_path / "vocab.pkl").write_bytes(pickle.dumps({"idx2token": dict(enumerate(WORDS)), **special}))
    (tmp_path / "vocab.txt").write_text("\n".join(PIECES) + "\n")
    return tmp_path


def correct(folder, *lines):
    chosen = with_options(get_baseline("sec_neuspell_bert"), {"model": str(folder)}, local=True)
    return [output.text for output in chosen.run([make_example("sec", line) for line in lines]).outputs]


def test_each_word_is_replaced_or_passed_through_however_long_the_line(checkpoint):
    assert correct(checkpoint, "teh bota, Oslo 😀", "", "teh bota " * 80) == [
        "the boat, Oslo 😀",
        "",
        " ".join(["the boat"] * 80),
    ]


def test_the_download_is_a_bare_state_dict_in_torchs_old_format(checkpoint):
    import torch

    trained = checkpoint / "model.pth.tar"
    state = OrderedDict(torch.load(trained, weights_only=False)["model_state_dict"])
    torch.save(state, checkpoint / "pytorch_model.bin", _use_new_zipfile_serialization=False)
    trained.unlink()
    assert correct(checkpoint, "teh bota") == ["the boat"]


def test_weights_that_hold_objects_are_refused(checkpoint):
    import torch

    torch.save({"dense.bias": Fraction(1, 2)}, checkpoint / "pytorch_model.bin")
    with pytest.raises(InputError, match="UnpicklingError"):
        correct(checkpoint, "teh")


def test_a_vocabulary_that_holds_objects_is_refused(checkpoint):
    (checkpoint / "vocab.pkl").write_bytes(pickle.dumps({"idx2token": Fraction(1, 2)}))
    with pytest.raises(InputError, match="only plain values"):
        correct(checkpoint, "teh")


def test_without_a_folder_it_says_where_to_get_one(monkeypatch):
    monkeypatch.delenv("EVALHUB_NEUSPELL_MODEL", raising=False)
    assert "subwordbert-probwordnoise" in get_baseline("sec_neuspell_bert").missing()
