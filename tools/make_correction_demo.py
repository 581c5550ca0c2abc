"""Makes the correction demos: the translation demo's English sentences with seeded errors, and baselines' outputs."""

import random
import string
from pathlib import Path

from scoring.baselines import get_baseline
from scoring.correction.lines import make_example

EVALHUB = Path(__file__).resolve().parent.parent / "evalhub"
DEMO = EVALHUB / "kinds" / "correction" / "demo"
SEED = 1
BASELINES = {
    "wsc": ["wsc_dummy", "wsc_wordsegment"],
    "sec": ["sec_dummy", "sec_norvig", "sec_aspell", "sec_jamspell"],
    "sedw": ["sedw_dummy", "sedw_ood", "sedw_from_sec"],
    "seds": ["seds_dummy", "seds_ood", "seds_from_sec"],
}


def mistype(word: str, dice: random.Random) -> str:
    if len(word) < 4 or not word.isalpha():
        return word
    at, letter = dice.randrange(1, len(word) - 1), dice.choice(string.ascii_lowercase)
    before, here, after, rest = word[:at], word[at], word[at + 1], word[at + 2 :]
    return before + dice.choice([after, after + here, letter + after, here + letter + after]) + rest


def with_typos(line: str, share: float, dice: random.Random) -> str:
    return " ".join(mistype(word, dice) if dice.random() < share else word for word in line.split())


def respaced(line: str, lost: float, added: float, dice: random.Random) -> str:
    pieces = []
    for character in line:
        if character != " ":
            pieces.append(character + " " if dice.random() < added else character)
        elif dice.random() >= lost:
            pieces.append(" ")
    return " ".join("".join(pieces).split())


def write(task: str, name: str, sources: list[str], gold: list[str]) -> None:
    files = {"corrupt": sources, "correct": gold}
    for baseline in BASELINES[task]:
        system = get_baseline(baseline).run([make_example(task, source) for source in sources])
        files[f"predictions/{system.name}"] = [output.text for output in system.outputs if output]
    for stem, lines in files.items():
        path = DEMO / task / name / f"{stem}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def main() -> None:
    dice = random.Random(SEED)
    clean = (EVALHUB / "demo/translation/en-de/src_en.txt").read_text(encoding="utf-8").splitlines()[::2]
    write("wsc", "few-errors", [respaced(line, 0.15, 0.03, dice) for line in clean], clean)
    write("wsc", "no-spaces", [respaced(line, 1, 0, dice) for line in clean], clean)
    typed = [with_typos(line, 0.2, dice) for line in clean]
    write("sec", "typos", typed, clean)
    write("sec", "typos-and-spaces", [respaced(line, 0.06, 0.01, dice) for line in typed], clean)
    flags = [
        [int(a != b) for a, b in zip(x.split(), y.split(), strict=True)] for x, y in zip(typed, clean, strict=True)
    ]
    write("sedw", "typos", typed, [" ".join(map(str, line)) for line in flags])
    write("seds", "typos", typed, [str(max(line)) for line in flags])


if __name__ == "__main__":
    main()
