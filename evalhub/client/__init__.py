"""Sends outputs, scores and notes to a server, and reads its results. It loads neither Django nor `scoring`."""

from evalhub.client.client import Client, Pushed
from evalhub.client.errors import ClientError, NotScored, Refused, Unreachable

__all__ = ["Client", "ClientError", "NotScored", "Pushed", "Refused", "Unreachable"]
