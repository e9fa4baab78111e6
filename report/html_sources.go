package report

import (
	"maps"
	"slices"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/steps"
)

// Sources is what the page shows of a project besides its findings, with credentials masked.
type Sources struct {
	Tests  map[finding.TestRef]Listing // each also by its place alone
	Lines  map[string][]string         // the text of each of FilesToShow
	Owners func(file string) []string  // nil without a CODEOWNERS
}

// Listing is a test's steps, and where its code ends.
type Listing struct {
	steps.Test
	EndLine int
}

// Bounds that keep the page quick to write and to open.
const (
	mostNeededTests  = 300
	mostSteps        = 300 // in each part of a test
	longestCodeLine  = 240
	longestOtherStep = 120 // it neither acts nor checks, and the source has it whole
	contextLines     = 4
)

// SpecToList names tests whose steps the page could show, by their lines.
type SpecToList struct {
	File     string
	Needed   []int // those that were run, or have a P0 or a weakening
	Optional []int
}

// SpecsToList gives the specs from the most urgent.
func (r *Report) SpecsToList() (specs []SpecToList) {
	indexes := map[string]int{}
	add := func(test finding.TestRef, isNeeded bool) {
		if _, known := indexes[test.File]; !known {
			indexes[test.File], specs = len(specs), append(specs, SpecToList{File: test.File})
		}
		if spec := &specs[indexes[test.File]]; isNeeded {
			spec.Needed = append(spec.Needed, test.Line)
		} else {
			spec.Optional = append(spec.Optional, test.Line)
		}
	}
	if r.Runtime != nil {
		for _, test := range r.Runtime.Tests {
			add(test.TestRef, true)
		}
	}
	if r.Healing != nil {
		for _, test := range r.Healing.Tests {
			add(test.TestRef, true)
		}
	}
	for i, e := range filter(r.entriesOf(r.pageFindings()), func(e *entry) bool { return e.Line > 0 }) {
		add(e.TestRef, i < mostNeededTests && isMajor(*e.findings[0]))
	}
	return specs
}

// FilesToShow gives the files that the listed tests have steps in.
func (r *Report) FilesToShow() []string { return slices.Sorted(maps.Keys(r.linesToShow())) }

// linesToShow gives the lines of the listed tests, and those around their steps.
func (r *Report) linesToShow() map[string]map[int]bool {
	lines := map[string]map[int]bool{}
	show := func(file string, first, last int) {
		if lines[file] == nil {
			lines[file] = map[int]bool{}
		}
		for line := max(first, 1); line <= last; line++ {
			lines[file][line] = true
		}
	}
	for _, test := range r.Sources.Tests {
		show(test.File, test.Line, test.EndLine)
		for _, part := range [][]steps.Step{test.Setup, test.Body, test.Teardown} {
			for _, step := range part[:min(len(part), mostSteps)] {
				show(step.File, step.Line-contextLines, step.Line+contextLines)
			}
		}
	}
	return lines
}

func (r *Report) pageCode() map[string]map[int]string {
	code := map[string]map[int]string{}
	for file, wanted := range r.linesToShow() {
		text, shown := r.Sources.Lines[file], map[int]string{}
		for line := range wanted {
			if line <= len(text) {
				shown[line] = escapeHidden(Clip(text[line-1], longestCodeLine))
			}
		}
		code[r.pagePath(file)] = shown
	}
	return code
}

type pageListing struct {
	Suites  []string   `json:"suites"`
	Remark  string     `json:"remark,omitempty"`
	EndLine int        `json:"endLine"`
	Parts   []pagePart `json:"parts"`
}

type pagePart struct {
	Title string     `json:"title"`
	Steps []pageStep `json:"steps"`
	More  int        `json:"more,omitempty"`
}

type pageStep struct {
	pagePlace
	Kind    steps.Kind       `json:"kind"`
	Depth   int              `json:"depth,omitempty"`
	Code    string           `json:"code"`
	Notes   []string         `json:"notes,omitempty"`
	Flaw    finding.Severity `json:"flaw,omitempty"`    // of the gravest finding on it
	Skipped bool             `json:"skipped,omitempty"` // the path that stays green goes around it
}

func (r *Report) pageListing(test finding.TestRef, findings []*finding.Finding) *pageListing {
	listed, found := r.Sources.Tests[test]
	if !found { // a run may know it by a title that the source only works out
		listed, found = r.Sources.Tests[finding.TestRef{File: test.File, Line: test.Line}]
	}
	if !found {
		return nil
	}
	listing := &pageListing{Suites: each(listed.Suites, sentence), Remark: listed.Remark, EndLine: listed.EndLine, Parts: []pagePart{}}
	add := func(title string, all []steps.Step) {
		if shown := all[:min(len(all), mostSteps)]; len(shown) > 0 {
			listing.Parts = append(listing.Parts, pagePart{title, r.markSteps(shown, findings), len(all) - len(shown)})
		}
	}
	add("Set-up", listed.Setup)
	add("Test", listed.Body)
	add("Teardown", listed.Teardown)
	return listing
}

// markSteps puts findings, most urgent first, on the steps that they lie on or rest on.
func (r *Report) markSteps(list []steps.Step, findings []*finding.Finding) []pageStep {
	marked := each(list, func(step steps.Step) pageStep {
		if step.Kind == steps.Other {
			step.Code = Clip(step.Code, longestOtherStep)
		}
		return pageStep{
			pagePlace: pagePlace{File: r.pagePath(step.File), Line: step.Line},
			Kind:      step.Kind, Depth: step.Depth, Code: Plain(step.Code), Notes: each(step.Notes, Plain),
		}
	})
	for _, f := range slices.Backward(findings) {
		for i, step := range list {
			if startsOnLineOf(step, f.Location) {
				marked[i].Flaw = f.Severity
			}
			for _, e := range f.Evidence {
				if e.Note == finding.NoteSkipped && startsOnLineOf(step, e.Location) {
					skipWithBlock(marked, i)
				} else if f.Severity == finding.P0 && e.Line != f.Line && step.Kind != steps.Helper && startsOnLineOf(step, e.Location) {
					marked[i].Note = sentence(e.Note)
				}
			}
		}
	}
	return marked
}

func startsOnLineOf(step steps.Step, at finding.Location) bool {
	return step.Line == at.Line && step.File == at.File
}

// skipWithBlock marks a step as skipped, with the steps inside it, and with the others under the condition that skips it.
func skipWithBlock(list []pageStep, at int) {
	head, first := at, at
	for i, depth := at-1, list[at].Depth; i >= 0 && head == at; i-- {
		if list[i].Depth < depth && list[i].Kind == steps.Control && list[i].Flaw != "" {
			head, first = i, i+1
		}
		depth = min(depth, list[i].Depth)
	}
	for i := first; i < len(list) && (i == head || list[i].Depth > list[head].Depth); i++ {
		list[i].Skipped = true
	}
}
