"""Settings come from the environment or `.env`. docs/deployment.md lists them."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured

from reviewqueue.environment import (
    data_dir,
    env,
    number as _number,
    stored_secret_key,
    text as _text,
)
from reviewqueue.signon.settings import *  # noqa: F403

django_stubs_ext.monkeypatch()

DEBUG = env.bool("DEBUG", False)
DEMO = env.bool("DEMO", False)
DATA_DIR = data_dir()
CRM_DATABASE_URL = _text("CRM_DATABASE_URL")
CRM_TIMEOUT = _number("CRM_TIMEOUT", 10)
GROUNDING_PROFILE = _text("GROUNDING_PROFILE")
UNDO_SECONDS = _number("UNDO_SECONDS", 120, least=0)
BACKOFF_SECONDS = _number("BACKOFF_SECONDS", 15, least=0)

LLM_BASE_URL = _text("LLM_BASE_URL")
if LLM_BASE_URL and not LLM_BASE_URL.startswith(("http://", "https://")):
    raise ImproperlyConfigured("LLM_BASE_URL must be an address such as http://127.0.0.1:8081/v1.")
LLM_API_KEY = _text("LLM_API_KEY").strip()
LLM_MODEL = _text("LLM_MODEL")
LLM_TIMEOUT = _number("LLM_TIMEOUT", 120)
LLM_MAX_TOKENS = _number("LLM_MAX_TOKENS", 0, least=0)
PROMPT_TEMPLATE = _text("PROMPT_TEMPLATE")

TIME_ZONE = _text("TIME_ZONE", "UTC")
try:
    ZoneInfo(TIME_ZONE)
except (KeyError, ValueError, OSError) as error:
    raise ImproperlyConfigured(
        f"TIME_ZONE must be a name such as America/Chicago, and is {TIME_ZONE!r}."
    ) from error
USE_I18N = False

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url_config(url)
    if (url := _text("DATABASE_URL"))
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "reviewqueue.sqlite3"}
}
if DATABASES["default"].get("ENGINE") == "django.db.backends.sqlite3":
    SECRET_KEY = _text("SECRET_KEY") or stored_secret_key()
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode = WAL",
        "timeout": 30,
        "transaction_mode": "IMMEDIATE",
    }
elif DATABASES["default"].get("ENGINE") == "django.db.backends.postgresql":
    if not (SECRET_KEY := _text("SECRET_KEY")):
        raise ImproperlyConfigured(
            "Set SECRET_KEY too: every machine on DATABASE_URL must share it."
        )
    DATABASES["default"] |= {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
    # Behind a pooler, the query after the one that made a cursor may go to another connection.
    DATABASES["default"]["DISABLE_SERVER_SIDE_CURSORS"] = True
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
else:
    raise ImproperlyConfigured("DATABASE_URL must start with postgresql:// or sqlite:///.")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    # Every web process must know of the same wrong and used codes.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "signon_cacheentry",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    },
}

SITE_URL = _text("SITE_URL", "http://127.0.0.1:8000").rstrip("/")
_site = urlsplit(SITE_URL)
if _site.scheme not in ("http", "https") or not _site.hostname or _site.path:
    raise ImproperlyConfigured("SITE_URL must be an address such as https://review.example.com.")
ALLOWED_HOSTS = [_site.hostname, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
BEHIND_PROXY = _site.scheme == "https"
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        "img-src": ["'self'"],
        "connect-src": ["'self'"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}
# JSON's escapes triple the size of text that is not Latin.
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 1024 * 1024

INSTALLED_APPS = [
    "reviewqueue.accounts",
    "reviewqueue.crm",
    "reviewqueue.background",
    "reviewqueue.briefings",
    "reviewqueue.review",
    "reviewqueue.history",
    "reviewqueue.generation",
    "reviewqueue.delivery",
    "reviewqueue.mornings",
    "reviewqueue.reps",
    "reviewqueue.trials",
    "reviewqueue.onboarding",
    "reviewqueue.signon",
    "reviewqueue.operations",
    "reviewqueue.demo",
    "reviewqueue.accounts.site.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "axes",
    "csp",
    "django_filters",
    "django_htmx",
    "ninja",
    "template_partials",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "reviewqueue.operations.outage.OutagePage",
    "reviewqueue.operations.outage.Sessions",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "reviewqueue.signon.middleware.RequireSecondFactor",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "reviewqueue.urls"
WSGI_APPLICATION = "reviewqueue.wsgi.application"

# A wheel carries templates and static files inside the package; a checkout has them beside it.
_package = Path(__file__).parent
ASSETS_DIR = _package if (_package / "templates").is_dir() else _package.parent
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
            ]
        },
    }
]
STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "queue"
CSRF_FAILURE_VIEW = "reviewqueue.accounts.access.stale_form"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_ENABLE_ADMIN = False  # Setup has its own pages for these.
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_CLIENT_IP_CALLABLE = "reviewqueue.accounts.lockouts.client_address"
AXES_USERNAME_CALLABLE = "reviewqueue.accounts.lockouts.counted_name"

EMAIL_HOST = _text("EMAIL_HOST")
EMAIL_PORT = _number("EMAIL_PORT", 25)
EMAIL_HOST_USER = _text("EMAIL_HOST_USER")
EMAIL_HOST_PASSWORD = _text("EMAIL_HOST_PASSWORD")
EMAIL_USE_TLS = env.bool("EMAIL_USE_TLS", False)
EMAIL_USE_SSL = env.bool("EMAIL_USE_SSL", False)
EMAIL_TIMEOUT = _number("EMAIL_TIMEOUT", 15)
EMAIL_FILE_PATH = _text("EMAIL_FILE_PATH")
EMAIL_BACKEND = _text("EMAIL_BACKEND", "django.core.mail.backends.smtp.EmailBackend")
DEFAULT_FROM_EMAIL = _text("DEFAULT_FROM_EMAIL", "briefings@localhost")
SENDS_EMAIL = bool(EMAIL_HOST or _text("EMAIL_BACKEND"))
WEBHOOK_TIMEOUT = 15

TASK_TIMEOUT = _number("TASK_TIMEOUT", LLM_TIMEOUT + 60)
WORKER_PROCESSES = _number("WORKER_PROCESSES", 2)
LLM_CONCURRENCY = _number("LLM_CONCURRENCY", WORKER_PROCESSES)

METRICS_TOKEN = _text("METRICS_TOKEN").strip()
if (_log_level := _text("LOG_LEVEL", "INFO").upper()) not in ("DEBUG", "INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured("LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "filters": {"secrets": {"()": "reviewqueue.logs.HideSecretLinks"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "line", "filters": ["secrets"]}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "WARNING"},
        "reviewqueue": {"level": _log_level},
        # It warns of each wrong password, and Setup lists those.
        "axes": {"level": "ERROR"},
    },
}
