# Put POSTGRES_PASSWORD and your platform's settings in .env, then: docker compose up --build --scale worker=3
name: deskhand

x-deskhand: &deskhand
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://deskhand@postgres/deskhand
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis
    HOST: 0.0.0.0
    PORT: "3000"
    WORKER_PORT: "3000"
  # A deskhand.yaml beside this file is built into the image. To change it without a build, see docs/hosting.md.
  # For a model on this machine: OPENAI_BASE_URL=http://host.docker.internal:11434/v1
  extra_hosts: ["host.docker.internal:host-gateway"]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
    interval: 10s
    start_period: 30s
  # Long enough for the turns in hand to reach the model's deadline.
  stop_grace_period: 45s

services:
  web:
    <<: *deskhand
    command: [deskhand, start, --role, web]
    ports: ["127.0.0.1:3000:3000"]

  worker:
    <<: *deskhand
    command: [deskhand, start, --role, worker]
    deploy: { replicas: 2 }

  postgres:
    image: postgres:17
    restart: unless-stopped
    # Each Deskhand process takes up to DATABASE_CONNECTIONS, which is 20 unless set.
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: deskhand
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, deskhand]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes: [redis:/data]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  postgres:
  redis:
