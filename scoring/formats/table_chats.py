"""Turns the chat messages in a table into texts: a conversation as a source, and its last reply as an answer."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

from scoring.formats.cells import ABSENT, value_at
from scoring.formats.columns import CHAT_NAMES, TEXT_ROLES, Column, plain_name, values_of
from scoring.formats.messages import Message, are_parts, as_source, content_text, is_chat, read_messages
from scoring.formats.rows import Table
from scoring.formats.unclear_columns import unclear

_ASSISTANT = "assistant"
_OPENS_CHAT = re.compile(r"""\s*\[\s*\{\s*["'](role|content|from|value)["']\s*:""")
_WORD = re.compile(r"[a-z0-9]+|\w")
# The name of the source that the turns before a reply make.
_EARLIER_TURNS = "conversation"

_Chats = list[list[Message] | None]


class Conversation(str):
    """A source, with the facts that place its turns."""

    facts: dict[str, Any]

    @classmethod
    def of(cls, messages: Sequence[Message]) -> Self:
        text, facts = as_source(messages)
        conversation = cls(text)
        conversation.facts = facts
        return conversation


def with_chats_as_texts(table: Table, columns: Sequence[Column], file: str, wanted: str) -> list[Column]:
    """Changes the cells. Of the columns that it returns, a conversation is the first source."""
    chats = {each: own for each in columns if each.role in TEXT_ROLES and any(own := _chats_in(table, each))}
    if not chats:
        return list(columns)
    for column in columns:
        if any(column.key.startswith(f"{each.key}.") for each in chats):
            _keep_values(table, column.key)
    sources = {column: own for column, own in chats.items() if column.role == "source"}
    answers = {column: own for column, own in chats.items() if column.role != "source"}
    for column, own in answers.items():
        for row, chat in zip(table.rows, own, strict=True):
            if chat is not None:
                row.cells[column.key] = _reply(chat)
    if all(column.role != "source" for column in columns):
        asked = (own for own in answers.values() if any(_has_question(chat or ()) for chat in own))
        if whole := next(asked, None):
            name = _EARLIER_TURNS if _EARLIER_TURNS not in table.header else f"{_EARLIER_TURNS} so far"
            sources[Column(name, "source", is_stated=True)] = [chat and _before_reply(chat) for chat in whole]
    for column, own in sources.items():
        own = _without_answers(own, table, columns)
        if wanted == "reference" and not column.is_stated:
            _refuse_unread_replies(own, column, table, columns, file)
        for row, chat in zip(table.rows, own, strict=True):
            if chat is not None:
                row.cells[column.key] = Conversation.of(chat)
    return [*sources, *(column for column in columns if column not in sources)]


def _chats_in(table: Table, column: Column) -> _Chats:
    """An output may well be a text that spells messages, so only those of sources and named chats are parsed."""
    is_parsed = column.role == "source" or bool(CHAT_NAMES.fullmatch(plain_name(column.key)))
    speaker = "user" if column.role == "source" else _ASSISTANT
    chats: _Chats = []
    for value in values_of(table, column.key):
        if isinstance(value, str):
            value = _parsed(value) if is_parsed and _OPENS_CHAT.match(value) else None
        if is_chat(chat := [value] if isinstance(value, dict) else value):
            chats.append(read_messages(chat))
        else:
            is_content = column.role != "reference" and are_parts(value)
            chats.append([Message(speaker, content_text(value))] if is_content else None)
    return chats


def _parsed(cell: str) -> Any:
    """As JSON, or as pandas writes a list to a CSV."""
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    faults = (ValueError, TypeError, SyntaxError, RecursionError, MemoryError)
    with suppress(*faults), warnings.catch_warnings(action="ignore"):
        # numpy leaves out the commas. A line break cannot be inside a text, where it is spelt with a backslash.
        return ast.literal_eval(cell.strip().replace("}\n {", "}, {"))
    return None


def _keep_values(table: Table, path: str) -> None:
    """For a path into a cell that is about to become a text."""
    for row in table.rows:
        if (value := value_at(row.cells, path)) not in (ABSENT, None):
            row.cells[path] = value


def _has_question(chat: Sequence[Message]) -> bool:
    return any(message.role != _ASSISTANT for message in chat)


def _ends_in_reply(chat: Sequence[Message]) -> bool:
    return bool(chat) and chat[-1].role == _ASSISTANT


def _before_reply(chat: list[Message]) -> list[Message]:
    return chat[:-1] if _ends_in_reply(chat) else chat


def _reply(chat: Sequence[Message]) -> Any:
    """Replies without a question are alternatives, like the texts of any list."""
    if not _ends_in_reply(chat):
        return ABSENT
    return chat[-1].text if len(chat) == 1 or _has_question(chat) else [message.text for message in chat]


def _without_answers(chats: _Chats, table: Table, columns: Sequence[Column]) -> _Chats:
    """A last turn that gives the reference or an output is no input, and would give hidden references away.

    A worked solution only contains its answer. Since any turn may do so by chance, most of them must.
    """
    keys = [column.key for column in columns if column.role in ("reference", "prediction")]
    repeats, contains = [], []
    for row, chat in zip(table.rows, chats, strict=True):
        cells = [value_at(row.cells, key) for key in keys]
        texts = [each for cell in cells for each in (cell if isinstance(cell, list) else [cell])]
        answers = [each for each in texts if isinstance(each, str) and each.strip()]
        reply = chat[-1].text if chat and _ends_in_reply(chat) else ""
        repeats.append(reply.split() in map(str.split, answers))
        contains.append(bool(reply) and any(_as_words(each) in _as_words(reply) for each in answers))
    are_solutions = 2 * sum(contains) > len(chats)
    return [
        _before_reply(chat) if chat and (is_repeated or are_solutions) else chat
        for chat, is_repeated in zip(chats, repeats, strict=True)
    ]


def _as_words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.lower()))} "


def _refuse_unread_replies(chats: _Chats, column: Column, table: Table, columns: Sequence[Column], file: str) -> None:
    """Files for fine-tuning end each conversation with the right answer."""
    if all(each.role != "reference" for each in columns) and all(_ends_in_reply(chat) for chat in chats if chat):
        cause = (
            f"ends each conversation under {column.key!r} with a reply, which could be the reference, an output or "
            "part of the source."
        )
        raise unclear(cause, table, file, [("reference", column.key)])
