from typing import Any

from django import forms
from django.contrib.auth.forms import AdminPasswordChangeForm, PasswordChangeForm, UserCreationForm
from django.db import transaction
from django.http import QueryDict

from evalhub.accounts.models import User


class SignUpForm(UserCreationForm):
    """An account that someone makes for themselves. It has no role, and may create no task."""

    class Meta(UserCreationForm.Meta):
        model = User

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data, instance=User(may_create_tasks=False))
        self.fields["username"].help_text = "It is shown beside your work. No spaces."
        self.fields["password1"].help_text = "At least 8 characters."
        self.fields["password2"].help_text = ""


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, required=False, label="What is it for?")


class _OffersToRevokeTokens(forms.Form):
    """Whoever knew the old password could make a token, and that would outlast the change."""

    user: User
    revoked_tokens = 0

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["revoke_tokens"] = forms.BooleanField(
            label="Revoke all API tokens",
            required=False,
            initial=True,
            help_text=f"The account has {self.user.tokens.count() or 'none'}. Tokens work without the password.",
        )

    @transaction.atomic
    def save(self, commit: bool = True) -> Any:
        if self.cleaned_data["revoke_tokens"]:
            self.revoked_tokens, _ = self.user.tokens.all().delete()
        return super().save(commit)  # type: ignore[misc]


class OwnPasswordForm(_OffersToRevokeTokens, PasswordChangeForm):
    pass


class ResetPasswordForm(_OffersToRevokeTokens, AdminPasswordChangeForm):
    """For an administrator who sets someone's password."""
