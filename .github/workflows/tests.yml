name: tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: .ci/run

  # The README's first command, then the tests that need no browser, terminal or POSIX signal.
  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install -q -e ".[dev]"
      - run: rulewright run brethren --with crossfire.rules --players 4 --seed 7
      - run: rulewright print brethren --with crossfire.rules -o rules.pdf
      - run: rulewright simulate brethren --games 200 --jobs 2 --bots random
      - run: >-
          python -m pytest -n auto tests/compiler tests/diagnostics tests/games tests/interpreter
          tests/language tests/tables tests/wasm tests/cli/test_other_systems.py
        env:
          PYTHONUTF8: "1"
