name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    # .ci/run installs Debian packages as root, and the sandbox tests need user namespaces.
    container:
      image: python:3.11-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
      - name: Let pip clone the checkout
        run: git config --global --add safe.directory '*'
      - run: bash .ci/run
