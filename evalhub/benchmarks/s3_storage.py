"""Media in S3-compatible storage. Imported only where EVALHUB_MEDIA_BUCKET is set."""

from collections.abc import Iterator

from storages.backends.s3 import S3Storage


class MediaBucket(S3Storage):
    def read_range(self, name: str, wanted: range, piece_bytes: int) -> Iterator[bytes]:
        """An opened file is downloaded whole on its first read, which would make every seek in a video slow."""
        with self.open(name) as file:
            yield from file.obj.get(Range=f"bytes={wanted[0]}-{wanted[-1]}")["Body"].iter_chunks(piece_bytes)
