# docs/deploying.md describes this stack. Secrets come from the environment, or from .env beside this file.

x-logging: &logging
  driver: local

x-casino: &casino
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: *logging
  depends_on:
    setup: {condition: service_completed_successfully}
    redis: {condition: service_started}
  # For CASINO_EXPORT_STORE=/home/casino/exports.
  volumes: ["exports:/home/casino/exports"]
  environment: &environment
    # This role cannot switch off the triggers. `setup` makes it, and alone has the superuser's password.
    DATABASE_URL: postgres://casino_app@postgres:5432/casino
    PGPASSWORD: ${CASINO_SECRET_KEY:?see .env.example}
    REDIS_URL: redis://redis:6379/0
    CASINO_SECRET_KEY: ${CASINO_SECRET_KEY:?see .env.example}
    CASINO_ENCRYPTION_KEYS: ${CASINO_ENCRYPTION_KEYS:?see .env.example}
    CASINO_SIGNING_KEY: ${CASINO_SIGNING_KEY:?see .env.example}
    CASINO_LOG_REQUESTS: ${CASINO_LOG_REQUESTS:-on}
    # An empty value leaves the default in force.
    CASINO_ALLOWED_HOSTS: ${CASINO_ALLOWED_HOSTS:-}
    CASINO_BEACON_CHAIN: ${CASINO_BEACON_CHAIN:-}
    CASINO_BEACON_URLS: ${CASINO_BEACON_URLS:-}
    CASINO_CORS_ORIGINS: ${CASINO_CORS_ORIGINS:-}
    CASINO_CURRENCY: ${CASINO_CURRENCY:-}
    CASINO_EXPORT_SCHEDULE: ${CASINO_EXPORT_SCHEDULE:-}
    CASINO_EXPORT_STORE: ${CASINO_EXPORT_STORE:-}
    CASINO_HELP_URL: ${CASINO_HELP_URL:-}
    CASINO_LOG_JSON: ${CASINO_LOG_JSON:-}
    CASINO_OUTBOUND_HOSTS: ${CASINO_OUTBOUND_HOSTS:-}
    CASINO_POOLER: ${CASINO_POOLER:-}
    CASINO_PUBLIC_URL: ${CASINO_PUBLIC_URL:-}
    CASINO_RATE_LIMIT: ${CASINO_RATE_LIMIT:-}
    CASINO_REALITY_CHECK_MINUTES: ${CASINO_REALITY_CHECK_MINUTES:-}
    CASINO_REGISTRATION: ${CASINO_REGISTRATION:-}
    CASINO_S3_ACCESS_KEY: ${CASINO_S3_ACCESS_KEY:-}
    CASINO_S3_REGION: ${CASINO_S3_REGION:-}
    CASINO_S3_SECRET_KEY: ${CASINO_S3_SECRET_KEY:-}
    CASINO_S3_URL: ${CASINO_S3_URL:-}
    CASINO_REPLICA_URL: ${CASINO_REPLICA_URL:-}
    CASINO_THREADS: ${CASINO_THREADS:-}
    CASINO_TIME_ZONE: ${CASINO_TIME_ZONE:-}
    CASINO_TOKEN_HOURS: ${CASINO_TOKEN_HOURS:-}
    CASINO_TRUSTED_PROXIES: ${CASINO_TRUSTED_PROXIES:-}

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    logging: *logging
    environment:
      POSTGRES_USER: casino
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see .env.example}
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which stays closed while the image creates the database.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, casino]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    logging: *logging
    # Nothing in it needs keeping. The limit bounds the tasks that pile up while no worker runs.
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  setup:
    <<: *casino
    command: [casino, setup, --app-role, casino_app]
    environment:
      <<: *environment
      DATABASE_URL: postgres://casino:${POSTGRES_PASSWORD:?see .env.example}@postgres:5432/casino
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *casino
    command: [casino, serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["${WEB_ADDRESS:-127.0.0.1:8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      timeout: 5s
      start_period: 60s

  worker:
    <<: *casino
    command: [celery, -A, casino, worker]
    healthcheck:
      test: [CMD-SHELL, "celery -A casino inspect ping --timeout 10 --destination celery@$$(hostname)"]
      interval: 60s
      start_period: 60s

  beat:
    <<: *casino
    command: [celery, -A, casino, beat]
    healthcheck:
      test: [CMD-SHELL, "celery -A casino inspect ping --timeout 10 --destination celerybeat@$$(hostname)"]
      interval: 60s
      start_period: 60s

volumes:
  exports:
  postgres:
