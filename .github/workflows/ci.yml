name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: bash .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: walker
          path: build/
      - run: PATH="$PWD/.venv/bin:$PATH" sh examples/crank_study.sh
      - uses: actions/upload-artifact@v4
        with:
          name: crank-study
          path: crank-study/
