# docker compose up                       serves on 127.0.0.1:8000
# docker compose up --scale samesense=4   runs four replicas behind nginx
services:
  samesense:
    build: .
    environment:
      SAMESENSE_API_KEY: ${SAMESENSE_API_KEY:-}
      SAMESENSE_ALLOWED_HOSTS: ${SAMESENSE_ALLOWED_HOSTS:-localhost}
      SAMESENSE_WORKERS: ${SAMESENSE_WORKERS:-1}
      SAMESENSE_DATABASE: postgresql://samesense:${SAMESENSE_DATABASE_PASSWORD:-samesense}@postgres/samesense
    depends_on:
      postgres:
        condition: service_healthy
    read_only: true
    tmpfs: [/tmp] # for the metrics' counters
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 70s # longer than SAMESENSE_SHUTDOWN_SECONDS
    restart: unless-stopped

  # Holds the collections for all replicas. Only the other services can reach it.
  postgres:
    image: pgvector/pgvector:pg17
    environment:
      POSTGRES_USER: samesense
      POSTGRES_PASSWORD: ${SAMESENSE_DATABASE_PASSWORD:-samesense}
    volumes:
      - collections:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=samesense]
      interval: 5s
    restart: unless-stopped

  nginx:
    image: nginx:1.31-alpine
    ports:
      - ${SAMESENSE_PUBLISH:-127.0.0.1:8000}:8080
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/nginx.conf:ro
    depends_on:
      samesense:
        condition: service_healthy
    stop_grace_period: 70s
    restart: unless-stopped

volumes:
  collections:
