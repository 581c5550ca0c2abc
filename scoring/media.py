"""Sources other than text: images, audio and video."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from scoring.formats.files import InputFile

# A file is served as what its extension says, whatever it holds. These are the types that browsers show.
CONTENT_TYPES = {
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".png": "image/png",
    ".gif": "image/gif",
    ".bmp": "image/bmp",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
    ".mp3": "audio/mpeg",
    ".wav": "audio/wav",
    ".flac": "audio/flac",
    ".m4a": "audio/mp4",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".mp4": "video/mp4",
    ".webm": "video/webm",
}
# The keys of `Example.facts` for the stretch of its audio that an example is about, in seconds.
OFFSET, DURATION = "offset", "duration"


def content_type(name: str) -> str:
    """The content type for a file's name, or an empty string if it is not an image, audio or video."""
    return CONTENT_TYPES.get(PurePosixPath(name).suffix.lower(), "")


@dataclass(frozen=True, slots=True)
class Medium:
    """One media file. If it has only a name, the file was not given. If it has no name, the example has no medium."""

    name: str = ""
    # The file as a reader found it, before it is stored.
    file: InputFile | None = field(default=None, compare=False)
    # Once it is stored, these hold its path and a fingerprint of its content.
    path: str = ""
    checksum: str = ""

    @property
    def kind(self) -> str:
        """`image`, `audio` or `video`."""
        return content_type(self.name).partition("/")[0]

    def to_json(self) -> dict[str, str]:
        return {"name": self.name, "path": self.path, "checksum": self.checksum}
