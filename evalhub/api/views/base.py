from typing import Any

from django.db.models import QuerySet
from rest_framework.generics import GenericAPIView
from rest_framework.response import Response

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right, SignInRequired
from evalhub.benchmarks import access
from evalhub.benchmarks.models import EvalSet


class View(GenericAPIView):
    # True vouches that it gives nothing away about hidden references. Otherwise such a set is for managers only.
    without_gold = False

    @property
    def user(self) -> User:
        """For what only someone signed in may do."""
        if not isinstance(self.request.user, User):
            raise SignInRequired
        return self.request.user

    def get_set(self, right: Right = Right.BROWSE) -> EvalSet:
        task, slug = self.kwargs["task"], self.kwargs["set"]
        return access.get_set(self.request.user, task, slug, right, without_gold=self.without_gold)

    def paged(self, items: QuerySet | list[Any]) -> Response:
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(items), many=True).data)
