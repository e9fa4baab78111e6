//go:build unix && !race

package verify_test

import (
	"encoding/json"
	"image/color"
	"image/png"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"e2e-review/scanner/finding"
)

// digest gives a verdict as the `// want` comments spell it: the checks that decided it, and the patterns confirmed.
func digest(test finding.Verification) string {
	words, patterns := []string{string(test.Status)}, []string{}
	for _, check := range test.Checks {
		if check.Outcome.Fails() || test.Status != finding.Failed && (check.Outcome == finding.Noticed || check.Outcome == finding.Stable) {
			words, patterns = append(words, check.ID), append(patterns, check.Pattern)
		}
	}
	return strings.TrimSpace(strings.Join(append(words, slices.Compact(patterns)...), " "))
}

// expect takes a digest and, after a colon, some words of the reason or of a check's message.
func (s *shop) expect(test finding.Verification, want string) {
	s.Helper()
	verdict, words, _ := strings.Cut(want, ": ")
	says := func(check finding.Check) bool { return strings.Contains(check.Message, words) }
	if digest(test) != verdict || !strings.Contains(test.Reason, words) && !slices.ContainsFunc(test.Checks, says) {
		s.Errorf("got %q, want %q: %s", digest(test), want, must(json.MarshalIndent(test, "", "  ")))
	}
}

// expectAsMarked holds each test to the `// want` comment above it.
func (s *shop) expectAsMarked(result outcome, tests, status int) {
	s.Helper()
	if len(result.Verification.Tests) != tests || result.status != status {
		s.Errorf("got %d tests and exit status %d, want %d and %d", len(result.Verification.Tests), result.status, tests, status)
	}
	for _, test := range result.Verification.Tests {
		lines := strings.Split(string(must(os.ReadFile(filepath.Join(s.dir, test.File)))), "\n")
		_, want, _ := strings.Cut(lines[test.Line-2], "// want ")
		s.expect(test, want)
		for _, check := range test.Checks {
			if check.Pattern != "" && !slices.ContainsFunc(result.Findings, func(f finding.Finding) bool {
				return f.ID == check.Pattern && f.Verdict == finding.Confirmed && slices.ContainsFunc(f.Tests, test.DeclaredAt)
			}) {
				s.Errorf("%q has no confirmed %s finding", test.Title, check.Pattern)
			}
		}
	}
}

func TestSoundTestsPassAndTheirTwinsFail(t *testing.T) {
	t.Parallel()
	s := openShop(t, newest)
	result := s.verify("pairs")
	s.expectAsMarked(result, 26, 1)
	if score := result.Verification.Score; score.Tried != 26 || score.Noticed != 13 {
		t.Errorf("the score is %+v", score)
	}
	// The server, the setup and a handful of runs, however many tests there are.
	if journal, runs := s.journal(), strings.Count(result.progress, "running"); journal != "server global-setup global-teardown" || runs > 7 {
		t.Errorf("the project's journal holds %q, after %d runs:\n%s", journal, runs, result.progress)
	}
}

func TestAnOlderPlaywright(t *testing.T) {
	t.Parallel()
	s := openShop(t, older)
	s.expectAsMarked(s.verify("pairs/esm", "pairs/commonjs", "pairs/optimistic.spec.ts", "cases/data.spec.ts:9", "cases/titles.spec.ts:53"), 8, 1)
}

func TestAVerdictRestsOnWhatTheTitlePromises(t *testing.T) {
	t.Parallel()
	s := openShop(t, newest)
	s.expectAsMarked(s.verify("cases/titles.spec.ts", "cases/data.spec.ts"), 16, 1)
}

// These run apart from tests that write, after which a page that differs is put down to their data.
func TestMarkupThatDiffersInEachRunIsNoEffect(t *testing.T) {
	t.Parallel()
	s := openShop(t, newest)
	s.expectAsMarked(s.verify("cases/changing.spec.ts"), 2, 1)
}

func TestShardsCoverEachShapeOfTestOnce(t *testing.T) {
	t.Parallel()
	s := openShop(t, newest)
	var reports []string
	for _, shard := range []string{"1/2", "2/2"} {
		result := s.verify("cases/shapes.spec.ts", "pairs/already-true.spec.ts:8", "--shard="+shard)
		if len(result.Verification.Tests) == 0 {
			t.Errorf("shard %s is empty", shard)
		}
		reports = append(reports, filepath.Join(t.TempDir(), "shard.json"))
		s.check(os.WriteFile(reports[len(reports)-1], must(json.Marshal(result.Document)), 0o600))
	}
	_, wait := s.start("merge", reports...)
	s.expectAsMarked(wait(), 8, 1)
}

func TestBlocked(t *testing.T) {
	t.Parallel()
	s := openShop(t, newest)
	s.env = append(s.env, "PLAYWRIGHT_BROWSERS_PATH="+t.TempDir())
	s.expectAsMarked(s.verify("cases/blocked.spec.ts", "cypress/e2e/shop.cy.js"), 5, 2)
	s.expect(s.verify("cases/blocked.spec.ts:4", "--project=cases-in-webkit").Verification.Tests[0], "blocked: browser is not installed")

	squatter := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer squatter.Close()
	_, port, _ := net.SplitHostPort(squatter.Listener.Addr().String())
	s.env = append(s.env, "PORT="+port)
	s.expect(s.verify("cases/blocked.spec.ts:4").Verification.Tests[0], "blocked: "+port+"`, is busy")
}

func TestRepetition(t *testing.T) {
	t.Parallel()
	s := openShop(t, newest)
	tests := s.verify("cases/trouble.spec.js:15", "cases/trouble.spec.js:20", "--checks=v5", "--repeat=2").Verification.Tests
	s.expect(tests[0], "failed V5")
	s.expect(tests[1], "passed V5")
}

func TestSetupRunsOnceAndEvidenceHoldsNoSecrets(t *testing.T) {
	t.Parallel()
	s := openShop(t, newest)
	s.env = append(s.env, "COUPON_SECRET=half-price")
	result := s.verify("session")
	test := result.Verification.Tests[0]
	if s.expect(test, "unproven V2"); result.status != 0 || len(result.Verification.Tests) != 1 || t.Failed() {
		t.Fatalf("exit status %d, with %d tests", result.status, len(result.Verification.Tests))
	}
	if journal := s.journal(); journal != "server global-setup setup teardown global-teardown" {
		t.Errorf("the project's journal holds %q", journal)
	}
	folder := test.Checks[len(test.Checks)-1].Runs[0].Evidence
	for name, want := range map[string]string{"result.txt": "Failing line: session/coupon.spec.js:7", "log.txt": "using ***"} {
		text := string(must(os.ReadFile(filepath.Join(folder, name))))
		if !strings.Contains(text, want) || strings.Contains(text, "half-price") || strings.Contains(text, "from-the-config") {
			t.Errorf("%s should hold %q and no secret:\n%s", name, want, text)
		}
	}
	file := must(os.Open(filepath.Join(folder, "screenshot.png")))
	defer func() { s.check(file.Close()) }()
	picture, playwrightsMask := must(png.Decode(file)), color.RGBA{R: 255, B: 255, A: 255}
	for y := range picture.Bounds().Dy() {
		if color.RGBAModel.Convert(picture.At(100, y)) == playwrightsMask {
			return
		}
	}
	t.Error("the coupon field is not masked in the screenshot")
}
