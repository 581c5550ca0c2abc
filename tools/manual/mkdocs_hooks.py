"""Adds the pages that live beside `docs/` to the built manual, so that their links work in both places."""

import re
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

_CHECKOUT = Path(__file__).resolve().parents[2]
_OUTSIDE = ("CONTRIBUTING.md", "CHANGELOG.md")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for name in (*_OUTSIDE, "static/favicon.svg"):
        files.append(File.generated(config, name, abs_src_path=str(_CHECKOUT / name)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: Any) -> str:
    if page.file.src_uri in _OUTSIDE:
        return markdown.replace("](docs/", "](")
    return re.sub(rf"\.\./({'|'.join(_OUTSIDE)})", r"\1", markdown)
