name: e2e-review
on:
  pull_request:
  merge_group:
  push:
    branches: [main, master] # the default branch: only a build that is cached there serves every pull request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: e2e-review-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/e2e-review@REF # where your copy of e2e-review is
