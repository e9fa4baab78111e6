package report_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"e2e-review/report"
	"e2e-review/scanner/finding"
)

var awkwardTexts = []string{
	"\x1b[31mred\x1b]0;title\a \u009b2J \r over", "a\u202eb\u2066c\u2028d\U000e0041", "\xff\xfe",
	"x\n::error::boom", "::error::boom", strings.Repeat("word ", 9) + "::error::boom", "##[error]boom ##vso[task.complete]", "50%0A, a:b",
	"<img src=x> </details> <!-- &lt;", "[link](target) ![image](x) https://example.com www.example.com",
	"@octocat `@octocat `` @org/team", "`a`@octocat`b`", "\\`<b>`", "```\n# heading\n```", "````", "`", "a | b \\| c",
	"*a* **b** _c_ __d__ ~~e~~ $f$ snake_case", "fixes #12", "# heading #", "\\",
}

// saying puts one text everywhere that users' text can be.
func saying(text string) *report.Report {
	r := diffSample()
	evidence := []finding.Evidence{{Location: at(text, 1, 1, 2), Note: text}}
	for i := range r.Findings {
		f := &r.Findings[i]
		f.File, f.Test, f.Source, f.Message, f.Fix, f.Question, f.Justification = text, text, text, text, text, text, text
		f.Evidence, f.Tests = evidence, []finding.TestRef{{File: text, Line: 1, Title: text}, {File: text, Line: 2, Title: text}}
		f.Repair = &finding.Repair{Before: text, After: text}
		f.Attribution = finding.Introduced
	}
	r.Findings[0].Attribution = finding.PreExisting
	r.Dir, r.Width, r.Runners = "", 50, nil
	r.Suites, r.Context, r.Scope, r.Exclusions = []string{text}, []string{text}, []string{text}, []string{text}
	r.Diff = &finding.Diff{Range: text, Changed: []string{text}}
	r.Systemic = []finding.Systemic{{Title: "Title", Message: text, Evidence: evidence}}
	r.Limitations = []finding.Limitation{{File: text, Message: text, Incomplete: true}}
	return r
}

func TestNoFormatSteersATerminalOrALog(t *testing.T) {
	steering := regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f-\x{9f}\x{2028}-\x{202e}\x{2066}-\x{2069}\x{e0041}]|##(vso)?\[|(?m)^\s*::error::`)
	for _, text := range awkwardTexts {
		for _, format := range report.Formats {
			if found := steering.FindString(render(t, format.Write, saying(text))); found != "" {
				t.Errorf("%s lets %q through from %q", format.Name, found, text)
			}
		}
	}
}

func TestJSONKeepsText(t *testing.T) {
	for _, text := range awkwardTexts {
		got := decode[report.Document](t, render(t, report.JSON, saying(text))).Findings[0].Test
		if want := string([]rune(text)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestGitHubEscapesItsCommands(t *testing.T) {
	mustHold(t, render(t, report.GitHub, saying("50%0A, a:b")), "file=50%250A%2C a%3Ab,line=5,", "::50%250A, a:b%0ATest: ")
}

var (
	codeElement = regexp.MustCompile(`(?s)<code.*?</code>`)
	htmlTag     = regexp.MustCompile(`<[^>]*>`)
)

// outsideCode renders Markdown as GitHub would, and drops its code.
func outsideCode(t *testing.T, markdown string) string {
	t.Helper()
	var page strings.Builder
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := renderer.Convert([]byte(markdown), &page); err != nil {
		t.Fatal(err)
	}
	return codeElement.ReplaceAllString(page.String(), "")
}

func TestMarkdownKeepsItsShape(t *testing.T) {
	want := htmlTag.FindAllString(outsideCode(t, render(t, report.Markdown, saying("harmless"))), -1)
	for _, text := range awkwardTexts {
		page := outsideCode(t, render(t, report.Markdown, saying(text)))
		if !slices.Equal(htmlTag.FindAllString(page, -1), want) || strings.Contains(page, "@") || strings.Contains(page, "#12") {
			t.Errorf("%q breaks out:\n%s", text, page)
		}
	}
}

func TestProse(t *testing.T) {
	for message, want := range map[string]string{
		"`a < b` holds for my_file.ts": "`a < b` holds for my_file.ts",
		"see ``f(`x`)`` and <b>":       "see ``f(`x`)`` and \\<b\\>",
		"ask @ann":                     "ask `@ann`",
	} {
		if got := report.Prose(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
