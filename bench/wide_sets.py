"""Sets with many systems: `python -m bench.wide_sets FOLDER --systems 260` writes one on WMT24 en-de's paragraphs."""

import random
import shutil
from pathlib import Path

import click

from bench.__main__ import DEFAULT_DATA

# How many of its words the most careless system drops or repeats.
_MOST_SLIPS = 0.15


def write_wide_set(data: Path, folder: Path, systems: int, *, seed: int = 0) -> Path:
    """Writes the systems `run-1` to `run-N`. The first systems of a wide set are those of a narrower one.

    Each takes its lines from WMT24's real systems, in a mixture of its own, and slips at a rate of its own. So no two
    have the same outputs, and their scores range from close ties to clear wins.
    """
    source = data / "text" / "flat" / "wmt24_en-de"
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("src_en.txt", "ref_A.txt", "tag_domain.txt"):
        shutil.copyfile(source / name, folder / name)
    real = [path.read_text("utf-8").removesuffix("\n").split("\n") for path in sorted(source.glob("pred_*.txt"))]
    for number in range(1, systems + 1):
        lines = _outputs(real, random.Random(f"{seed}-{number}"))
        (folder / f"pred_run-{number}.txt").write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return folder


def _outputs(real: list[list[str]], draw: random.Random) -> list[str]:
    mixture = [draw.random() ** 3 for _ in real]
    slips = draw.uniform(0.005, _MOST_SLIPS)
    return [_with_slips(draw.choices(lines, mixture)[0], slips, draw) for lines in zip(*real, strict=True)]


def _with_slips(line: str, rate: float, draw: random.Random) -> str:
    words = line.split()
    copies = draw.choices((0, 1, 2), (rate / 2, 1 - rate, rate / 2), k=len(words))
    return " ".join(word for word, count in zip(words, copies, strict=True) for _ in range(count)) or line


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--systems", default=260, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--data", type=click.Path(path_type=Path), default=DEFAULT_DATA, help="The folder of public test sets.")
def main(folder: Path, systems: int, seed: int, data: Path) -> None:
    """Write a set with many different systems."""
    write_wide_set(data, folder, systems, seed=seed)


if __name__ == "__main__":
    main(prog_name="python -m bench.wide_sets")
