package patterns

import (
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

var zombieSpec = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#11b", Name: "zombie-spec", Severity: finding.P2,
		Title: "Spec that another spec contains",
		Fix:   "Delete this spec, or make it test something that the other does not.",
	},
	Facts: []scanner.AnyFact{testScripts},
	Unit: func(pass *scanner.Pass) {
		own := testScripts.Of(pass.Unit)
		if len(own) == 0 || len(own) != len(pass.Unit.Tests) {
			return
		}
		session, file, first := pass.Session, pass.Unit.Module.Path(), pass.Unit.Tests[0]
		clue := longestLiteral(first.Body.Function.Field(syntax.FieldArguments).Find(syntax.Node.IsFunction))
		pass.Report(scanner.Hit{
			Test: first, At: first.Node.Argument(0),
			Message: "Another spec already does and checks everything that each test in this one does.",
			Unless: func() bool {
				for other, scripts := range testScripts.Across(session, file, clue) {
					// Of two identical specs, the later is the copy.
					if other != file && containsAll(scripts, own) && (other < file || !containsAll(own, scripts)) {
						return false
					}
				}
				return true
			},
		})
	},
}

// script is what a test does, as hashes: its setting, and its steps in order.
type script struct {
	setting uint64
	steps   []uint64
}

// testScripts leaves out tests that are skipped, prove nothing, or use data that the source does not give.
var testScripts = &scanner.Fact[[]script]{Of: func(unit *model.Unit) []script {
	var scripts []script
	for _, test := range unit.Tests {
		each, known := scriptOf(test)
		if known {
			scripts = append(scripts, each)
		}
	}
	return scripts
}}

var scriptSeed = maphash.MakeSeed()

func scriptOf(test *model.Test) (each script, known bool) {
	if test.Body == nil || test.Skipped || !slices.ContainsFunc(test.Body.Steps, model.OfKind(model.Assertion)) {
		return each, false
	}
	setting := path.Base(test.Node.Path())
	setting = setting[max(0, strings.Index(setting, ".")):] // login.mobile.spec.ts may run in another project
	for group := range test.Groups() {
		for _, step := range group.Settings {
			setting += step.Key()
		}
	}
	for _, run := range test.Before {
		if run.Kind == model.Fixture {
			setting += run.Function.Path() + run.Name + path.Dir(test.Node.Path()) // a fixture may read files beside the spec
		}
	}
	each.setting = maphash.String(scriptSeed, setting)
	for step := range test.Steps() {
		if step.Kind > model.Opaque || step.Kind == model.Locate || step.Kind == model.Sleep || step.Run.Kind == model.Fixture || step.IsCleanUp() {
			continue
		}
		if strings.Contains(step.Key(), model.Hole) || strings.Contains(step.Key(), "__dirname") {
			return each, false
		}
		if hash := maphash.String(scriptSeed, step.Key()); step.Kind == model.Intercept || step.Kind == model.Command || step.Run != test.Body {
			each.setting += hash
		} else {
			each.steps = append(each.steps, hash)
		}
	}
	return each, true
}

// containsAll reports whether each inner script is the start of an outer one, apart from checks in between.
func containsAll(outer, inner []script) bool {
	return !slices.ContainsFunc(inner, func(each script) bool {
		return !slices.ContainsFunc(outer, func(other script) bool {
			rest := each.steps
			for _, step := range other.steps {
				if len(rest) > 0 && rest[0] == step {
					rest = rest[1:]
				}
			}
			return len(rest) == 0 && each.setting == other.setting
		})
	})
}

func longestLiteral(code syntax.Node) (longest string) {
	code.Walk(func(n syntax.Node) bool {
		if n.Is(syntax.String) && len(n.StringValue()) > len(longest) {
			longest = n.StringValue()
		}
		return true
	})
	return longest
}
