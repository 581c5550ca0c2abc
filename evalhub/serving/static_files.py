"""Static files that are compressed and that browsers may keep, with no build step.

Pages name them under a folder that changes whenever any of the files does, as in `/static/v-0123456789ab/js/site.js`.
Scripts and styles import each other by relative paths, so an upgrade never mixes old ones with new pages.
"""

import hashlib
import re
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import patch_vary_headers
from django.utils.text import compress_string
from whitenoise.middleware import WhiteNoiseMiddleware

from evalhub.benchmarks.caching import cached
from evalhub.serving.compression import accepts_gzip, is_text

_FOR_EVER = "max-age=31536000, public, immutable"
_VERSION = re.compile(rf"(?<=^{re.escape(settings.STATIC_URL or '')})v-[0-9a-f]{{12}}/")


@cache
def _version() -> str:
    files = [Path(storage.path(name)) for finder in finders.get_finders() for name, storage in finder.list([])]
    facts = sorted((file.name, (stat := file.stat()).st_size, stat.st_mtime_ns) for file in files)
    return f"v-{hashlib.sha256(repr(facts).encode()).hexdigest()[:12]}/"


class VersionedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        # While debugging, files change under a running server.
        return super().url(name if settings.DEBUG else f"{_version()}{name}")


class StaticFilesMiddleware(WhiteNoiseMiddleware):
    def __call__(self, request: HttpRequest) -> Any:
        path = _VERSION.sub("", request.path_info)
        file = self.find_file(path) if self.autorefresh else self.files.get(path)
        if file is None:
            return self.get_response(request)
        if etag := request.META.get("HTTP_IF_NONE_MATCH"):
            request.META["HTTP_IF_NONE_MATCH"] = etag.removeprefix("W/")
        response = self.serve(file, request)
        if response.status_code == HTTPStatus.OK and request.method == "GET" and is_text(response):
            response = _compressed(response, path) if accepts_gzip(request) else response
        patch_vary_headers(response, ["Accept-Encoding"])
        # A page from before an upgrade gets today's file, which must not be kept under the old name.
        if response.status_code < HTTPStatus.BAD_REQUEST and _version() in request.path_info:
            response["Cache-Control"] = _FOR_EVER
        return response


def _compressed(response: Any, path: str) -> HttpResponseBase:
    etag = response.get("ETag")
    with response.file_to_stream as file:
        content = cached(("static", path, etag), lambda: compress_string(file.read()))
    headers = {**response.headers, "Content-Encoding": "gzip", "Content-Length": len(content)}
    return HttpResponse(content, headers=headers | ({"ETag": f"W/{etag}"} if etag else {}))
