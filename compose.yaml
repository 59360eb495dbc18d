# docker compose up --build --scale server=3
name: boardroom

services:
  proxy:
    image: nginx:stable-alpine
    ports: ["${PORT:-8000}:8000"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/nginx.conf:ro"]
    depends_on:
      server: { condition: service_healthy }
    restart: unless-stopped

  server:
    build: .
    init: true
    env_file: [{ path: .env, required: false }]
    environment:
      # The password is not in the URL, where some of its signs would have to be escaped.
      # A BOARDROOM_DATABASE_URL in .env wins over this one.
      DATABASE_URL: postgresql://boardroom@postgres/boardroom
      PGPASSWORD: ${POSTGRES_PASSWORD:-boardroom}
      # Where the proxy looks for it, whatever .env says.
      BOARDROOM_HOST: 0.0.0.0
      BOARDROOM_PORT: 8000
      # Only the proxy can reach the replicas, and it replaces X-Forwarded-For.
      BOARDROOM_TRUSTED_PROXIES: "*"
    depends_on:
      postgres: { condition: service_healthy }
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: boardroom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-boardroom}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the image's first start answers on its Unix socket too early.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=boardroom"]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
