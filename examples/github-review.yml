# Reviews each pull request, comments on it, and fails on a confirmed finding of high severity or worse.
# Save it as .github/workflows/review.yml. It needs the two secrets below, and a repository variable
# REBUTTAL_SOURCE that pip can install Rebuttal from: git+URL@COMMIT.
name: Review

on: pull_request

permissions:
  contents: read
  pull-requests: write
  security-events: write

concurrency:
  group: review-${{ github.event.number }}
  cancel-in-progress: true

jobs:
  review:
    # A pull request from a fork gets no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      # The base, so that the config is not the pull request's own. Rebuttal fetches the head.
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          fetch-depth: 0

      - name: Install
        env:
          SOURCE: ${{ vars.REBUTTAL_SOURCE }}
        run: |
          pipx install "$SOURCE"
          npm install --global @anthropic-ai/claude-code @openai/codex

      - name: Review
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CODEX_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          debate review --pr "$NUMBER" --tools claude,codex --no-questions \
            --comment --output review.sarif --fail-at high

      # A private repository needs GitHub's code security add-on for this step. Without it, delete the step.
      - name: Upload the findings
        if: ${{ !cancelled() && hashFiles('review.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: review.sarif
          category: rebuttal
          ref: refs/pull/${{ github.event.number }}/head
          sha: ${{ github.event.pull_request.head.sha }}
