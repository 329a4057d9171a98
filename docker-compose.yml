# docker compose up                       serves on 127.0.0.1:8000
# docker compose up --scale samesense=4   runs four replicas behind nginx
services:
  samesense:
    build:
      context: .
      args:
        DOWNLOAD: ${SAMESENSE_DOWNLOAD:-}
    environment:
      SAMESENSE_API_KEY: ${SAMESENSE_API_KEY:-}
      SAMESENSE_WORKERS: ${SAMESENSE_WORKERS:-1}
    read_only: true
    tmpfs: [/tmp] # for the metrics' counters
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 70s # longer than SAMESENSE_SHUTDOWN_SECONDS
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
