import hashlib
import secrets
from dataclasses import dataclass

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction

from evalhub.accounts.models import Token, User
from scoring.errors import InputError


def get_user(name: str) -> User:
    user = User.objects.filter(username=name).first()
    if user is None:
        raise InputError(f"There is no user named {name!r}.")
    return user


@dataclass(frozen=True)
class SavedUser:
    user: User
    generated_password: str
    revoked_tokens: int


@transaction.atomic
def save_user(
    *, name: str, admin: bool | None = None, password: str = "", reset: bool = False, keep_tokens: bool = False
) -> SavedUser:
    """Create or update an account. A change of its password revokes its API tokens, unless `keep_tokens`."""
    user = User.objects.filter(username=name).first() or User(username=name)
    generated = secrets.token_urlsafe(12) if not password and (reset or user.pk is None) else ""
    new_password = password or generated
    # A script may set the same password at every deployment.
    is_changed = bool(user.pk and new_password) and not user.check_password(new_password)
    if admin is not None:
        user.is_staff = user.is_superuser = admin
    if new_password:
        user.set_password(new_password)
    try:
        if password:
            validate_password(password, user)
        user.full_clean()
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from error
    user.save()
    revoked = user.tokens.all().delete()[0] if is_changed and not keep_tokens else 0
    return SavedUser(user, generated, revoked)


def create_token(*, user: User, name: str = "") -> str:
    """Returns the secret, which cannot be read again."""
    secret = f"eh_{secrets.token_hex(24)}"
    Token.objects.create(user=user, name=name, prefix=secret[:9], digest=_digest(secret))
    return secret


def user_of_token(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=_digest(secret), is_active=True).first()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
