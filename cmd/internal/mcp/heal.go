package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"e2e-review/cmd/internal/review"
	"e2e-review/scanner/finding"
)

type healInput struct {
	verifyInput
	LastFailed bool `json:"lastFailed,omitempty" jsonschema:"only the tests that failed in Playwright's last run"`
}

type healOutput struct {
	Summary string            `json:"summary"`
	Patch   string            `json:"patch" jsonschema:"the proven repairs, for git apply; nothing has been written"`
	Tests   []finding.Healing `json:"tests" jsonschema:"all but the healthy ones, 100 at most. A regression means that the app is at fault: mend the app, not the test"`
}

func (s *server) addHealTool(host *sdk.Server) {
	sdk.AddTool(host, &sdk.Tool{
		Name: "heal", Title: "Repair red and false-green tests without hiding a bug",
		Description: "RUNS the project's Playwright tests, and tells a test that has drifted from an app that is broken. It gives a patch for drifted " +
			"locators and for tests that cannot fail, each proven in a browser, and writes no file. The tests' writes reach the local app.",
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(true)},
	}, s.heal)
}

func (s *server) heal(ctx context.Context, call *sdk.CallToolRequest, in healInput) (*sdk.CallToolResult, healOutput, error) {
	if _, err := s.request([]string{in.Path}, nil); err != nil {
		return nil, healOutput{}, err
	}
	s.running.Lock()
	defer s.running.Unlock()
	var request review.HealRequest
	request.Dir, request.Targets = s.project.Dir, []review.Target{{Path: in.Path, Line: in.Line}}
	request.Project, request.Chromium, request.LastFailed, request.Progress = in.Project, s.options.Chromium, in.LastFailed, progressOf(ctx, call)
	healed, err := s.service.Heal(ctx, request)
	if err != nil {
		return nil, healOutput{}, err
	}
	healing := healed.HealingDocument().Healing
	out := healOutput{Summary: healing.Line(), Patch: healing.Patch, Tests: []finding.Healing{}}
	for _, test := range healing.Tests {
		if test.Health != finding.Healthy && len(out.Tests) < maxLimit {
			out.Tests = append(out.Tests, test)
		}
	}
	return nil, out, nil
}
