package report

import (
	"cmp"
	"slices"

	"e2e-review/scanner/finding"
)

// entry is a test with its findings. With no line, it is a file with those that lie in its hooks and helpers.
type entry struct {
	finding.TestRef
	findings []*finding.Finding // most urgent first
	standing standing
}

// standing is how sure it is that a test is false-green. A greater one outweighs a lesser.
type standing int

const (
	notFalseGreen standing = iota // as far as the review can tell
	leftOut                       // it is, by a finding that the baseline or the diff leaves out
	suspected                     // by a candidate
	isFalseGreen
)

// standingBy gives the standing of the tests that a finding leaves without a proof.
func standingBy(f finding.Finding) standing {
	switch {
	case confirmed(f):
		return isFalseGreen
	case candidate(f):
		return suspected
	case f.Verdict == finding.Confirmed:
		return leftOut
	}
	return notFalseGreen
}

// entriesOf groups ranked findings by test, most urgent first. A lesser finding in shared code stays with its file,
// or one sleep in a helper would list every test of the suite.
func (r *Report) entriesOf(ranked []finding.Finding) []*entry {
	var entries []*entry
	byTest, inScope := map[finding.TestRef]*entry{}, setOf(r.Files)
	for i := range ranked {
		f := &ranked[i]
		var tests []finding.TestRef
		if isMajor(*f) || f.Test != "" {
			tests = filter(f.Tests, func(test finding.TestRef) bool { return inScope[test.File] })
		}
		if len(tests) == 0 {
			tests = []finding.TestRef{{File: f.File}}
		}
		for _, test := range tests {
			if byTest[test] == nil {
				byTest[test] = &entry{TestRef: test}
				entries = append(entries, byTest[test])
			}
			byTest[test].findings = append(byTest[test].findings, f)
		}
		for _, test := range f.FalseGreen() {
			if e := byTest[test]; e != nil {
				e.standing = max(e.standing, standingBy(*f))
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b *entry) int {
		return cmp.Or(urgency(*a.findings[0])-urgency(*b.findings[0]), int(b.standing-a.standing),
			b.gravest()-a.gravest(), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return entries
}

// gravest counts the findings that are as urgent as the first.
func (e *entry) gravest() int {
	return len(filter(e.findings, func(f *finding.Finding) bool { return urgency(*f) == urgency(*e.findings[0]) }))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// fileState is how one file stands.
type fileState struct {
	file                string
	tests               int
	falseGreen, suspect int // tests
	leftOut             int // likewise
	p0, findings        int // the confirmed ones that lie in it
}

// fileStates gives each file that has a test or a finding, the worst first.
func (r *Report) fileStates(entries []*entry) []*fileState {
	var states []*fileState
	byFile := map[string]*fileState{}
	stateOf := func(file string) *fileState {
		if byFile[file] == nil {
			byFile[file] = &fileState{file: file, tests: r.TestsIn[file]}
			states = append(states, byFile[file])
		}
		return byFile[file]
	}
	for _, file := range filter(r.Files, func(file string) bool { return r.TestsIn[file] > 0 }) {
		stateOf(file)
	}
	for _, e := range entries {
		switch state := stateOf(e.File); e.standing {
		case isFalseGreen:
			state.falseGreen++
		case suspected:
			state.suspect++
		case leftOut:
			state.leftOut++
		}
	}
	for _, f := range filter(r.Findings, confirmed) {
		state := stateOf(f.File)
		if state.findings++; f.Severity == finding.P0 {
			state.p0++
		}
	}
	slices.SortFunc(states, func(a, b *fileState) int {
		return cmp.Or(b.falseGreen-a.falseGreen, b.p0-a.p0, b.suspect-a.suspect, b.findings-a.findings, cmp.Compare(a.file, b.file))
	})
	return states
}
