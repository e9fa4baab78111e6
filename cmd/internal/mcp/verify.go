package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"e2e-review/browser/playwright"
	"e2e-review/browser/verify"
	"e2e-review/cmd/internal/review"
	"e2e-review/scanner/finding"
)

const maxImages = 3

type verifyInput struct {
	Path    string `json:"path" jsonschema:"a spec or a folder in the project"`
	Line    int    `json:"line,omitempty" jsonschema:"a line of one test or suite; by default every test of the path"`
	Project string `json:"project,omitempty" jsonschema:"the Playwright project; by default the first that uses Chromium"`
}

type verifyOutput struct {
	Verdict  string         `json:"verdict" jsonschema:"passed: each test noticed a fault in the app; failed: one stays green while its feature is broken; unproven: neither was shown; blocked: one could not be tried; incomplete: part of the source was not read"`
	Summary  string         `json:"summary"`
	Tests    []verifiedTest `json:"tests" jsonschema:"the gravest first, 100 at most"`
	Findings []item         `json:"findings" jsonschema:"on these tests, the most urgent first"`
}

type verifiedTest struct {
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Title   string   `json:"title"`
	Verdict string   `json:"verdict"`
	Checks  []string `json:"checks,omitempty" jsonschema:"each fault, and what the test did"`
	Notes   []string `json:"notes,omitempty" jsonschema:"first, why it is blocked or unproven"`
}

func (s *server) addVerifyTool(host *sdk.Server) {
	sdk.AddTool(host, &sdk.Tool{
		Name: "verify", Title: "Prove in a browser that a test can fail",
		Description: "RUNS the project's Playwright tests as they are saved, then against faults in the app, and says which faults each noticed. " +
			"Use it to prove a new or repaired test. It takes several times as long as the tests, and their writes reach the local app.",
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(true)},
	}, s.verify)
}

func (s *server) verify(ctx context.Context, call *sdk.CallToolRequest, in verifyInput) (*sdk.CallToolResult, verifyOutput, error) {
	if _, err := s.request([]string{in.Path}, nil); err != nil {
		return nil, verifyOutput{}, err
	}
	s.running.Lock() // two runs would want the same port
	defer s.running.Unlock()
	request := review.VerifyRequest{Dir: s.project.Dir, Targets: []review.Target{{Path: in.Path, Line: in.Line}}}
	request.Checks, request.Project, request.Chromium = verify.DefaultChecks(), in.Project, s.options.Chromium
	request.Progress = progressOf(ctx, call)
	result, err := s.service.Verify(ctx, request)
	if err != nil {
		return nil, verifyOutput{}, err
	}
	gravity := []finding.Status{finding.Failed, finding.Blocked, finding.Unproven, finding.Passed}
	tests := slices.Clone(result.Runtime.Tests)
	slices.SortStableFunc(tests, func(a, b finding.Verification) int {
		return slices.Index(gravity, a.Status) - slices.Index(gravity, b.Status)
	})
	out := verifyOutput{Verdict: string(result.Runtime.Verdict), Summary: result.Runtime.Line(), Tests: []verifiedTest{}, Findings: paging{}.page(result).Findings}
	if result.Incomplete() {
		out.Verdict = "incomplete"
	}
	for _, test := range tests[:min(len(tests), maxLimit)] {
		out.Tests = append(out.Tests, verifiedTestOf(result, test))
	}
	content, err := contentOf(out, tests[:min(len(tests), maxImages)])
	return &sdk.CallToolResult{Content: content}, out, err
}

func progressOf(ctx context.Context, call *sdk.CallToolRequest) func(step string) {
	steps := 0.0
	return func(step string) {
		if token := call.Params.GetProgressToken(); token != nil {
			steps++
			// A client that has gone cancels the call too.
			_ = call.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: steps, Message: step})
		}
	}
}

func verifiedTestOf(result *review.Result, test finding.Verification) verifiedTest {
	out := verifiedTest{File: result.Path(test.File), Line: test.Line, Title: short(test.Title), Verdict: string(test.Status)}
	for _, check := range test.Checks {
		out.Checks = append(out.Checks, short(fmt.Sprintf("%s %s: %s", check.ID, check.Outcome, check.Message)))
	}
	for _, note := range append([]string{test.Reason}, test.Notes...) {
		if note != "" {
			out.Notes = append(out.Notes, short(note))
		}
	}
	return out
}

// contentOf gives the result as text, for clients that read nothing else, and the page at the end of each test's last run.
func contentOf(out verifyOutput, tests []finding.Verification) ([]sdk.Content, error) {
	text, err := json.Marshal(out)
	content := []sdk.Content{&sdk.TextContent{Text: string(text)}}
	for _, test := range tests {
		last := test.FirstRun
		for _, check := range test.Checks {
			if len(check.Runs) > 0 {
				last = &check.Runs[len(check.Runs)-1]
			}
		}
		if last == nil {
			continue
		}
		if picture, err := os.ReadFile(filepath.Join(last.Evidence, playwright.ScreenshotFile)); err == nil { // not every run has one
			caption := short(fmt.Sprintf("The page at the end of %q. Fault: %s", test.Title, last.Fault))
			content = append(content, &sdk.TextContent{Text: caption}, &sdk.ImageContent{Data: picture, MIMEType: "image/png"})
		}
	}
	return content, err
}
