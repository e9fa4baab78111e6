// Package e2ereview holds the files of this repository that `e2e-review init` copies into a project.
package e2ereview

import _ "embed"

// Skill teaches a coding agent to use the review.
//
//go:embed SKILL.md
var Skill string

// ActionWorkflow runs the GitHub Action that its OWNER/e2e-review@REF names.
//
//go:embed packaging/action/workflow.yml
var ActionWorkflow string
