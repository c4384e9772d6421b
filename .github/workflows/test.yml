name: Test what users get

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1" # the wheel alone, since a dependency's new version can break it with no commit

permissions:
  contents: read

jobs:
  readme:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: make demo
      - run: make test
      - run: make lint

  wheel:
    needs: readme
    if: ${{ !failure() && !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/wheel

  extras:
    needs: wheel
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/extras
