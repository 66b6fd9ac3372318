"""Django's settings. docs/settings.md describes those from the environment, and core/checks.py checks them."""

import os

from django.conf import global_settings

from casino.core import caches, environment, export_store, keyring

environment.load_dotenv()

CASINO_DATA_DIR = environment.data_dir()
CASINO_CURRENCY = environment.text("CASINO_CURRENCY", environment.PLAY_MONEY).upper()
CASINO_PLAY_CURRENCY = environment.PLAY_MONEY
CASINO_PLAY_MONEY = CASINO_CURRENCY == environment.PLAY_MONEY
CASINO_REGISTRATION = environment.switch("CASINO_REGISTRATION", CASINO_PLAY_MONEY)
CASINO_RATE_LIMIT = environment.rate_limit()
CASINO_PUBLIC_URL = environment.text("CASINO_PUBLIC_URL").rstrip("/")
CASINO_TRUSTED_PROXIES = environment.whole_number("CASINO_TRUSTED_PROXIES", 0)
CASINO_HELP_URL = environment.text("CASINO_HELP_URL", "https://www.gamblingtherapy.org/")
CASINO_REALITY_CHECK_MINUTES = environment.whole_number("CASINO_REALITY_CHECK_MINUTES", 60)
CASINO_TOKEN_HOURS = environment.whole_number("CASINO_TOKEN_HOURS", 24)
CASINO_THREADS = environment.whole_number("CASINO_THREADS", 4)
CASINO_LOG_JSON = environment.switch("CASINO_LOG_JSON", not os.isatty(2))
CASINO_LOG_REQUESTS = environment.switch("CASINO_LOG_REQUESTS", False)
CASINO_BEACON_URLS = [url.rstrip("/") for url in environment.items("CASINO_BEACON_URLS")]
CASINO_BEACON_CHAIN = environment.beacon_chain(real_money=not CASINO_PLAY_MONEY)
CASINO_OUTBOUND_HOSTS = environment.items("CASINO_OUTBOUND_HOSTS")
CASINO_TIME_ZONE = environment.text("CASINO_TIME_ZONE", "UTC")
CASINO_EXPORT_SCHEDULE = environment.text("CASINO_EXPORT_SCHEDULE", "off").lower()
STORAGES = global_settings.STORAGES | export_store.configure(
    environment.text("CASINO_EXPORT_STORE"),
    endpoint=environment.text("CASINO_S3_URL"),
    region=environment.text("CASINO_S3_REGION"),
    access_key=environment.text("CASINO_S3_ACCESS_KEY"),
    secret_key=environment.text("CASINO_S3_SECRET_KEY"),
)
REDIS_URL = environment.redis_url()
CASINO_POOLER = environment.text("CASINO_POOLER", "session").lower()
DATABASES = environment.databases(pooler=CASINO_POOLER)
DATABASE_ROUTERS = ["casino.core.db.replica.Router"] if "replica" in DATABASES else []
DEBUG = environment.switch("CASINO_DEBUG", False)
ALLOWED_HOSTS = environment.items("CASINO_ALLOWED_HOSTS", "*")
CORS_ALLOWED_ORIGINS = [origin.rstrip("/") for origin in environment.items("CASINO_CORS_ORIGINS")]

_secrets = keyring.load(CASINO_DATA_DIR, may_generate=CASINO_PLAY_MONEY)
SECRET_KEY = _secrets["CASINO_SECRET_KEY"]
CASINO_ENCRYPTION_KEYS = [key.strip() for key in _secrets["CASINO_ENCRYPTION_KEYS"].split(",")]
CASINO_SIGNING_KEY = _secrets["CASINO_SIGNING_KEY"]

INSTALLED_APPS = [
    "casino",
    "casino.accounts",
    "casino.api",
    "casino.backoffice",
    "casino.compliance",
    "casino.core",
    "casino.integrations.webhooks",
    "casino.journal",
    "casino.monitoring",
    "casino.operations",
    "casino.web",
    "fairness",
    "games",
    "wallet",
    "casino.backoffice.apps.CasinoAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "drf_spectacular_sidecar",
]
# Released migrations stay where they are, and a model that has moved keeps its `app_label`, and so its table.
MIGRATION_MODULES = {"players": "casino.players.migrations"}

MIDDLEWARE = [
    "casino.monitoring.middleware.Observer",
    "casino.server.middleware.allowed_hosts_only",
    "django.middleware.security.SecurityMiddleware",
    *(["corsheaders.middleware.CorsMiddleware"] if CORS_ALLOWED_ORIGINS else []),
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "casino.server.middleware.fitting_settings_only",
    "casino.backoffice.middleware.local_times",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "casino.urls"
WSGI_APPLICATION = "casino.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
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

# The path of CASINO_PUBLIC_URL. Django puts it before every link, and server/prefix.py takes it off requests.
_path = "/".join(["", *CASINO_PUBLIC_URL.split("/")[3:]])
FORCE_SCRIPT_NAME = _path or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{_path}/"

# Files are served from where they are installed, so there is no collectstatic step.
STATIC_URL = f"{_path}/static/"
WHITENOISE_STATIC_PREFIX = "/static/"
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "players.User"
LOGIN_REDIRECT_URL = "admin:index"
AUTHENTICATION_BACKENDS = ["casino.accounts.passwords.StaffBackend"]
PASSWORD_HASHERS = ["casino.accounts.hasher.Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

if CASINO_TRUSTED_PROXIES:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
CSRF_TRUSTED_ORIGINS = ["/".join(CASINO_PUBLIC_URL.split("/")[:3])] if CASINO_PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = CASINO_PUBLIC_URL.startswith("https://")
SESSION_COOKIE_AGE = 12 * 3600
# A message may name a player, so none goes into the sessions' table.
MESSAGE_STORAGE = "casino.backoffice.messages.CookieUnderPath"

CORS_URLS_REGEX = r"^/api/(?!v1/operator/)"
CORS_ALLOW_HEADERS = ["accept", "authorization", "content-type", "idempotency-key", "last-event-id"]
CORS_EXPOSE_HEADERS = ["idempotent-replayed", "retry-after", "x-request-id"]

CACHES = caches.configure(REDIS_URL)
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["casino.accounts.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["casino.accounts.authentication.HasAccess"],
    "DEFAULT_THROTTLE_CLASSES": ["casino.accounts.throttling.CallerRateThrottle"],
    "DEFAULT_PARSER_CLASSES": ["casino.api.formats.StrictJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["casino.api.formats.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "casino.api.formats.AlwaysJSON",
    "EXCEPTION_HANDLER": "casino.api.formats.exception_handler",
    "UNAUTHENTICATED_USER": "casino.accounts.authentication.Caller",
    "NUM_PROXIES": CASINO_TRUSTED_PROXIES,
}
DEFAULT_EXCEPTION_REPORTER_FILTER = "casino.core.error_reports.WithoutVariables"

# Whether a web process runs the thread of server/heartbeat.py.
HEARTBEAT = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"ours": {"()": "casino.core.logs.Formatter", "as_json": CASINO_LOG_JSON}},
    "filters": {"repeats": {"()": "casino.core.logs.WithoutRepeats"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "ours", "filters": ["repeats"]}},
    "root": {"handlers": ["console"], "level": "INFO"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
