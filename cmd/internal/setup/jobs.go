package setup

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	e2ereview "e2e-review"
	"e2e-review/report"
	"e2e-review/scanner/source"
)

const (
	workflows    = ".github/workflows"
	gitlabConfig = ".gitlab-ci.yml"
)

var actionName = source.Regexp(`^[\w.-]+/[\w./-]+@[\w./-]+$`)

// planJobs goes by the CI that is configured, or else by where the repository is hosted.
func (p *planner) planJobs(action string) {
	onGitHub, onGitLab := action != "" || p.firstOf(workflows) != "", p.firstOf(gitlabConfig) != ""
	if !onGitHub && !onGitLab {
		remotes, _ := p.git("remote", "--verbose") // with none, there is no job to add
		onGitLab = strings.Contains(remotes, "gitlab")
		onGitHub = !onGitLab && (strings.Contains(remotes, "github") || p.firstOf(".github") != "")
	}
	if onGitHub {
		p.planWorkflow(action)
	}
	if onGitLab {
		p.planGitLabJob()
	}
}

func (p *planner) planWorkflow(action string) {
	existing, _ := os.ReadDir(p.absolute(workflows)) // there may be none yet
	for _, entry := range existing {
		if file := path.Join(workflows, entry.Name()); isSetUp(p.text(file)) {
			p.Present = append(p.Present, file)
			return
		}
	}
	change := Change{Path: path.Join(workflows, name+".yml"), Purpose: "the review of pull requests"}
	switch {
	case action != "":
		start, _, _ := strings.Cut(e2ereview.ActionWorkflow, "OWNER/e2e-review@REF")
		p.edit(change, whole(start+action+"\n"))
	case p.program.npmPackage != "":
		p.edit(change, whole(fmt.Sprintf(npmWorkflow, yamlString(p.installCommand()), yamlString(shellLine(p.program.shared, "comment")))))
	default:
		p.note("No GitHub workflow is added, since a job has to get e2e-review from somewhere. " +
			"Install its npm package, or name your copy of its repository with --action OWNER/NAME@REF, and run init again.")
	}
}

const npmWorkflow = `name: e2e-review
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
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: %s
      - run: %s
        env:
          GITHUB_TOKEN: ${{ github.token }}
`

// installCommand goes by the lockfile. The review needs no install script, and no browser.
func (p *planner) installCommand() string {
	command := "npm install --ignore-scripts"
	for _, manager := range [][2]string{
		{"package-lock.json", "npm ci --ignore-scripts"},
		{"pnpm-lock.yaml", "corepack pnpm install --frozen-lockfile --ignore-scripts"},
		{".yarnrc.yml", "corepack yarn install --immutable --mode=skip-build"},
		{"yarn.lock", "corepack yarn install --frozen-lockfile --ignore-scripts"},
		{"bun.lock", "npx --yes bun install --frozen-lockfile --ignore-scripts"},
	} {
		if p.firstOf(path.Join(p.program.npmPackage, manager[0]), manager[0]) != "" {
			command = manager[1]
			break
		}
	}
	if p.program.npmPackage != "." {
		return "(cd " + report.ShellWord(p.program.npmPackage) + " && " + command + ")"
	}
	return command
}

func (p *planner) planGitLabJob() {
	if p.program.npmPackage == "" && !isSetUp(p.text(gitlabConfig)) {
		p.note("No GitLab job is added, since a job has to get e2e-review from somewhere. Install its npm package, and run init again.")
		return
	}
	review := shellLine(p.program.shared, `scan --diff "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-origin/$CI_DEFAULT_BRANCH}"`)
	p.edit(Change{Path: gitlabConfig, Purpose: "the review of branches"}, func(text string) (string, error) {
		return insertYAML(text, fmt.Sprintf(gitlabJob, yamlString(stageIn(text)), yamlString(p.installCommand()), review))
	})
}

// The job has no rules, since one for merge requests would start a second pipeline that lacks the project's other jobs.
const gitlabJob = `e2e-review:
  stage: %s
  image: node:24
  needs: []
  inherit:
    default: [tags]
  variables:
    GIT_DEPTH: "0"
  script:
    - %s
    - git fetch origin "+refs/heads/$CI_DEFAULT_BRANCH:refs/remotes/origin/$CI_DEFAULT_BRANCH"
    - |
      %[3]s || true # for the log
      %[3]s --format gitlab --output code-quality.json
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
`

// stageIn gives a stage that a pipeline has. GitLab's default ones include "test".
func stageIn(config string) string {
	var pipeline struct{ Stages []string }
	if yaml.Unmarshal([]byte(config), &pipeline) != nil || len(pipeline.Stages) == 0 || slices.Contains(pipeline.Stages, "test") {
		return "test"
	}
	return cmp.Or(pipeline.Stages...)
}
