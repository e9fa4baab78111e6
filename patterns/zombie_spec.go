package patterns

import (
	"crypto/sha256"
	"encoding/binary"
	"path"
	"slices"
	"strconv"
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
	WholeTests: true,
	Facts:      []scanner.AnyFact{testScripts},
	Asks:       []any{containingSpec{}},
	Unit: func(pass *scanner.Pass) {
		own := testScripts.In(pass)
		if len(own) == 0 || len(own) != len(pass.Unit.Tests) {
			return
		}
		first := pass.Unit.Tests[0]
		var terms []string
		for _, test := range pass.Unit.Tests {
			terms = append(terms, searchTermsIn(test.Body.Function.Field(syntax.FieldArguments).Find(syntax.Node.IsFunction))...)
		}
		pass.Report(scanner.Hit{Test: first, At: first.Node.Argument(0), Ask: containingSpec{pass.Unit.Module.Path(), terms, own}})
	},
}

// containingSpec asks which other spec contains the scripts of a file. One that does would hold the search terms.
type containingSpec struct {
	File    string
	Terms   []string
	Scripts []script
}

func (containingSpec) SearchTerms() []string { return nil }

func (q containingSpec) Answer(session *scanner.Session) scanner.Answer {
	holdsTerms := func(other string) bool {
		return !slices.ContainsFunc(q.Terms, func(term string) bool { return !session.Mentions(other, term) })
	}
	first, last := q.Scripts[0], uint64(0)
	if len(first.Steps) > 0 {
		last = first.Steps[len(first.Steps)-1]
	}
	for other, scripts := range testScripts.Where(session, q.File, first.key(last), holdsTerms) {
		// Of two identical specs, the later is the copy.
		if other != q.File && containsAll(scripts, q.Scripts) && (other < q.File || !containsAll(q.Scripts, scripts)) {
			answer := scanner.Answer{Message: "`" + other + "` already does and checks everything that each test in this spec does."}
			if path.Dir(other) != path.Dir(q.File) {
				answer.Question = "Do the two folders run against the same app?"
			}
			return answer
		}
	}
	return scanner.Answer{}
}

// script is what a test does, as hashes: its setting, and its steps in order.
type script struct {
	Setting uint64
	Steps   []uint64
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
}, Keys: func(scripts []script) (keys []string) {
	for _, each := range scripts {
		keys = append(keys, each.key(0))
		for _, step := range each.Steps {
			keys = append(keys, each.key(step))
		}
	}
	return keys
}}

// key is shared by the scripts that have one setting and one step. Step 0 stands for none.
func (s script) key(step uint64) string { return strconv.FormatUint(s.Setting^step, 36) }

// hashOf is the same in every run, as the cache needs.
func hashOf(text string) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.LittleEndian.Uint64(sum[:])
}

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
	each.Setting = hashOf(setting)
	for _, run := range test.Runs() {
		type key struct{}
		part := model.Once(run, key{}, scriptOfRun)
		if part == nil {
			return each, false
		}
		each.Setting, each.Steps = each.Setting+part.Setting, append(each.Steps, part.Steps...)
	}
	return each, true
}

// scriptOfRun gives nil for a run that uses data which the source does not give.
func scriptOfRun(run *model.Run) *script {
	part := &script{}
	if run.Kind == model.Fixture {
		return part
	}
	for _, step := range model.Select(run.Steps, isScripted) {
		if strings.Contains(step.Key(), model.Hole) || strings.Contains(step.Key(), "__dirname") {
			return nil
		}
		if hash := hashOf(step.Key()); step.Is(model.Intercept, model.Command) || run.Kind != model.Body {
			part.Setting += hash
		} else {
			part.Steps = append(part.Steps, hash)
		}
	}
	return part
}

func isScripted(step *model.Step) bool {
	isIncidental := step.Kind > model.Opaque || step.Is(model.Locate, model.Sleep)
	return !isIncidental && step.InFlow() && !step.IsCleanUp()
}

// containsAll reports whether each inner script is the start of an outer one, apart from checks in between.
func containsAll(outer, inner []script) bool {
	return !slices.ContainsFunc(inner, func(each script) bool {
		return !slices.ContainsFunc(outer, func(other script) bool {
			rest := each.Steps
			for _, step := range other.Steps {
				if len(rest) > 0 && rest[0] == step {
					rest = rest[1:]
				}
			}
			return len(rest) == 0 && each.Setting == other.Setting
		})
	})
}

// searchTermsIn gives texts that a copy of some code holds and most other code does not: its longest literal, and its
// longest member's name.
func searchTermsIn(code syntax.Node) []string {
	var literal, name string
	code.Walk(func(n syntax.Node) bool {
		if n.Is(syntax.String) && len(n.StringValue()) > len(literal) {
			literal = n.StringValue()
		} else if n.Is(syntax.PropertyName) && len(n.Text()) > len(name) {
			name = n.Text()
		}
		return true
	})
	return []string{literal, name}
}
