name: Try the newest dependencies

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install -e ".[book,dev]"
      - run: pytest -n auto
      - if: ${{ !cancelled() }}
        run: jupyter-book build . -W -n --keep-going --all
