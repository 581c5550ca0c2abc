from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse_lazy
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from evalhub.accounts import services
from evalhub.accounts.forms import OwnPasswordForm, SignUpForm, TokenForm
from evalhub.accounts.http import SignedInRequest, posted
from evalhub.accounts.models import Token


class SignIn(auth_views.LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(may_sign_up=settings.SIGN_UP, **kwargs)


@never_cache
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.SIGN_UP:
        raise Http404("Accounts are made by this site's administrators.")
    form, wanted = SignUpForm(posted(request)), request.POST.get("next") or request.GET.get("next", "")
    status = 400 if form.errors else 200
    if form.is_valid():
        # Each account has its own daily uploads, so without a limit on sign-ups there would be none on uploads.
        key = f"sign-ups:{request.META['REMOTE_ADDR']}"
        cache.add(key, 0, timeout=3600)
        if cache.incr(key) <= settings.SIGN_UPS_PER_HOUR:
            login(request, form.save(), backend="django.contrib.auth.backends.ModelBackend")
            is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
            return redirect(wanted if is_ours else "tasks")
        form.add_error(None, "Too many accounts were made from your address. Try again in an hour.")
        status = 429
    return render(request, "accounts/sign_up.html", {"form": form, "next": wanted}, status=status)


class ChangePassword(auth_views.PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = OwnPasswordForm
    success_url = reverse_lazy("account")

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        messages.success(self.request, f"Your password is changed. {_fate_of_tokens(form)}")
        return response


def _fate_of_tokens(form: OwnPasswordForm) -> str:
    if count := form.revoked_tokens:
        return f"{count} API token{pluralize(count, ' is,s are')} revoked."
    return "Your API tokens still work." if form.user.tokens.exists() else ""


@login_required
@never_cache
def account(request: SignedInRequest) -> HttpResponse:
    form = TokenForm(posted(request))
    if form.is_valid():
        secret = services.create_token(user=request.user, name=form.cleaned_data["name"])
        message = 'Copy your new token now; it is not shown again.<br><code id="secret" class="selectable">{}</code>'
        messages.success(request, format_html(message, secret))
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form, "tokens": request.user.tokens.all()})


@login_required
@require_POST
def revoke_token(request: SignedInRequest, token_id: int) -> HttpResponse:
    token = Token.objects.filter(pk=token_id)
    if token.exclude(user=request.user).exists():
        raise Http404("You have no such token.")
    deleted, _ = token.delete()
    messages.success(request, "The token is revoked." if deleted else "That token had already been revoked.")
    return redirect("account")
