"""Settings. Those that an operator may change come from the environment (see docs/reference/configuration.md)."""

import os
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

import environ
from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured

from evalhub.assets import ASSETS_DIR, PLOTLY_DIR
from evalhub.home import SQLITE_FILE, create_private, prepare_home, stored_secret_key
from evalhub.kinds import kind_packages
from scoring.plugins.kind_packages import outside_kind_packages
from scoring.version import __version__

env = environ.Env()


def _switch(name: str) -> bool:
    """Stricter than `env.bool`, which reads a misspelt "true" as False."""
    value = env.str(name, "false").lower()
    if value not in ("true", "false", "1", "0"):
        raise ImproperlyConfigured(f"{name} must be true or false, not {value!r}.")
    return value in ("true", "1")


def _count(name: str, default: int) -> int:
    value = env.str(name, str(default))
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"{name} must be a whole number above 0, not {value!r}.")
    return int(value)


HOME_DIR = prepare_home()

SECRET_KEY = env.str("EVALHUB_SECRET_KEY", "") or stored_secret_key(HOME_DIR)
DEBUG = _switch("EVALHUB_DEBUG")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("EVALHUB_ALLOWED_HOSTS", default=[])]

# Behind a proxy: see docs/guides/hosting/hosting.md.

TRUSTED_PROXY = env.str("EVALHUB_TRUSTED_PROXY", "")
if _address := env.str("EVALHUB_URL", ""):
    _url = urlsplit(_address)
    if _url.scheme not in ("http", "https") or not _url.hostname or _url.path.strip("/"):
        raise ImproperlyConfigured(f"EVALHUB_URL must be like https://eval.example.org, not {_address!r}.")
    TRUSTED_PROXY = TRUSTED_PROXY or "127.0.0.1"
    ALLOWED_HOSTS.append(f"[{_url.hostname}]" if ":" in _url.hostname else _url.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{_url.scheme}://{_url.netloc}"]
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _url.scheme == "https"
    SECURE_SSL_HOST = _url.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
# HSTS for subdomains, and preloading it, bind a whole domain. That is for its owner to decide, in the proxy.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "evalhub.accounts",
    "evalhub.benchmarks",
    "evalhub.scores",
    "evalhub.importing",
    "evalhub.presentation",
    "evalhub.analysis",
    "evalhub.api",
    "evalhub.judging",
    "evalhub.upkeep",
    "annotations",
    "evalhub.demo",
    *kind_packages(),
    *outside_kind_packages(),
    "evalhub.admin",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "django_q",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "evalhub.serving.static_files.StaticFilesMiddleware",
    "evalhub.serving.compression.CompressionMiddleware",
    "csp.middleware.CSPMiddleware",
    "evalhub.forms.repeats.RepeatedFormMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "evalhub.accounts.middleware.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
    "evalhub.serving.routing.RoutingMiddleware",
]

ROOT_URLCONF = "evalhub.urls"
WSGI_APPLICATION = "evalhub.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_I18N = False
TIME_ZONE = "UTC"

FORM_RENDERER = "evalhub.presentation.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "evalhub.presentation.templatetags.presentation",
            ],
        },
    }
]

# Storage

SQLITE_DATABASE: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME_DIR / SQLITE_FILE}
DATABASES = {"default": dict(SQLITE_DATABASE)}
if env.str("DATABASE_URL", ""):
    DATABASES["default"] = {**env.db("DATABASE_URL"), "CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
    if "postgresql" in DATABASES["default"].get("ENGINE", "") and not find_spec("psycopg"):
        raise ImproperlyConfigured("DATABASE_URL needs the extra postgres: pip install '.[postgres]' in the checkout.")
else:
    create_private(HOME_DIR / SQLITE_FILE)
if DATABASES["default"].get("ENGINE") == "django.db.backends.sqlite3":
    # A deferred transaction that later writes fails at once instead of waiting for the lock.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL;PRAGMA synchronous=NORMAL",
    }

STORAGES: dict[str, Any] = {
    **global_settings.STORAGES,
    "staticfiles": {"BACKEND": "evalhub.serving.static_files.VersionedStorage"},
}
MEDIA_ROOT = HOME_DIR / "media"
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "evalhub.importing.upload_handlers.NamelessFileHandler",
]
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
if _bucket := env.str("EVALHUB_MEDIA_BUCKET", ""):
    if not find_spec("storages"):
        raise ImproperlyConfigured("EVALHUB_MEDIA_BUCKET needs the extra s3: pip install '.[s3]' in the checkout.")
    _name, _, _prefix = _bucket.removeprefix("s3://").strip("/").partition("/")
    _options = {"bucket_name": _name, "location": _prefix, "file_overwrite": False, "max_memory_size": 16 * 2**20}
    STORAGES["default"] = {"BACKEND": "evalhub.benchmarks.s3_storage.MediaBucket", "OPTIONS": _options}
MAX_UPLOAD_BYTES = 4 * 2**30
# Outputs or scores that are sent as JSON, which is parsed in memory.
MAX_JSON_UPLOAD_BYTES = 200 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 900
# The admin posts about 15 fields for each of a taxonomy's classes, of which an import makes up to 1,000.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
# An upload with more examples and outputs than this is stored by a worker instead of by its request.
MAX_ROWS_STORED_IN_REQUEST = 50_000

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static", ("plotly", PLOTLY_DIR)]
WHITENOISE_USE_FINDERS = True
# Browsers revalidate a file whose address names no version.
WHITENOISE_MAX_AGE = 0

# Jobs: see evalhub/jobs for why django-q2 is told never to retry.

JOB_SECONDS = _count("EVALHUB_JOB_SECONDS", 12 * 3600)
# The default is above SQLite's timeout, so that a heartbeat which waits for the write lock is not taken for a death.
LEASE_SECONDS = _count("EVALHUB_LEASE_SECONDS", 25)
Q_CLUSTER = {
    "name": "default",
    "label": "Queue",
    "orm": "default",
    "workers": _count("EVALHUB_WORKERS", max(2, min(4, os.cpu_count() or 1))),
    "ack_failures": True,
    "max_attempts": 1,
    "queue_limit": 1,
    "timeout": JOB_SECONDS,
    "retry": JOB_SECONDS + 12 * 3600,
    "save_limit": -1,
    "scheduler": False,
    # A daemon may have no children, and a user's own metric may want a process pool.
    "daemonize_workers": False,
    # One process holds the models and the references' embeddings, and uses every core or the GPU.
    "ALT_CLUSTERS": {"neural": {"workers": 1}},
}
SHARD_EXAMPLES = _count("EVALHUB_SHARD_EXAMPLES", 25_000)

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator", "UserAttributeSimilarityValidator")
]
SIGN_UP = _switch("EVALHUB_SIGN_UP")
SIGN_UPS_PER_HOUR = _count("EVALHUB_SIGN_UPS_PER_HOUR", 10)
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "tasks"
# Cookies ignore the port, so Django's own names would clash with any other site on localhost.
SESSION_COOKIE_NAME = "evalhub_session"

AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

# Plotly sets inline styles, and exports images through data: and blob: addresses.
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "style-src": ["'self'", "'unsafe-inline'"],
        "img-src": ["'self'", "data:", "blob:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

# REST

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "evalhub.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_PARSER_CLASSES": [
        "evalhub.api.parsers.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "evalhub.api.negotiation.AlwaysJson",
    "DEFAULT_PAGINATION_CLASS": "evalhub.api.pagination.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": [
        "rest_framework.throttling.AnonRateThrottle",
        "rest_framework.throttling.UserRateThrottle",
    ],
    "DEFAULT_THROTTLE_RATES": {"anon": "1200/minute", "user": f"{_count('EVALHUB_API_RATE', 6000)}/minute"},
    "NUM_PROXIES": 0,
    "EXCEPTION_HANDLER": "evalhub.api.errors.handle",
    # `format` names an export here, not one of DRF's renderers.
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "EvalHub",
    "DESCRIPTION": "Send `Authorization: Token …`, or sign in with the browser.",
    "VERSION": __version__,
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": f"{STATIC_URL}favicon.svg",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

# Without DEBUG, Django would mail errors to nobody instead of printing them.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "axes": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
