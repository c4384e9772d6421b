# Refreshes the machine translations through the official APIs, and opens a pull request with the verdict.
# It does nothing until the repository has the secret DEEPL_AUTH_KEY or GOOGLE_TRANSLATE_API_KEY.
# In the repository's settings, also allow GitHub Actions to create pull requests.
name: Refresh machine translations

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: refresh

jobs:
  refresh:
    runs-on: ubuntu-latest
    env:
      IDIOMKIT_URL: ${{ vars.IDIOMKIT_URL }}
      ENGINES: ${{ secrets.DEEPL_AUTH_KEY && 'deepl ' || '' }}${{ secrets.GOOGLE_TRANSLATE_API_KEY && 'google' || '' }}
      BRANCH: refresh-translations
      OLDER_THAN: 30 # days
      LIMIT: 5000 # idioms for each engine in one run
    steps:
      - if: env.ENGINES
        uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - if: env.ENGINES
        uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - if: env.ENGINES
        name: Install idiomkit
        run: pip install "git+${IDIOMKIT_URL:?Name the git URL of idiomkit with idiomkit init --install-from URL}"
      - if: env.ENGINES
        name: Refresh, and open or update the pull request
        env:
          DEEPL_AUTH_KEY: ${{ secrets.DEEPL_AUTH_KEY }}
          GOOGLE_TRANSLATE_API_KEY: ${{ secrets.GOOGLE_TRANSLATE_API_KEY }}
          GH_TOKEN: ${{ github.token }}
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          open=$(gh pr list --head "$BRANCH" --json number --jq length)
          git switch --create "$BRANCH"
          # What an open pull request has is not paid for again.
          if [ "$open" != 0 ]; then git merge --no-edit "origin/$BRANCH"; fi
          code=0
          for engine in $ENGINES; do
            idiomkit collect "$engine" --via api --older-than "$OLDER_THAN" --limit "$LIMIT" || code=$?
          done
          git add data idiomkit.toml
          if git diff --cached --quiet; then exit "$code"; fi
          git commit --message "Refresh machine translations"
          git push --force origin "$BRANCH"
          body="$RUNNER_TEMP/body.md"
          { idiomkit diff || echo "No verdict: see the log of the run."; } | sed '/^$/,$d' >"$body"
          { echo '```'; idiomkit status; echo '```'; } >>"$body"
          if [ "$open" = 0 ]; then
            gh pr create --head "$BRANCH" --title "Refresh machine translations" --body-file "$body"
          else
            gh pr edit "$BRANCH" --body-file "$body"
          fi
          exit "$code"
