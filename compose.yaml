# docker compose up --build --scale worker=4

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    redis:
      condition: service_healthy

services:
  web:
    <<: *app
    environment:
      REGRETLAB_BROKER_URL: redis://redis:6379/0
      REGRETLAB_PUBLIC_URL: ${REGRETLAB_PUBLIC_URL:-}
      REGRETLAB_PROXIES: ${REGRETLAB_PROXIES:-0}
    ports:
      # Only this machine can connect, unless REGRETLAB_HOST=0.0.0.0.
      - ${REGRETLAB_HOST:-127.0.0.1}:${REGRETLAB_PORT:-8050}:8050
    volumes:
      - data:/data

  worker:
    <<: *app
    command: [worker]
    environment:
      REGRETLAB_BROKER_URL: redis://redis:6379/0
      REGRETLAB_WORKERS: 1
    # The image's check asks the web server, which a worker does not run.
    healthcheck:
      disable: true

  # It has no published port and no volume: all that it holds can be rebuilt.
  redis:
    image: redis:7-alpine
    command: [redis-server, --save, "", --maxmemory, 512mb, --maxmemory-policy, volatile-lru]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
