# Copy this to .github/workflows/bugmap.yml. Set the repository variables BUGMAP_REPOSITORY (OWNER/NAME) and
# BUGMAP_COMMIT to the clone of bugmap that you build from.
name: bugmap

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          repository: ${{ vars.BUGMAP_REPOSITORY }}
          ref: ${{ vars.BUGMAP_COMMIT }}
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go build -o bugmap .
      - uses: actions/upload-artifact@v7
        with:
          name: program
          path: bugmap

  scan:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: program
          path: ${{ runner.temp }}
      - uses: actions/cache@v5
        with:
          path: ~/.cache/huggingface/hub
          key: bugmap-model-${{ vars.BUGMAP_COMMIT }}
      # A file stays in its shard, so the next run reads only what has changed.
      - uses: actions/cache@v5
        with:
          path: ~/.cache/bugmap
          key: bugmap-scores-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: bugmap-scores-${{ matrix.shard }}-
      - run: |
          chmod +x "$RUNNER_TEMP/bugmap"
          "$RUNNER_TEMP/bugmap" scan --shard "$SHARD/$SHARDS" -o "$RUNNER_TEMP/shard-$SHARD.jsonl"
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard-${{ matrix.shard }}.jsonl

  report:
    needs: scan
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          pattern: "{program,shard-*}"
          merge-multiple: true
          path: ${{ runner.temp }}
      - run: |
          chmod +x "$RUNNER_TEMP/bugmap"
          "$RUNNER_TEMP/bugmap" merge "$RUNNER_TEMP"/shard-*.jsonl --format markdown \
            -o "$RUNNER_TEMP/bugmap.sarif" -o "$RUNNER_TEMP/bugmap.html" >>"$GITHUB_STEP_SUMMARY"
      # These two run after --fail-on has failed the job, too.
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/bugmap.sarif
          category: bugmap
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: ${{ runner.temp }}/bugmap.html
