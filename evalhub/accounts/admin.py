from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.http import HttpRequest

from evalhub.accounts.forms import ResetPasswordForm
from evalhub.accounts.models import Token, User


@admin.register(User)
class UserAdmin(DjangoUserAdmin):
    fieldsets = (*(DjangoUserAdmin.fieldsets or ()), ("EvalHub", {"fields": ["may_create_tasks"]}))
    list_display = ["username", "email", "is_active", "is_superuser", "last_login"]
    readonly_fields = ["last_login", "date_joined"]
    change_password_form = ResetPasswordForm
    change_user_password_template = "admin/accounts/reset_password.html"


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin):
    """Tokens can be revoked here. They are made by their owners, who alone see the secret."""

    list_display = ["prefix", "user", "name", "created_at"]
    list_select_related = ["user"]
    search_fields = ["user__username", "name", "prefix"]
    readonly_fields = ["user"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
