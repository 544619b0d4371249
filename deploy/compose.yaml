# InfoScraper with FreshRSS beside it: docker compose -f deploy/compose.yaml up -d
# FreshRSS is then at http://localhost:8080/. In it, subscribe to http://infoscraper:8480/blog.xml.

services:
  infoscraper:
    build:
      context: ..
      target: plain # or chromium
    # Without a token, the server answers only to its own names.
    hostname: infoscraper
    ports: ["127.0.0.1:8480:8480"]
    volumes: ["infoscraper:/data"]
    restart: unless-stopped

  freshrss:
    image: freshrss/freshrss
    environment:
      CRON_MIN: "*/15"
      INTERNAL_HOST_ALLOWLIST: infoscraper:8480
    ports: ["127.0.0.1:8080:80"]
    volumes: ["freshrss:/var/www/FreshRSS/data"]
    depends_on:
      infoscraper:
        condition: service_healthy
    restart: unless-stopped

volumes:
  infoscraper:
  freshrss:
