name: e2e-review
description: Reviews the Playwright and Cypress tests that a pull request changes, and comments on it
inputs:
  paths:
    description: The files and folders to review, one on each line
    default: .
  fail-on:
    description: "What fails the job: a list of IDs and p0, p0-candidate, p1, p2 or none. By default the config's, or p0,W3"
    default: ""
  model:
    description: "A language model to judge the changed tests, such as anthropic:NAME, with any fallbacks on further lines. Give its key in env"
    default: ""
  token:
    description: A token that may read the repository and write to its pull requests
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - name: Fetch the change's history
      id: history
      shell: bash
      env:
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        HEAD: ${{ github.event.pull_request.head.sha || github.sha }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/fetch-history.sh"

    - name: Identify the action's source
      id: source
      shell: bash
      working-directory: ${{ github.action_path }}
      run: echo "hash=$(find . -type f -not -path './.git/*' -print0 | sort -z | xargs -0 cat | git hash-object --stdin)" >>"$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/e2e-review-bin
        key: e2e-review-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false

    - name: Build e2e-review
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        GOBIN: ${{ runner.temp }}/e2e-review-bin
        GOWORK: "off"
        CGO_ENABLED: "1"
      run: go install -trimpath ./cmd/e2e-review

    # Saved here, because a cache is otherwise saved only by a job that ends green. One that a pull request saves is its
    # own; the one from a push to the default branch serves them all.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/e2e-review-bin
        key: ${{ steps.cache.outputs.cache-primary-key }}

    # With the answers of the earlier runs, a push costs only the tests that it changes, and the comments stay as they are.
    - if: inputs.model != ''
      id: answers
      uses: actions/cache/restore@v4
      with:
        path: ~/.cache/e2e-review/answers
        key: e2e-review-answers-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: e2e-review-answers-${{ github.job }}-

    - name: Review
      shell: bash
      env:
        E2E_REVIEW: ${{ runner.temp }}/e2e-review-bin/e2e-review
        BASE: ${{ steps.history.outputs.base }}
        HEAD: ${{ github.sha }}
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        MODELS: ${{ inputs.model }}
        HAS_NO_SECRETS: ${{ github.event_name == 'pull_request' && (github.event.pull_request.head.repo.full_name != github.repository || github.actor == 'dependabot[bot]') }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/comment.sh"

    - if: ${{ !cancelled() && steps.answers.outcome == 'success' }}
      uses: actions/cache/save@v4
      with:
        path: ~/.cache/e2e-review/answers
        key: ${{ steps.answers.outputs.cache-primary-key }}
