"""The pages of users and groups, with their changes recorded in the histories of the tasks that they bear on."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin
from django.contrib.auth.models import Group
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from evalhub.accounts.admin import UserAdmin
from evalhub.accounts.models import User
from evalhub.benchmarks.account_history import recording


class _RecordsAccounts(admin.ModelAdmin):
    # The lookup that leads from a user to this model.
    path_from_user: str

    def _users(self, ids: Any) -> QuerySet[User]:
        return User.objects.filter(pk__in=User.objects.filter(**{f"{self.path_from_user}__in": ids}).values("pk"))

    def save_model(self, request: HttpRequest, obj: Model, form: forms.ModelForm, change: bool) -> None:
        with recording(self._users([obj.pk]), by=request.user):
            super().save_model(request, obj, form, change)

    def save_related(self, request: HttpRequest, form: forms.ModelForm, formsets: Any, change: bool) -> None:
        with recording(self._users([form.instance.pk]), by=request.user):
            super().save_related(request, form, formsets, change)

    def delete_model(self, request: HttpRequest, obj: Model) -> None:
        with recording(self._users([obj.pk]), by=request.user):
            super().delete_model(request, obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        with recording(self._users(list(queryset.values_list("pk", flat=True))), by=request.user):
            super().delete_queryset(request, queryset)


admin.site.unregister([User, Group])


@admin.register(User)
class RecordedUserAdmin(_RecordsAccounts, UserAdmin):
    path_from_user = "pk"


@admin.register(Group)
class RecordedGroupAdmin(_RecordsAccounts, GroupAdmin):
    path_from_user = "groups"
