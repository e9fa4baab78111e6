package report

import (
	"cmp"
	"slices"

	"e2e-review/scanner/finding"
)

// mend is one piece of work: the confirmed findings of one pattern in one file, or one P0 that several tests share.
type mend struct {
	findings   []finding.Finding // the one that affects the most tests first
	tests      testSet           // those in scope that it affects
	falseGreen testSet           // those of them that it leaves with no proof of their outcome
}

type testSet map[finding.TestRef]bool

// add takes in the tests that are in scope.
func (s testSet) add(tests []finding.TestRef, inScope map[string]bool) {
	for _, test := range tests {
		if inScope[test.File] {
			s[test] = true
		}
	}
}

func setOf(files []string) map[string]bool {
	set := make(map[string]bool, len(files))
	for _, file := range files {
		set[file] = true
	}
	return set
}

func (r *Report) mends() []*mend { return r.mendsOf(r.ranked(confirmed)) }

// mendsOf ranks the work by severity, then by the tests that it restores or helps, then by how few places it takes.
func (r *Report) mendsOf(findings []finding.Finding) []*mend {
	type key struct {
		severity finding.Severity
		id, file string
		shared   finding.Location
	}
	var mends []*mend
	byKey, inScope := map[key]*mend{}, setOf(r.Files)
	for _, f := range findings {
		k := key{severity: f.Severity, id: f.ID, file: f.File}
		if f.Severity == finding.P0 && f.Test == "" && len(f.Tests) > 1 {
			k.shared = f.Location
		}
		m := byKey[k]
		if m == nil {
			m = &mend{tests: testSet{}, falseGreen: testSet{}}
			byKey[k], mends = m, append(mends, m)
		}
		m.findings = append(m.findings, f)
		m.tests.add(f.Tests, inScope)
		m.falseGreen.add(f.FalseGreen(), inScope)
	}
	for _, m := range mends {
		slices.SortStableFunc(m.findings, func(a, b finding.Finding) int { return len(b.Tests) - len(a.Tests) })
	}
	slices.SortStableFunc(mends, func(a, b *mend) int {
		return cmp.Or(cmp.Compare(a.findings[0].Severity, b.findings[0].Severity),
			len(b.falseGreen)-len(a.falseGreen), len(b.tests)-len(a.tests), len(a.findings)-len(b.findings))
	})
	return mends
}

// reach says how many tests a mend is for, and how much work it is.
func (m *mend) reach() string {
	places := plural(len(m.findings), "place")
	switch {
	case len(m.falseGreen) > 0:
		return plural(len(m.falseGreen), "false-green test") + ", " + places
	case len(m.tests) > 0:
		return plural(len(m.tests), "test") + ", " + places
	}
	return places
}

// restoredByFirst counts the false-green tests that need no other mend than the first few.
func restoredByFirst(mends []*mend, count int) int {
	restored := testSet{}
	for i, m := range mends {
		for test := range m.falseGreen {
			if i < count {
				restored[test] = true
			} else {
				delete(restored, test)
			}
		}
	}
	return len(restored)
}
