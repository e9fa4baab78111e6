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

// rejections say why some findings are not to be mended.
type rejections map[identity]string

func (r rejections) add(findings []finding.Finding, reason string) {
	for _, f := range findings {
		r[identify(f)] = reason
	}
}

// addCauses rejects the repairs that have brought new findings with them, and reports whether there were any.
func (r rejections) addCauses(added, mended []finding.Finding) bool {
	known := len(r)
	suspects := slices.DeleteFunc(slices.Clone(mended), func(f finding.Finding) bool { return f.Mandatory })
	for _, fresh := range added {
		causes := slices.DeleteFunc(slices.Clone(suspects), func(f finding.Finding) bool { return !repairWrote(f, fresh) })
		if len(causes) == 0 {
			causes = slices.DeleteFunc(slices.Clone(suspects), func(f finding.Finding) bool { return !shareTest(f, fresh) })
		}
		r.add(causes, fmt.Sprintf("the repaired test would have a %s %s, so it needs your judgement", fresh.ID, fresh.Name))
	}
	return len(r) > known
}

// repairWrote reports whether the repair of one finding wrote the line of another.
func repairWrote(mended, added finding.Finding) bool {
	return mended.File == added.File && mended.Test == added.Test && strings.Contains(mended.Repair.After, strings.TrimSpace(added.Source))
}

func shareTest(a, b finding.Finding) bool {
	return a.File == b.File && a.Test == b.Test || slices.ContainsFunc(a.Tests, func(test finding.TestRef) bool {
		return slices.ContainsFunc(b.Tests, func(other finding.TestRef) bool { return other.File == test.File && other.Title == test.Title })
	})
}
