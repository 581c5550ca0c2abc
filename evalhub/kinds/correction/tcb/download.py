"""`tcb.download`."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

import requests

from evalhub.kinds.correction.tcb import refusing_bad_input
from scoring.errors import InputError
from scoring.formats.zips import UNREADABLE

_PUBLISHED_AT = (
    "https://ad-publications.informatik.uni-freiburg.de/ACL_whitespace_correction_transformer_BHW_2023.materials"
)
_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 2**20


def _parser() -> ArgumentParser:
    parser = ArgumentParser("tcb.download", description="Download the text correction benchmarks and unpack them.")
    add = parser.add_argument
    add("-o", "--out", type=Path, required=True, metavar="DIR", help="the folder to make, which must not exist yet")
    add("--no-predictions", action="store_true", help="leave out the published systems' predictions")
    add("--base-url", default=_PUBLISHED_AT, metavar="URL", help="a mirror's folder, in place of the authors' own")
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    name = "benchmarks.zip" if options.no_predictions else "benchmarks_with_predictions.zip"
    with refusing_bad_input():
        try:
            _download(f"{options.base_url.rstrip('/')}/{name}", options.out)
        except OSError as error:
            raise InputError(f"cannot be written ({error.strerror}).", file=str(options.out)) from error
    print(f"The benchmarks are in {options.out}.", file=sys.stderr)


def _download(url: str, out: Path) -> None:
    """The folder appears only once it is whole, so a download that breaks can simply be run again."""
    if out.exists():
        raise InputError("exists already. Name a new folder.", file=str(out))
    out.parent.mkdir(parents=True, exist_ok=True)
    print(f"Downloading {url}", file=sys.stderr)
    with TemporaryDirectory(dir=out.parent, prefix=".tcb-") as scratch:
        archive, unpacked = Path(scratch, "benchmarks.zip"), Path(scratch, "unpacked")
        _fetch(url, archive)
        unpacked.mkdir()
        try:
            with ZipFile(archive) as opened:
                # zipfile keeps every path inside the folder, and makes no links.
                opened.extractall(unpacked)
        except (BadZipFile, *UNREADABLE) as error:
            raise InputError(f"cannot be unpacked ({error}).", file=url) from error
        unpacked.rename(out)


def _fetch(url: str, target: Path) -> None:
    try:
        with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response, target.open("wb") as saved:
            if not response.ok:
                raise InputError(f"cannot be downloaded ({response.status_code} {response.reason}).", file=url)
            saved.writelines(response.iter_content(_CHUNK_BYTES))
    except requests.RequestException as error:
        raise InputError(f"cannot be downloaded ({type(error).__name__}).", file=url) from error
