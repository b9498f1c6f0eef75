# docker compose up                                  one server on SQLite, at 127.0.0.1:8000
# POSTGRES_PASSWORD=... docker compose up replica    two on PostgreSQL, at ports 8001 and 8002
# docker compose --profile watch up                  one server, and a camera: see docs/door.md
# ANYLIGHT_* settings, and the password, may go in a file named .env beside this one.
name: anylight

x-container: &container
  build: .
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-server: &server
  <<: *container
  env_file:
    - path: .env
      required: false
  volumes:
    - data:/data # It holds the key too, so every server has the same one.

services:
  anylight:
    <<: *server
    ports: ["127.0.0.1:8000:8000"]

  # It gets the door key alone: neither the other settings nor the server's data.
  watch:
    <<: *container
    build: {context: ., args: {EXTRAS: watch}}
    profiles: [watch]
    command: [anylight, watch, --json]
    environment:
      ANYLIGHT_URL: http://anylight:8000
      ANYLIGHT_API_KEY: ${ANYLIGHT_DOOR_KEY:-}
      WATCH_SOURCE: ${WATCH_SOURCE:-}
      WATCH_WEBHOOK: ${WATCH_WEBHOOK:-}
    healthcheck:
      disable: true # The image's asks for a server.
    depends_on: [anylight]

  replica:
    <<: *server
    profiles: [postgres]
    deploy:
      replicas: 2
    ports: ["127.0.0.1:8001-8002:8000"]
    environment:
      ANYLIGHT_DATABASE_URL: postgresql://anylight@postgres/anylight
      PGPASSWORD: ${POSTGRES_PASSWORD:-}
    networks: [default, database]
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    profiles: [postgres]
    environment:
      POSTGRES_USER: anylight
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-} # With none, PostgreSQL says so and stops.
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [database]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, anylight]
      interval: 2s
      retries: 30

networks:
  database:
    internal: true

volumes:
  data:
  postgres:
