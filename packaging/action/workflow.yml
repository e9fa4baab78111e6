name: e2e-review
on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: e2e-review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/e2e-review@REF # where your copy of e2e-review is
