name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  unit:
    name: Python ${{ matrix.python }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.9", "3.10", "3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: tests/requirements*.txt
      - name: Test with and without numpy
        run: tests/run
        env:
          PYTHON: python
          RECALL_STEPS: unit plain

  linux:
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { step: lint, name: "ruff, mypy, bandit and import-linter" }
          - { step: e2e, name: End to end }
          - { step: bench, name: Benchmark }
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0  # The update tests start from the last release's commit.
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: tests/requirements*.txt
      - name: Let the runner's user make a network namespace
        if: matrix.step == 'e2e'
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: tests/run
        env:
          RECALL_REQUIRE_E2E: "1"
          RECALL_STEPS: ${{ matrix.step }}

  manifests:
    name: Plugin manifests and workflows
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: npm install --no-audit --no-fund
        working-directory: tests/e2e
      - name: Validate the marketplace and the plugin
        run: |
          claude=tests/e2e/node_modules/@anthropic-ai/claude-code-linux-x64/claude
          "$claude" plugin validate --strict .claude-plugin/marketplace.json
          "$claude" plugin validate --strict .claude-plugin/plugin.json
      - uses: docker://rhysd/actionlint:1.7.12
