"""The files that each page's examples name, as {path: content}."""

import gzip
import json
from pathlib import PurePosixPath

from tests.docs import campaign_files
from tests.fixtures import correction, esa, lm_eval, media, ranking
from tests.fixtures.files import GOOD, POOR, REFERENCES, SOURCES, flat_set, lines, zipped
from tests.fixtures.samples import SAMPLES
from tests.fixtures.score_files import NUMBERS, comet_json
from tests.fixtures.tmx import tmx, unit
from tests.fixtures.wmt import LAYOUT, below
from tests.scoring.formats import test_alpaca_eval, test_openai_batch, test_table_paths
from tests.scoring.formats.test_table_files import parquet, workbook


def _moved(files, folder):
    return {str(folder / PurePosixPath(path).relative_to("set")): text for path, text in files.items()}


_MY_SET = flat_set("my-set", pred_baseline=POOR, tag_topic=["news", "news", "", "travel"])
_PAIRS = [(f"Press button {number} to stop.", f"Zum Anhalten Taste {number} drücken.") for number in range(10)]
_TYPED, _MEANT = ["teh café", "a tset"], ["the café", "a test"]
_SPELLING = correction.benchmark("benchmarks/test/sec/essays", _TYPED, _MEANT, ours=["the café", "a text"])
_SPACES = correction.benchmark("benchmarks/test/wsc/ACL", ["th ecafé", "atest"], _MEANT, ours=["the café", "atest"])
_EVENTS = SAMPLES["events"].text
_DIALOGS = ranking.folder()

BY_PAGE = {
    "adaptation": {"memory.tmx": tmx(*(unit(en=source, de=target) for source, target in _PAIRS))},
    "batches": {
        "questions.csv": test_openai_batch.GOLD,
        "batch_output.jsonl": test_openai_batch.batch(),
        **{f"my-batch/{name}": text for name, text in test_openai_batch.FILES.items()},
        "results/big/model_outputs.json": json.dumps(test_alpaca_eval.BIG),
        "new_outputs.json": json.dumps(test_alpaca_eval.SMALL),
    },
    "campaign": campaign_files.downloaded(),
    "checking": _MY_SET,
    "correction": {
        **_SPELLING,
        **_SPACES,
        **{f"{stem}.txt": lines(_MEANT) for stem in ("correct", "ours", "theirs")},
        "corrupt.txt": lines(_TYPED),
        "en_100k.txt": "the\t9\na\t8\ntest\t2\ncafé\t1\n",
    },
    "google-translate": {**_MY_SET, "src_en.txt": lines(SOURCES)},
    "speech": {
        "manifests/ours.json": json.dumps({"audio_filepath": "0.wav", "text": "Good day.", "pred_text": "good day"}),
        **dict.fromkeys(("test.ref", "test.hyp"), "good day (spk1_0001)\nplay some jazz (spk1_0002)\n"),
        **flat_set("calls"),
    },
    "wmt-layout": below("wmt24", LAYOUT),
    "importing": {
        "captions_val2014.json": media.coco_annotations(),
        "ours.json": media.coco_results(dict.fromkeys(media.CAPTIONS, "A ferry.")),
        **{f"val2014/{image}.jpg": "a picture" for image in media.CAPTIONS},
    },
    "interactive": {
        **dict.fromkeys(("events.csv", "batch.csv", "logs/2024/05/13.csv"), _EVENTS.replace("en,de", "de,en")),
        **{f"{stem}.en": lines(source for source, _ in _PAIRS) for stem in ("test", "general", "train")},
        **{f"{stem}.de": lines(target for _, target in _PAIRS) for stem in ("test", "general", "train")},
    },
    "oie": {
        **_moved(SAMPLES["carb"].files, "news"),
        "gold.tsv": SAMPLES["carb"].text,
        "sentences.txt": lines(SOURCES),
        **{f"{name}.txt": SAMPLES[name].text for name in ("openie4", "clausie")},
    },
    "client": {**_MY_SET, "outputs.txt": lines(GOOD)},
    "outside-scores": {
        **_MY_SET,
        "comet.json": comet_json(),
        "MetricX.seg.score": "good 1.5\n" * 4 + "poor 6\n" * 4,
        "baseline.BLEURT.txt": NUMBERS,
        "scores.csv": "system,id,score_COMET\nours,1,0.8\nours,2,0.7\ntheirs,1,0.6\ntheirs,2,0.7\n",
    },
    "public-benchmarks": {**flat_set("test"), "ours.txt": lines(GOOD)},
    "ranking": {
        **_moved(_DIALOGS, "my-folder"),
        **dict.fromkeys(("visdial_1.0_val.json", "visdial_1.0_test.json"), _DIALOGS["set/talks.json"]),
        **dict.fromkeys(("visdial_1.0_val_dense_annotations.json", "dense.json"), json.dumps(ranking.DENSE)),
        "ours.json": _DIALOGS["set/ranks/ours.json"],
        **{f"images/VisualDialog_val2018_{image:012}.jpg": "a picture" for image in (7, 9)},
        "test.qrels": SAMPLES["qrels"].text,
        "bm25.run": SAMPLES["run"].text,
    },
    "agreement": {
        **{path.replace("wmt/", "wmt24/", 1): text for path, text in esa.campaign().items()},
        "wmt24_esa.csv": esa.export([esa.row()]),
    },
    "harness-logs": {
        f"output/{path}": text
        for model, right in (("org/small", {0, 1}), ("org/large", {0, 1, 2, 4}))
        for path, text in lm_eval.run(model, {"sums": lm_eval.sums(right)}).items()
    },
    "outside-ratings": {
        **{path.replace("wmt/", "wmt24/", 1): text for path, text in esa.campaign().items()},
        "wmt24_esa.csv": esa.export([esa.row()]),
        "mqm.tsv": f"ours\tferry\t1\t2\tr1\t{esa.SOURCES[1]}\t{esa.OURS[1]}\tNo-error\tNo-error\n",
    },
    "reports": {
        "wmt23_en-de.tsv": SAMPLES["mqm"].text + SAMPLES["mqm"].text.partition("\n")[2].replace("ours", "refA")
    },
    "rest": {"my-set.zip": zipped(_MY_SET), "outputs.txt": lines(GOOD)},
    "tables": {
        "results.csv": SAMPLES["csv"].text,
        "results.xlsx": workbook(Results=[["German", "Ours"], *zip(REFERENCES, GOOD, strict=True)]),
        "nested.jsonl": lines([json.dumps(test_table_paths.row(0, test_table_paths.reply(GOOD[0])))]),
        "test.parquet": parquet({"reference": REFERENCES}),
        "ours.jsonl.gz": gzip.compress(lines(json.dumps({"prediction": text}) for text in GOOD).encode()),
    },
    "text-formats": {
        "captions_val2014.json": media.coco_annotations(),
        "ours.json": media.coco_results(dict.fromkeys(media.CAPTIONS, "A ferry.")),
        **{f"val2014/{image}.jpg": "a picture" for image in media.CAPTIONS},
        "refs.txt": lines(map("\t".join, zip(REFERENCES, POOR, strict=True))),
        "ours.txt": lines(GOOD),
        **dict.fromkeys(("data/test/text", "decode/hyp.txt"), "spk1_0001 turn it off\nspk1_0002 play some jazz\n"),
    },
    "vizseq": {
        "ref_A.txt": lines(REFERENCES),
        "pred_base.txt": lines(POOR),
        "pred_big.txt": lines(GOOD),
        "tag_domain.txt": _MY_SET["my-set/tag_topic.txt"],
        "generate.log": SAMPLES["fairseq"].text,
    },
}


def files_of(page):
    return BY_PAGE.get(page, _MY_SET)
