"""Lets `__in` take a list of any length, in our queries and in Django's own, such as prefetches and deletions.

SQLite limits the variables of one statement, so there a long list travels as one JSON array. PostgreSQL needs nothing:
Django has its driver write the values into the statement, where the limit of 65,535 parameters does not apply.
"""

import json
from typing import Any

from django.db import models
from django.db.models import lookups
from django.db.models.fields import related_lookups

# It is far below the limit, since one statement may hold many lists.
_LONGEST_PLAIN_LIST = 100


class In(lookups.In):
    def process_rhs(self, compiler: Any, connection: Any) -> Any:
        sql, values = super().process_rhs(compiler, connection)
        is_long_list = len(values) > _LONGEST_PLAIN_LIST and sql == f"({', '.join(['%s'] * len(values))})"
        if is_long_list and connection.vendor == "sqlite":
            return "(SELECT value FROM json_each(%s))", [json.dumps(values)]
        return sql, values


class RelatedIn(In, related_lookups.RelatedIn):
    pass


def register_lookups() -> None:
    for field in (models.IntegerField, models.CharField, models.TextField, models.UUIDField):
        field.register_lookup(In)
    models.ForeignObject.register_lookup(RelatedIn)
