# Publishes feeds/ to GitHub Pages every hour. In your copy of this repository, save it as .github/workflows/pages.yml,
# have Pages deploy from Actions, and set <server url="…"/> to the address of your Pages.
name: Publish feeds

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

# Two runs at once would each begin with the same database.
concurrency: feeds

jobs:
  publish:
    runs-on: ubuntu-latest
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci

      # The latest one is restored, and a new one is saved.
      - name: Keep the database
        uses: actions/cache@v4
        with:
          path: data
          key: data-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: data-

      - name: Refuse private feeds, since Pages and the cache are public
        run: |
          node dist/cli/main.js status --json > "$RUNNER_TEMP/status.json" || [ $? = 1 ]
          private=$(jq -r '.[] | select(.private) | .id' "$RUNNER_TEMP/status.json")
          if [ -n "$private" ]; then
            echo "::error::These feeds read mail or log in, so remove them: ${private//$'\n'/ }"
            exit 1
          fi

      - run: node dist/cli/main.js run --allow-failures
      - uses: actions/upload-pages-artifact@v3
        with:
          path: feeds
      - uses: actions/deploy-pages@v4
