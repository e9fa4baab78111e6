//go:build unix && !race

package verify_test

import (
	"encoding/json"
	"image/color"
	"image/png"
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
		if check.Outcome.Fails() || test.Status == finding.Passed && check.Outcome != finding.NotApplicable {
			words, patterns = append(words, check.ID), append(patterns, check.Pattern)
		}
	}
	return strings.TrimSpace(strings.Join(append(words, slices.Compact(patterns)...), " "))
}

func (s *shop) expect(test finding.Verification, want string) {
	s.Helper()
	verdict, reason, _ := strings.Cut(want, ": ")
	if digest(test) != verdict || !strings.Contains(test.Reason, reason) {
		s.Errorf("got %q, want %q: %s", digest(test), want, must(json.MarshalIndent(test, "", "  ")))
	}
}

// verifyAsMarked holds each test of a spec to the `// want` comment above it.
func (s *shop) verifyAsMarked(spec string, tests, status int) {
	s.Helper()
	lines := strings.Split(string(must(os.ReadFile(filepath.Join(s.dir, spec)))), "\n")
	result := s.verify(spec)
	if len(result.Verification.Tests) != tests || result.status != status {
		s.Errorf("got %d tests and exit status %d, want %d and %d", len(result.Verification.Tests), result.status, tests, status)
	}
	for _, test := range result.Verification.Tests {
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

func onBothVersions(t *testing.T, test func(t *testing.T, playwright string)) {
	for name, playwright := range map[string]string{"newest": newest, "older": older} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, playwright)
		})
	}
}

func TestSoundTestsPassAndTheirTwinsFail(t *testing.T) {
	pairs := append(must(filepath.Glob("testdata/project/pairs/*.spec.*")), must(filepath.Glob("testdata/project/pairs/*/*.spec.*"))...)
	if len(pairs) < 12 {
		t.Fatalf("only %d pairs", len(pairs))
	}
	onBothVersions(t, func(t *testing.T, playwright string) {
		for _, pair := range pairs {
			t.Run(filepath.Base(pair), func(t *testing.T) {
				openShop(t, playwright).verifyAsMarked(strings.TrimPrefix(pair, "testdata/project/"), 2, 1)
			})
		}
	})
}

func TestOtherShapesOfTest(t *testing.T) {
	t.Parallel()
	openShop(t, newest).verifyAsMarked("cases/shapes.spec.ts", 5, 1)
}

func TestBlocked(t *testing.T) {
	t.Parallel()
	s := openShop(t, newest)
	s.verifyAsMarked("cases/blocked.spec.ts", 3, 2)
	s.verifyAsMarked("cypress/e2e/shop.cy.js", 1, 2)
	s.expect(s.verify("cases/shapes.spec.ts:13", "--checks=V4").Verification.Tests[0], "blocked: None of the chosen checks applies")

	s.env = append(s.env, "PLAYWRIGHT_BROWSERS_PATH="+t.TempDir())
	s.expect(s.verify("cases/blocked.spec.ts:4", "--project=cases-in-webkit").Verification.Tests[0], "blocked: browser is not installed")
}

func TestRepetition(t *testing.T) {
	t.Parallel()
	s := openShop(t, newest)
	s.expect(s.verify("cases/trouble.spec.js:15", "--checks=V5", "--repeat=2").Verification.Tests[0], "failed V5")
	s.expect(s.verify("pairs/already-true.spec.ts:8", "--checks=v5", "--repeat=2").Verification.Tests[0], "passed V5")
}

func TestEvidenceHoldsNoSecrets(t *testing.T) {
	t.Parallel()
	s := openShop(t, newest)
	s.env = append(s.env, "COUPON_SECRET=half-price")
	result := s.verify("session/coupon.spec.js", "--checks=V2")
	test := result.Verification.Tests[0]
	if s.expect(test, "passed V2"); result.status != 0 || t.Failed() {
		t.Fatalf("exit status %d", result.status)
	}
	folder := test.Checks[0].Runs[0].Evidence
	for name, want := range map[string]string{
		"fault.patch": "+  await e2eReview.thenNegated(expect)(", "result.txt": "Failing line: session/coupon.spec.js:7", "log.txt": "using ***",
	} {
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
