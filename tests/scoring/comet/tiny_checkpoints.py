"""Saves three tiny COMET checkpoints with random weights into a folder. Run it with the Python of COMET's environment.

`regression` needs references, `referenceless` reads none, and `xcomet` also marks errors.
"""

import sys
from pathlib import Path

import pytorch_lightning
import torch
import yaml
from comet.models import ReferencelessRegression, RegressionMetric, XCOMETMetric
from transformers import AutoTokenizer, XLMRobertaConfig, XLMRobertaModel


def save_encoder(folder):
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/xlm-roberta-base")
    config = XLMRobertaConfig(
        vocab_size=len(tokenizer),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=514,
    )
    XLMRobertaModel(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def save(model, folder):
    (folder / "checkpoints").mkdir(parents=True)
    options = dict(model.hparams)
    (folder / "hparams.yaml").write_text(yaml.safe_dump(options))
    checkpoint = {
        "state_dict": model.state_dict(),
        "hyper_parameters": options,
        "pytorch-lightning_version": pytorch_lightning.__version__,
    }
    torch.save(checkpoint, folder / "checkpoints" / "model.ckpt")


def main(folder):
    torch.manual_seed(0)
    save_encoder(folder / "encoder")
    shared = {"encoder_model": "XLM-RoBERTa", "pretrained_model": str(folder / "encoder"), "hidden_sizes": [8]}
    save(RegressionMetric(**shared), folder / "regression")
    save(ReferencelessRegression(**shared), folder / "referenceless")
    xcomet = XCOMETMetric(**shared, word_layer=2)
    with torch.no_grad():
        # The label of a correct subword comes first. This makes it about as likely as all the others.
        xcomet.hidden2tag.bias[0] += 0.8
    save(xcomet, folder / "xcomet")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
