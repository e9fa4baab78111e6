package lsp

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/cmd/internal/review"
	"e2e-review/report"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

const quickFix = "quickfix"

// document is an open file. The nil document is one that is not reviewed.
type document struct {
	uri     string
	project *review.Live
	path    string
	version int
	text    string // as the editor sent it
	marks   []mark
	shown   bool // the editor has the diagnostics of this version
}

func (d *document) diagnostics() []diagnostic {
	all := []diagnostic{}
	for _, m := range d.marks {
		all = append(all, m.diagnostic)
	}
	return all
}

// findingsAt gives the marks of findings that touch a range.
func (d *document) findingsAt(at span) []mark {
	if d == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.marks), func(m mark) bool { return m.finding == nil || !m.Range.touches(at) })
}

// hover says what is wrong at a place, followed by the manual's page for each pattern.
func (d *document) hover(at position, help func(id string) string) any {
	marks := d.findingsAt(span{at, at})
	if len(marks) == 0 {
		return nil
	}
	var sections []string
	for _, m := range marks {
		f := m.finding
		sections = append(sections, fmt.Sprintf("**%s, %s.** %s\n\n%s", f.Severity, f.Verdict, report.Prose(m.Message), help(f.ID)))
	}
	return object{"range": marks[0].Range, "contents": object{"kind": "markdown", "value": strings.Join(sections, "\n\n---\n\n")}}
}

// actions gives the quick fixes for the lines of a range, since some editors send only the cursor's place.
func (d *document) actions(at span, kinds []string) []codeAction {
	repairs, waivers := []codeAction{}, []codeAction{}
	if len(kinds) > 0 && !slices.Contains(kinds, quickFix) {
		return repairs
	}
	const lineEnd = 1 << 30
	for _, m := range d.findingsAt(span{position{at.Start.Line, 0}, position{at.End.Line, lineEnd}}) {
		if m.tree == nil {
			continue
		}
		if m.finding.Repair != nil {
			repairs = append(repairs, d.repair(m))
		}
		if !m.finding.Mandatory && m.finding.Justification == "" {
			waivers = append(waivers, d.justify(m))
		}
	}
	return append(repairs, waivers...)
}

func (d *document) action(m mark, title string, edits ...textEdit) codeAction {
	action := codeAction{Title: title, Kind: quickFix, Diagnostics: []diagnostic{m.diagnostic}}
	action.Edit.Changes = map[string][]textEdit{d.uri: edits}
	return action
}

func (d *document) repair(m mark) codeAction {
	repair := m.finding.Repair
	var edits []textEdit
	for _, change := range repair.Changes {
		edits = append(edits, m.text.edit(change))
	}
	action := d.action(m, strings.ReplaceAll(repair.Title, "`", ""), edits...)
	if action.IsPreferred = repair.Safe; !repair.Safe {
		action.Title += " (check that this is what you meant)"
	}
	return action
}

// justify leaves the reason to the author: until there is one, the comment hides nothing.
func (d *document) justify(m mark) codeAction {
	line := lineForComment(m.tree, m.finding.Line)
	start := m.text.LineSpan(line).Start
	comment := m.text.indentOf(line) + "// JUSTIFIED: " + fix.LineEnd(m.text.Text)
	return d.action(m, "Justify "+m.finding.ID+" with a comment", m.text.edit(finding.Change{Start: start, End: start, Text: comment}))
}

// lineForComment moves up out of a template or JSX, where a comment would be text.
func lineForComment(tree *syntax.Tree, line int) int {
	start := tree.File.LineSpan(line).Start
	text := tree.Root().Find(func(n syntax.Node) bool {
		return (n.Is(syntax.Template) || n.Is(syntax.JSXElement)) && n.Span().Contains(source.Span{Start: start - 1, End: start + 1})
	})
	if text.Exists() {
		return lineForComment(tree, text.Line())
	}
	return line
}
