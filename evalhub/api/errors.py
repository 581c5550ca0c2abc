from typing import Any

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from rest_framework import exceptions, status
from rest_framework.response import Response
from rest_framework.views import exception_handler

from evalhub.accounts.roles import LimitReached, SignInRequired
from evalhub.api.conflicts import Conflict
from evalhub.api.messages import with_field_names
from scoring.errors import InputError


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """Answers the refusals of services and queries as `{"detail": message}`."""
    if isinstance(error, TooManyFilesSent):
        error = InputError(f"An upload may have {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files. Send more as a zip.")
    if isinstance(error, InputError):
        return Response({"detail": with_field_names(str(error), context["view"])}, status.HTTP_400_BAD_REQUEST)
    if isinstance(error, Conflict):
        return Response({"detail": error.detail}, status.HTTP_409_CONFLICT)
    if isinstance(error, LimitReached):
        return Response({"detail": str(error)}, status.HTTP_429_TOO_MANY_REQUESTS, headers=error.headers)
    if isinstance(error, SignInRequired):
        detail = exceptions.NotAuthenticated.default_detail
        return Response({"detail": detail}, status.HTTP_401_UNAUTHORIZED, headers={"WWW-Authenticate": "Token"})
    return exception_handler(error, context)
