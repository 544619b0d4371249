# docker build -t infoscraper .                      pages, feeds and mail
# docker build -t infoscraper --target chromium .    and pages that need their scripts

FROM node:22-slim AS build
# better-sqlite3 is compiled where it has no ready binary.
RUN apt-get update && apt-get install -y --no-install-recommends python3 make g++
WORKDIR /app
COPY package.json package-lock.json build.js tsconfig.json ./
COPY src src
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-slim AS base
# As the first process, tini passes a stop on, and clears away the processes that Chromium leaves.
RUN apt-get update && apt-get install -y --no-install-recommends tini && rm -rf /var/lib/apt/lists/*
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY package.json /app/
COPY config/examples.xml /app/config/
COPY config/examples /app/config/examples
RUN ln -s /app/dist/cli/main.js /usr/local/bin/infoscraper && install -d -o node -g node /data
ENV INFOSCRAPER_HOME=/data INFOSCRAPER_HOST=0.0.0.0 MALLOC_ARENA_MAX=1
WORKDIR /data
VOLUME /data
EXPOSE 8480
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:8480/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--"]
CMD ["sh", "-c", "{ [ -d config ] || infoscraper init; } && exec infoscraper start"]

FROM base AS chromium
RUN apt-get update && apt-get install -y --no-install-recommends chromium && rm -rf /var/lib/apt/lists/*
# Chromium's own sandbox needs namespaces, which a container may not make.
RUN echo 'export CHROMIUM_FLAGS="$CHROMIUM_FLAGS --no-sandbox"' > /etc/chromium.d/container
USER node

FROM base AS plain
USER node
