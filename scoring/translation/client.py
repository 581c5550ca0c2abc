"""Cloud Translation, version 2."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from scoring.baselines import Cache
from scoring.errors import InputError, Unavailable
from scoring.translation.retrying import TemporaryFailure, with_retries

if TYPE_CHECKING:
    import requests

KEY_VARIABLE = "EVALHUB_GOOGLE_TRANSLATE_KEY"
URL_VARIABLE = "EVALHUB_GOOGLE_TRANSLATE_URL"
NO_KEY = f"Google Translate needs an API key for Cloud Translation. Set {KEY_VARIABLE} for the site and its workers."

# It outlasts a spent quota per minute.
PATIENCE_SECONDS = 150
MAX_TEXTS = 128
# Google advises requests of at most 5,000 characters, and refuses one above 100,000 bytes.
_ADVISED_CHARACTERS = 5000
_MAX_TEXT_BYTES = 99_000
_URL = "https://translation.googleapis.com/language/translate/v2"
_TIMEOUT_SECONDS = 20


def api_key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def translate(
    texts: Sequence[str], *, source: str, target: str, cache: Cache, patience: float = PATIENCE_SECONDS
) -> Iterator[str]:
    """In order. Each answer is cached as it comes, so after a failure no text is paid for twice.

    The languages are Google's codes; it detects an empty `source`. A request is retried for `patience` seconds.
    """

    def key(text: str) -> str:
        return f"google-translate|{source}|{target}|{text}"

    known = dict(cache.get_many([key(text) for text in texts]))
    missing = [text for text in dict.fromkeys(texts) if text.strip() and key(text) not in known]
    if oversized := next((text for text in missing if len(_encoded(text)) > _MAX_TEXT_BYTES), None):
        raise InputError(f"Google Translate takes at most {_MAX_TEXT_BYTES:,} bytes, and {oversized[:40]!r}… has more.")
    batches = _batches(missing)
    for text in texts:
        if text.strip() and key(text) not in known:
            batch = next(batches)
            answers = with_retries(partial(_request, batch, source, target), patience=patience)
            fresh = dict(zip(map(key, batch), answers, strict=True))
            cache.set_many(fresh)
            known.update(fresh)
        yield known.get(key(text), "")


def _batches(texts: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    for text in texts:
        if batch and (len(batch) == MAX_TEXTS or sum(map(len, batch)) + len(text) > _ADVISED_CHARACTERS):
            yield batch
            batch = []
        batch.append(text)
    yield batch


def _encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


def _request(texts: list[str], source: str, target: str) -> list[str]:
    import requests

    if not api_key():
        raise Unavailable(NO_KEY)
    if not (api_key().isascii() and api_key().isprintable()):
        raise Unavailable(f"{KEY_VARIABLE} holds characters that no key has.")
    # Without "text", Google takes the input for HTML and escapes the output.
    body = {"q": texts, "target": target, "format": "text", **({"source": source} if source else {})}
    try:
        response = requests.post(
            os.environ.get(URL_VARIABLE) or _URL,
            data=_encoded(body),
            # The key is not put in the address, since logs and error messages repeat that.
            headers={"X-Goog-Api-Key": api_key(), "Content-Type": "application/json; charset=utf-8"},
            timeout=_TIMEOUT_SECONDS,
            allow_redirects=False,
        )
    except requests.RequestException as error:
        # A wrong address is a ValueError too, and waiting does not mend it.
        failure = InputError if isinstance(error, ValueError) else TemporaryFailure
        raise failure(f"Google Translate cannot be reached ({type(error).__name__}). Try again later.") from error
    if response.status_code != 200:
        raise _refusal(response, f"{source or 'any language'} → {target}")
    try:
        translations = [each["translatedText"] for each in response.json()["data"]["translations"]]
    except (ValueError, LookupError, TypeError):
        translations = []
    if len(translations) != len(texts) or not all(isinstance(text, str) for text in translations):
        raise InputError("Google Translate's answer does not hold one translation for each text.")
    return translations


def _refusal(response: "requests.Response", languages: str) -> InputError:
    try:
        cause = str(response.json()["error"]["message"]).replace(api_key(), "…")
    except (ValueError, LookupError, TypeError):
        cause = response.reason
    status, asked = response.status_code, response.headers.get("Retry-After", "")
    retry_after = float(asked) if asked.isdecimal() else 0
    # A spent quota may come as 403, like a key that may not use the API. Only the body tells them apart.
    if status in (403, 429) and re.search("daily ?limit ?exceeded|per day", response.text, re.IGNORECASE):
        return InputError("Google Translate's daily quota is used up. It is renewed at midnight, Pacific Time.")
    if status == 429 or (status == 403 and re.search("rate ?limit ?exceeded", response.text, re.IGNORECASE)):
        cause = "Google Translate's quota per minute is used up. Try again in a minute."
        return TemporaryFailure(cause, retry_after=retry_after)
    cause = f"Google Translate refused the request ({languages}) with status {status}: {cause}"
    return TemporaryFailure(cause, retry_after=retry_after) if status >= 500 or status == 408 else InputError(cause)
