from typing import IO, Any

from django.conf import settings
from rest_framework import parsers, status
from rest_framework.exceptions import APIException, ParseError

from scoring.formats.files import InputFile
from scoring.formats.json_limits import read_json_text
from scoring.formats.json_text import parse_json


class TooLarge(APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE


class JSONParser(parsers.JSONParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().parse(*args, **kwargs)
        except RecursionError as error:
            raise ParseError("The JSON is nested too deeply.") from error


class LargeJSONParser(parsers.BaseParser):
    """For a value per example, which Django's limit on bodies is too small for. Check the sender's right first.

    Python writes NaN and Infinity into JSON. They get past the parser, so that a refusal can name their row.
    """

    media_type = "application/json"

    def parse(self, stream: IO[bytes], media_type: str | None = None, parser_context: Any = None) -> Any:
        most = settings.MAX_JSON_UPLOAD_BYTES
        if len(content := stream.read(most + 1)) > most:
            raise TooLarge(f"JSON may have {most // 2**20:,} MB. Send more as a file.")
        body = InputFile.from_bytes("The request", content)
        return parse_json(read_json_text(body, ""), body.name)
