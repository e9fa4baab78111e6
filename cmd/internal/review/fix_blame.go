package review

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
)

// identity names a finding whatever lines the repairs shift it to.
type identity struct{ id, file, test, code string }

func identify(f finding.Finding) identity { return identity{f.ID, f.File, f.Test, f.Code} }

// heldBack says why some findings are not to be mended.
type heldBack map[identity]string

func (h heldBack) add(findings []finding.Finding, reason string) {
	for _, f := range findings {
		h[identify(f)] = reason
	}
}

// blame holds back the repairs that brought a finding with them, and reports whether there were any.
func (h heldBack) blame(x *Fixes) bool {
	known := len(h)
	suspects := slices.DeleteFunc(slices.Clone(x.Mended), func(f finding.Finding) bool { return f.Mandatory })
	for _, added := range addedFindings(x.Before.Findings, x.After.Findings) {
		wroteIt := func(f finding.Finding) bool {
			return f.File == added.File && f.Test == added.Test && strings.Contains(f.Repair.After, strings.TrimSpace(added.Source))
		}
		sharesTest := func(f finding.Finding) bool {
			return f.File == added.File && f.Test == added.Test || slices.ContainsFunc(f.Tests, func(test finding.TestRef) bool {
				return slices.ContainsFunc(added.Tests, func(other finding.TestRef) bool { return other.File == test.File && other.Title == test.Title })
			})
		}
		isCulprit := sharesTest
		if slices.ContainsFunc(suspects, wroteIt) {
			isCulprit = wroteIt
		}
		culprits := slices.DeleteFunc(slices.Clone(suspects), func(f finding.Finding) bool { return !isCulprit(f) })
		h.add(culprits, fmt.Sprintf("the repaired test would have a %s %s, so it needs your judgement", added.ID, added.Name))
	}
	return len(h) > known
}

// addedFindings gives the findings of patterns that a test has more often than before. A repair changes the code
// that tells findings apart, so they are counted, and those whose code is as it was are taken to be the old ones.
func addedFindings(before, after []finding.Finding) []finding.Finding {
	spare, unchanged := map[identity]int{}, map[identity]bool{}
	for _, f := range before {
		for _, id := range append([]string{f.ID}, f.Also...) {
			spare[identity{id: id, file: f.File, test: f.Test}]++
			unchanged[identity{id, f.File, f.Test, f.Code}] = true
		}
	}
	for _, f := range after {
		spare[identity{id: f.ID, file: f.File, test: f.Test}]--
	}
	return slices.DeleteFunc(slices.Clone(after), func(f finding.Finding) bool {
		return unchanged[identify(f)] || spare[identity{id: f.ID, file: f.File, test: f.Test}] >= 0
	})
}
