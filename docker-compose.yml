# docs/deployment.md explains the profiles. A variable with no value here is passed on from .env or the shell, if set there.
name: karl

x-karl: &karl
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 45s
  depends_on:
    postgres:
      condition: service_healthy
  volumes:
    - data:/data # indexes, models and the admin token, which all replicas and workers share
    - socket:/var/run/postgresql
    - ${GRAPHS:-./graphs}:/graphs:ro
  environment:
    KARL_DATABASE_URL: postgres://karl@/karl?host=/var/run/postgresql
    KARL_GRAPH:
    KARL_GRAPH_NAME:
    KARL_ENDPOINT:
    KARL_ENDPOINT_GRAPH:
    KARL_ADMIN_TOKEN:
    KARL_READ_TOKEN:
    KARL_PUBLIC:
    KARL_NO_WORKER:

services:
  karl:
    <<: *karl
    ports: ["127.0.0.1:8080:8080"]

  # It has no network, so it needs no password: only those that mount its socket can reach it.
  postgres:
    image: postgres:17
    network_mode: none
    restart: unless-stopped
    environment:
      POSTGRES_USER: karl
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - postgres:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=karl]
      interval: 2s
      retries: 60

  replica:
    <<: *karl
    profiles: [replicas]
    ports: ["127.0.0.1:8081-8089:8080"]
    deploy:
      replicas: ${REPLICAS:-2}

  worker:
    <<: *karl
    profiles: [gpu]
    build:
      context: .
      args:
        DEVICE: cuda
    command: [calibrate, --worker, --device=cuda]
    healthcheck:
      disable: true
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  virtuoso:
    image: openlink/virtuoso-opensource-7:7
    profiles: [virtuoso]
    restart: unless-stopped
    environment:
      DBA_PASSWORD: # without one, the image makes a random one
      VIRT_Parameters_DirsAllowed: ., /graphs
    volumes:
      - virtuoso:/database
      - ${GRAPHS:-./graphs}:/graphs:ro

volumes:
  data:
  postgres:
  socket:
  virtuoso:
