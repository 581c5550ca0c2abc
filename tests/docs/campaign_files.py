"""What the tutorial's reader downloads, in small: one document for each of WMT24's domains."""

from tests.fixtures import esa
from tests.fixtures.files import GOOD, POOR, REFERENCES, SOURCES, lines

_DOMAINS = ("literary", "news", "social", "speech")
_PAIRS = {"en-cs": ("eng-ces", 2), "en-zh": ("eng-zho", 3)}
_SYSTEMS = {"ours": (GOOD, 90), "theirs": (POOR, 50)}


def downloaded():
    files = {}
    for pair, (languages, wave) in _PAIRS.items():
        files |= {
            f"txt/sources/{pair}.txt": lines(SOURCES),
            f"txt/references/{pair}.refA.txt": lines(REFERENCES),
            f"txt/documents/{pair}.docs": lines(f"{domain}\t{domain}-1" for domain in _DOMAINS),
            **{f"txt/system-outputs/{pair}/{name}.txt": lines(texts) for name, (texts, _) in _SYSTEMS.items()},
            f"humeval/esa_generalMT2024_wave{wave}.csv": esa.export(
                esa.row(line, score + line, system=name, pair=languages, document=f"{domain}-1")
                for name, (_, score) in _SYSTEMS.items()
                for line, domain in enumerate(_DOMAINS)
            ),
        }
    return {
        **{f"wmt24-news-systems/{path}": text for path, text in files.items()},
        "MyMetric-refA.seg.score": "ours 0.9\n" * 4 + "theirs 0.4\n" * 4,
        "wmt25_en-is_scores.csv": "system,id,score_COMET,score_GEMBA\nours,1,0.8,90\ntheirs,1,0.6,70\n",
    }
