# Opens one pull request for each workflow folder whose tools have newer versions.
# Save this as .github/workflows/upgrade.yml, and open_pull_requests.py as .github/open_pull_requests.py.
name: Upgrade tools

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: upgrade-tools

jobs:
  upgrade:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install gxsmith
        run: pip install "git+https://github.com/OWNER/gxsmith@v0.2.0"
      # A cache entry never changes, so each run restores the newest one and saves its own.
      - uses: actions/cache/restore@v4
        with:
          path: ~/.cache/gxsmith
          key: gxsmith-tools-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: gxsmith-tools-
      # Exit 1 means that a step needs a person, which its pull request then says.
      - name: Work out the upgrades
        run: gxsmith upgrade workflows --dry-run --format json > "$RUNNER_TEMP/upgrade.json" || test $? = 1
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: ~/.cache/gxsmith
          key: gxsmith-tools-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Open the pull requests
        env:
          # With the job's own token, the pull requests start no checks. Give a bot account's token as UPGRADE_TOKEN.
          GH_TOKEN: ${{ secrets.UPGRADE_TOKEN || github.token }}
        run: |
          gh auth setup-git
          python .github/open_pull_requests.py "$RUNNER_TEMP/upgrade.json" >> "$GITHUB_STEP_SUMMARY"
