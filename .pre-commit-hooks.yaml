- id: e2e-review
  name: e2e-review
  description: Finds Playwright and Cypress tests that stay green while their feature is broken
  language: golang
  entry: e2e-review pre-commit
  args: ["--"]
  files: \.[cm]?[jt]sx?$
  always_run: true # deleting a helper or changing a config can weaken a test too
  require_serial: true
