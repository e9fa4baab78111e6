name: ci
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ci-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    env:
      E2E_REVIEW_CHROMIUM: /usr/bin/google-chrome # the runner's own; Ubuntu's chromium package only installs a snap
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the steps install from a clone of the checkout
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: .ci/run
