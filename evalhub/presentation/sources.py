"""Media sources as `presentation/media.html` draws them."""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from scoring.media import DURATION, OFFSET, Medium, content_type


@dataclass(frozen=True)
class ShownMedium:
    stream: str
    name: str
    # `image`, `audio` or `video`.
    kind: str
    # Empty if only the name is known.
    url: str


def shown_media(
    streams: Sequence[str], media: Sequence[Medium], url: Callable[[int], str], facts: Mapping[str, Any] | None = None
) -> list[ShownMedium]:
    """Those that an example has. `url` gives the address of one by its place among them.

    Where the example's `facts` name a stretch of a recording, the player plays only that.
    """
    stretch = ""
    if facts and OFFSET in facts:
        start, duration = facts[OFFSET], facts.get(DURATION)
        stretch = f"#t={start},{round(start + duration, 3)}" if duration else f"#t={start}"
    return [
        ShownMedium(stream, medium.name, medium.kind, url(place) + stretch if medium.file or medium.path else "")
        for place, (stream, medium) in enumerate(zip(streams, media, strict=False))
        if medium.name
    ]


def embedded_media(streams: Sequence[str], media: Sequence[Medium]) -> list[ShownMedium]:
    """With their content in their addresses, for a page that has no server behind it."""
    return shown_media(streams, media, lambda place: _data_url(media[place]))


def sources_json(texts: Sequence[str], media: Sequence[ShownMedium]) -> dict[str, Any]:
    """The texts come first, so that a label's `source_index` finds its own."""
    sources = [*texts, *(medium.url or medium.name for medium in media)]
    return {"sources": sources, **({"media": list(map(asdict, media))} if media else {})}


def _data_url(medium: Medium) -> str:
    content = medium.file.content() if medium.file else b""
    return f"data:{content_type(medium.name)};base64,{base64.b64encode(content).decode()}"
