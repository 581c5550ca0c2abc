"""Takes the key out of what a server sends back, before that is shown or stored."""

import re
from collections.abc import Collection

_HIDDEN = "[hidden]"
# Local servers take placeholders such as "none" for a key. Those are ordinary words in a verdict.
_SHORTEST_KEY = 8
# A masked key usually keeps its last four characters.
_SHORTEST_END = 4
_LONGEST_MESSAGE = 300
_WORD = re.compile(r"""[^\s"'`,;:()\[\]{}<>]+""")
_MASK = re.compile(r"[*•…]+|\.+|x{4,}", re.IGNORECASE)


def without_secrets(text: str, secrets: Collection[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_KEY:
            text = text.replace(secret, _HIDDEN)
    return text


def safe_message(message: str, secrets: Collection[str]) -> str:
    """A server's error message as one short line, without any word that gives away a part of a secret."""

    def checked(word: re.Match[str]) -> str:
        return _HIDDEN if any(_gives_away(word[0], secret) for secret in secrets) else word[0]

    printable = "".join(c if c.isprintable() else " " for c in without_secrets(message, secrets)[:10_000])
    line = " ".join(_WORD.sub(checked, printable).split())
    return line if len(line) <= _LONGEST_MESSAGE else f"{line[:_LONGEST_MESSAGE]}…"


def _gives_away(word: str, secret: str) -> bool:
    runs = (secret[start : start + _SHORTEST_KEY] for start in range(len(secret) - _SHORTEST_KEY + 1))
    ends = (part for part in _MASK.split(word) if len(part) >= min(_SHORTEST_END, len(secret)))
    return (
        "**" in word
        or (len(secret) >= _SHORTEST_END and secret in word)
        or any(run in word for run in runs)
        or any(secret.startswith(part) or secret.endswith(part) for part in ends)
    )
