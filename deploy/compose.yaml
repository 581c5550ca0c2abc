# Put the three required variables, and any other setting, into deploy/.env. See docs/guides/hosting/hosting.md.
name: evalhub

x-evalhub: &evalhub
  build:
    context: ..
    args: [EXTRAS]
  init: true
  restart: unless-stopped
  volumes: ["home:/data", "models:/models"]
  depends_on:
    database: {condition: service_healthy}
  env_file: .env
  environment:
    HF_HOME: /models
    DATABASE_URL: postgres://evalhub:${POSTGRES_PASSWORD:?}@database/evalhub
    EVALHUB_SECRET_KEY: ${EVALHUB_SECRET_KEY:?}
    EVALHUB_URL: ${EVALHUB_URL:?}
    # The proxy arrives from Docker's gateway, and only this machine can reach the port.
    EVALHUB_TRUSTED_PROXY: "*"

services:
  web:
    <<: *evalhub
    command: serve --host 0.0.0.0 --no-workers
    ports: ["127.0.0.1:8000:8000"]
  worker:
    <<: *evalhub
    command: worker
  database:
    image: postgres:17
    restart: unless-stopped
    volumes: ["database:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: evalhub
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username evalhub
      interval: 5s

volumes:
  home:
  models:
  database:
