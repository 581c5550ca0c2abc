"""Finds the protocols that apps have registered."""

from annotations.models import AnnotationSession
from annotations.rating.protocols.base import Protocol
from evalhub.registration import registered
from scoring.errors import InputError


def protocols() -> dict[str, Protocol]:
    return {protocol.name: protocol for protocol in registered(Protocol)}  # type: ignore[type-abstract]


def gold_making_protocols() -> list[str]:
    """The names of those whose raters judge the example itself."""
    return [name for name, protocol in protocols().items() if not protocol.rates_outputs]


def get_protocol(name: str) -> Protocol:
    known = protocols()
    if name not in known:
        raise InputError(f"There is no protocol named {name!r}. There are: {', '.join(known)}.")
    return known[name]


def protocol_of(session: AnnotationSession) -> Protocol:
    return get_protocol(session.protocol)
