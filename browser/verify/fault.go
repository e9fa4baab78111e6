package verify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// fault is what one run does to the test. Its patch only inserts calls of runtime/faults.cjs, so no line moves.
type fault struct {
	name        string // for its evidence folder
	description string
	repeat      int
	inserts     map[*source.File][]insert

	// The typedef Fault in runtime/faults.cjs.
	Kind    string          `json:"kind"`
	Callers int             `json:"callers"`
	Write   string          `json:"write"`
	Answer  json.RawMessage `json:"answer"`
}

type insert struct {
	offset int
	order  int // among inserts at one offset: closings first, then openings from the outside in
	text   string
}

// wrap makes the code in r the last argument of a call that opening begins.
func (f *fault) wrap(r Range, opening string) {
	if f.inserts == nil {
		f.inserts = map[*source.File][]insert{}
	}
	f.inserts[r.File] = append(f.inserts[r.File],
		insert{r.Start, -r.End, "e2eReview." + opening}, insert{r.End, -len(r.File.Text) - 1, ")"})
}

// confineTo limits the fault to the calls by which the test reaches a site.
func (f *fault) confineTo(site *Site) {
	f.Callers = len(site.Callers)
	for index, caller := range site.Callers {
		f.wrap(caller, fmt.Sprintf("through(e2eReview.enter(%d), ", index))
	}
}

// watch marks the part of the test in which writes count as sent by the title's action.
func (f *fault) watch(plan *Plan) {
	f.confineTo(plan.Action)
	f.wrap(plan.Action.subject(), "watched(")
	if plan.Next != nil {
		f.wrap(plan.Next.outermost(), "through(e2eReview.moveOn(), ")
		f.wrap(plan.Next.subject(), "unwatched(")
	}
}

func (f *fault) makeOptional(actions []Site) {
	for _, action := range actions {
		f.wrap(action.subject(), "optional(")
	}
}

func firstRun(plan *Plan, watchWrites bool) fault {
	f := fault{name: "first-run", description: "none"}
	if watchWrites && plan.Action != nil {
		f.watch(plan)
	}
	return f
}

func negation(assertion *Site) fault {
	f := fault{name: "V2", description: "the primary assertion is followed by its negation", Kind: "negate"}
	f.confineTo(assertion)
	if assertion.Subject == (source.Span{}) {
		f.description = "the primary proof fails after it has held"
		f.wrap(assertion.Range, "thenFailing(")
	} else {
		f.wrap(assertion.subject(), "thenNegated(")
	}
	return f
}

func omission(plan *Plan) fault {
	f := fault{name: "V3", description: "the action is left out", Kind: "omit"}
	f.confineTo(plan.Action)
	f.wrap(plan.Action.subject(), "leftOut(")
	f.makeOptional(plan.Between)
	return f
}

// writeFaults gives the ways to break a write. Only one that a script sends can be held back unseen.
func writeFaults(plan *Plan, w write, answer json.RawMessage) []fault {
	faults := []fault{{name: "V4-fails", description: fmt.Sprintf("`%s` fails with status 500", w.name), Kind: "reject"}}
	if w.scripted {
		faults = append(faults, fault{name: "V4-never-sent", description: fmt.Sprintf("`%s` is never sent", w.name), Kind: "drop"})
	}
	for i := range faults {
		faults[i].Write, faults[i].Answer = w.name, answer
		faults[i].watch(plan)
		faults[i].makeOptional(plan.Between)
	}
	return faults
}

// files gives the files that the fault changes, sorted.
func (f *fault) files() []*source.File {
	return slices.SortedFunc(maps.Keys(f.inserts), func(a, b *source.File) int { return cmp.Compare(a.Path, b.Path) })
}

// patched gives a file's text with the fault in it.
func (f *fault) patched(file *source.File) string {
	inserts := slices.SortedStableFunc(slices.Values(f.inserts[file]), func(a, b insert) int {
		return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.order, b.order))
	})
	var text strings.Builder
	done := 0
	for _, each := range inserts {
		text.WriteString(file.Text[done:each.offset] + each.text)
		done = each.offset
	}
	return text.String() + file.Text[done:]
}
