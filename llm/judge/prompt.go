package judge

import (
	"crypto/sha256"
	_ "embed" // for the instructions
	"fmt"
	"slices"
	"strings"

	"e2e-review/llm"
	"e2e-review/report"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/steps"
)

//go:embed instructions.txt
var instructions string

// entry is what a prompt says of one test. It holds no path and no line, so that moving a test keeps its answer.
type entry struct {
	title, setup, rest string
	body               []line
	steps, suspicions  int
	isTest             bool
}

// key names the answer to an entry in the cache.
func (e entry) key() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join([]string{instructions, e.title, e.setup, section("", e.body, true), e.rest}, "\x00"))))
}

func (e entry) size() int { return len(e.title) + len(e.setup) + sizeOf(e.body) + len(e.rest) }

// testEntry writes a test with the suspicions about it. Its earlier version may be nil.
func testEntry(test, earlier *steps.Test, suspicions []*finding.Finding) entry {
	const longestTitle = 400
	var titles []string
	for _, title := range append(slices.Clone(test.Suites), test.Title) {
		titles = append(titles, fmt.Sprintf("%q", report.Clip(title, longestTitle)))
	}
	e := entry{title: strings.Join(titles, " > "), steps: len(test.Body), suspicions: len(suspicions), isTest: true}
	e.setup = section("Set-up:\n", fold(test.Setup, setupLimits), false)
	if e.body = fold(test.Body, bodyLimits); len(e.body) == 0 {
		e.rest = "Steps: none\n"
	}
	e.rest += section("Teardown may check:\n", fold(checksIn(test.Teardown), teardownLimits), false)
	if earlier != nil && slices.ContainsFunc(suspicions, func(f *finding.Finding) bool { return f.Weakening }) {
		e.rest += section("Its steps before the change under review:\n", fold(earlier.Body, bodyLimits), false)
	}
	e.rest += suspicionList(suspicions, test.Body)
	return e
}

// suspicionEntry writes a suspicion that concerns no test that is sent.
func suspicionEntry(f *finding.Finding) entry {
	return entry{title: "(no steps)", rest: suspicionList([]*finding.Finding{f}, nil), suspicions: 1}
}

func checksIn(list []steps.Step) (checks []steps.Step) {
	for _, step := range list {
		if step.Depth = 0; step.Kind == steps.Check {
			checks = append(checks, step)
		}
	}
	return checks
}

func section(heading string, lines []line, numbered bool) string {
	if len(lines) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString(heading)
	for _, each := range lines {
		if numbered && each.number > 0 {
			fmt.Fprint(&text, each.number)
		} else {
			text.WriteString("-")
		}
		text.WriteString(strings.Repeat(" ", each.Depth+1) + report.Plain(each.Text()) + "\n")
	}
	return text.String()
}

func suspicionList(suspicions []*finding.Finding, body []steps.Step) string {
	const longestCode, longestSentence = 160, 400
	var text strings.Builder
	for i, f := range suspicions {
		place := ""
		if at := slices.IndexFunc(body, func(step steps.Step) bool { return step.File == f.File && step.Line == f.Line }); at >= 0 {
			place = fmt.Sprintf(", at step %d", at+1)
		}
		said := report.Clip(f.Message, longestSentence)
		for _, evidence := range f.Evidence {
			if f.Weakening && evidence.Location == f.Location { // the code before and after
				said += " " + report.Clip(evidence.Note, longestCode) + "."
			}
		}
		text.WriteString(report.Plain(fmt.Sprintf("Suspicion %d (%s%s): %s %s", i+1, f.Name, place, said, f.Question)) + "\n")
	}
	return text.String()
}

// promptFor gives a batch's prompt, and the ID of each entry in it. The IDs depend on all of the batch's text, so no
// title can hold an answer for another test.
func promptFor(batch []entry) (prompt llm.Prompt, ids []string) {
	digest := sha256.New()
	for _, e := range batch {
		digest.Write([]byte(e.key()))
	}
	prefix := fmt.Sprintf("%x", digest.Sum(nil)[:3])
	var text strings.Builder
	shown := shownHelpers{}
	for i, e := range batch {
		ids = append(ids, fmt.Sprintf("%s-%d", prefix, i+1))
		setup := e.setup
		if first := slices.IndexFunc(batch, func(other entry) bool { return other.setup == setup }); first < i && strings.Count(setup, "\n") > 2 {
			setup = "Set-up: as in " + ids[first] + "\n"
		}
		fmt.Fprintf(&text, "Test %s: %s\n%s%s%s\n", ids[i], e.title, setup, section("Steps:\n", shown.withoutRepeats(e.body, ids[i]), true), e.rest)
	}
	fmt.Fprintf(&text, "End of the data. Answer with %d line(s) of JSON.\n", len(batch))
	return llm.Prompt{Instructions: instructions, Text: text.String()}, ids
}
