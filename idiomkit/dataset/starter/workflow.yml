name: Check the dataset

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    env:
      # idiomkit is not on PyPI, so it is installed from this git URL.
      IDIOMKIT_URL: ${{ vars.IDIOMKIT_URL }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install idiomkit
        run: pip install "git+${IDIOMKIT_URL:?Name the git URL of idiomkit with idiomkit init --install-from URL}"
      - run: idiomkit check
