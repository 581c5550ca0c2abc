from typing import Any

from rest_framework.serializers import Serializer

from evalhub.accounts.roles import Right
from evalhub.analysis.selection import Selection
from evalhub.api.validation import validated
from evalhub.api.views.base import View
from evalhub.benchmarks.models import EvalSet
from evalhub.kinds.oie.access import require_open_ie


class OpenIeView(View):
    def get_set(self, right: Right = Right.BROWSE) -> EvalSet:
        eval_set = super().get_set(right)
        require_open_ie(eval_set.task)
        return eval_set

    def select(self) -> Selection:
        return Selection(self.request.user, self.get_set(), self.request.query_params)

    @property
    def file_format(self) -> str:
        """Empty for JSON."""
        asked = self.request.query_params.get("format", "")
        return "" if asked == "json" else asked

    def given(self, shape: type[Serializer], data: Any = None) -> dict[str, Any]:
        return validated(shape, self.request.data if data is None else data).validated_data
