package review_test

import (
	"cmp"
	"strings"
	"sync/atomic"
	"testing"

	"e2e-review/cmd/internal/review"
	"e2e-review/report"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git/gittest"
)

// countedQuery counts how often it is answered.
type countedQuery struct{ answers *atomic.Int32 }

func (countedQuery) SearchTerms() []string { return nil }

func (q countedQuery) Answer(*scanner.Session) scanner.Answer {
	q.answers.Add(1)
	return scanner.Answer{Message: "found"}
}

// askingService has a pattern #99, which asks a query about each call of a method.
func askingService(method string, answers *atomic.Int32) *review.Service {
	service := review.New("test")
	service.Patterns = append([]*scanner.Pattern{{
		Rule: finding.Rule{ID: "#99", Severity: finding.P2},
		Unit: func(pass *scanner.Pass) {
			for step := range pass.Unit.Steps() {
				if step.Name == method {
					pass.Report(scanner.Hit{Step: step, Ask: countedQuery{answers}})
				}
			}
		},
	}}, service.Patterns...)
	return service
}

func TestAnUnwantedPatternAsksOnlyWhereItCouldChangeTheReview(t *testing.T) {
	const off = `{"patterns": {"99": "off", "9": "off"}}`
	justified := string(replaced(cartSpec, "  await page.goto", "  // JUSTIFIED: it is the only page\n  await page.goto"))
	for name, c := range map[string]struct {
		request              review.Request
		method, config, spec string
		asks                 bool
		says                 string
	}{
		"wanted":               {method: "goto", asks: true, says: "2 total"},
		"ignored":              {method: "goto", request: review.Request{Ignore: []string{"99"}}, says: "1 total"},
		"not among --only":     {method: "goto", request: review.Request{Only: []string{"9"}}, says: "1 total"},
		"off":                  {method: "goto", config: off, says: "at least 1 finding turned off"},
		"off elsewhere":        {method: "goto", config: `{"overrides": [{"paths": ["old"], "patterns": {"99": "off"}}]}`, asks: true, says: "2 total"},
		"ignored in a diff":    {method: "goto", request: review.Request{Diff: "HEAD~1", Ignore: []string{"99"}}, says: "1 total"},
		"turned off by a diff": {method: "goto", request: review.Request{Diff: "HEAD~1"}, config: off, asks: true, says: "waives 2 findings"},
		"shares an anchor":     {method: "waitForTimeout", request: review.Request{Only: []string{"9"}}, asks: true, says: "Also: #99"},
		"uses a comment":       {method: "goto", config: off, spec: justified, asks: true, says: "Not counted: 1 finding turned off"},
	} {
		t.Run(name, func(t *testing.T) {
			repository := gittest.New(t)
			repository.Commit("helpers.ts", cartHelper, "e2e-review.json", "{}")
			repository.Commit("cart.spec.ts", cmp.Or(c.spec, cartSpec), "e2e-review.json", cmp.Or(c.config, "{}"))
			var answers atomic.Int32
			c.request.Dir = repository.Root
			result, err := askingService(c.method, &answers).Review(t.Context(), c.request)
			if err != nil {
				t.Fatal(err)
			}
			var text strings.Builder
			if err := report.Text(&text, &result.Report); err != nil {
				t.Fatal(err)
			}
			if asks := answers.Load() > 0; asks != c.asks || !strings.Contains(text.String(), c.says) || strings.Contains(text.String(), "can be removed") {
				t.Errorf("asks: %t, want %t and %q in:\n%s", asks, c.asks, c.says, &text)
			}
		})
	}
}
