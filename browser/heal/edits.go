package heal

import (
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"e2e-review/browser/steps"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// Edits are the new texts of some files, by their paths from the root.
type Edits map[string]string

// Bytes gives the texts as the contents of files.
func (e Edits) Bytes() map[string][]byte {
	contents := map[string][]byte{}
	for file, text := range e {
		contents[file] = []byte(text)
	}
	return contents
}

func (e Edits) with(file, text string) Edits {
	edits := Edits{}
	maps.Copy(edits, e)
	edits[file] = text
	return edits
}

// revision is a repair being put together, in any of a test's files.
type revision struct {
	*code
	plans map[*source.File]*fix.Plan
}

func (c *code) revise() *revision { return &revision{c, map[*source.File]*fix.Plan{}} }

func (r *revision) at(n syntax.Node) *fix.Plan {
	file := n.Tree().File
	if r.plans[file] == nil {
		r.plans[file] = fix.NewPlan(n, "")
	}
	return r.plans[file]
}

func (r *revision) insertBefore(statement syntax.Node, lines ...string) {
	for _, line := range lines {
		r.at(statement).Insert(statement.Span().Start, line+fix.NextLine(statement))
	}
}

// insertAfter leaves a comment at the end of the statement's line where it is.
func (r *revision) insertAfter(statement syntax.Node, lines ...string) {
	end := statement.Span().End
	rest, _, _ := strings.Cut(statement.Tree().File.Text[end:], "\n")
	if strings.HasPrefix(strings.TrimSpace(rest), "//") {
		end += len(strings.TrimRight(rest, "\r"))
	}
	for _, line := range lines {
		r.at(statement).Insert(end, fix.NextLine(statement)+line)
	}
}

// finish gives all the test's edits with this one, or nil if it changes nothing or would touch the application.
func (r *revision) finish() Edits {
	var edits Edits
	for file, plan := range r.plans {
		draft := plan.Draft()
		if draft == nil || !r.isTestCode(file.Path) {
			return nil
		}
		if edits == nil {
			edits = r.edits
		}
		edits = edits.with(file.Path, draft.Apply(file.Text))
	}
	return edits
}

// printerAt gives a printer for code beside a statement, and asks a test for its page if it has none yet.
func (r *revision) printerAt(statement syntax.Node) (printer steps.Printer, found bool) {
	printer = steps.PrinterFor(statement.Tree())
	isPage := func(n syntax.Node) bool {
		return (n.Is(syntax.Identifier) || n.Is(syntax.Shorthand)) && n.Text() == "page"
	}
	function := statement.Enclosing(syntax.Node.IsFunction)
	if function.Find(isPage).Exists() {
		return printer, true
	}
	class := statement.Enclosing(func(n syntax.Node) bool { return n.Is(syntax.ClassDeclaration) })
	if strings.Contains(class.Text(), "this.page") {
		printer.Page = "this.page"
		return printer, true
	}
	fixtures := r.test.Body.Root().Target.Field(syntax.FieldParameters).Find(func(n syntax.Node) bool { return n.Is(syntax.ObjectPattern) }).First()
	if !r.test.Body.Function.Contains(statement) || !fixtures.Exists() {
		return printer, false
	} else if !fixtures.Parent().Find(isPage).Exists() {
		r.at(fixtures).Insert(fixtures.Span().Start, "page, ")
	}
	return printer, true
}

func (h *healer) savedText(file string) string {
	saved, err := h.saved.Files.Open(file)
	if err != nil {
		return "" // it has been read before, and is remembered
	}
	return saved.Text
}

// patch gives some edits as a unified diff.
func (h *healer) patch(edits Edits) string {
	var patch strings.Builder
	for _, file := range slices.Sorted(maps.Keys(edits)) {
		before := h.savedText(file)
		hunks, _ := udiff.ToUnified("a/"+file, "b/"+file, before, udiff.Lines(before, edits[file]), 1) // its own edits fit
		patch.WriteString(hunks)
	}
	return patch.String()
}

// merge joins the edits of some tests. It leaves out, and gives, those that would change the same line in another way.
func (h *healer) merge(subjects []*subject) (merged Edits, conflicting []*subject) {
	var all []Edits
	for _, s := range subjects {
		all = append(all, s.edits)
	}
	merged, places := h.join(all)
	for _, place := range places {
		conflicting = append(conflicting, subjects[place])
	}
	return merged, conflicting
}

// join gives the places of the edits that it leaves out.
func (h *healer) join(all []Edits) (merged Edits, conflicting []int) {
	taken := map[string][]udiff.Edit{}
	for place, edits := range all {
		fresh, conflicts := map[string][]udiff.Edit{}, false
		for file, text := range edits {
			fresh[file] = filter(lineEdits(h.savedText(file), text), func(e udiff.Edit) bool { return !slices.Contains(taken[file], e) })
			conflicts = conflicts || slices.ContainsFunc(fresh[file], func(e udiff.Edit) bool { return overlapsAny(e, taken[file]) })
		}
		if conflicts {
			conflicting = append(conflicting, place)
			continue
		}
		for file, edits := range fresh {
			taken[file] = append(taken[file], edits...)
		}
	}
	merged = Edits{}
	for file, edits := range taken {
		merged[file], _ = udiff.Apply(h.savedText(file), edits) // none overlap
	}
	return merged, conflicting
}

func overlapsAny(edit udiff.Edit, others []udiff.Edit) bool {
	return slices.ContainsFunc(others, func(other udiff.Edit) bool {
		return finding.Change{Start: edit.Start, End: edit.End}.Collides(finding.Change{Start: other.Start, End: other.End})
	})
}

// lineEdits gives each rewritten line an edit of its own, so that two tests can share one and differ in the next.
func lineEdits(before, after string) (edits []udiff.Edit) {
	for _, edit := range udiff.Lines(before, after) {
		old, now := slices.Collect(strings.Lines(before[edit.Start:edit.End])), slices.Collect(strings.Lines(edit.New))
		if len(old) != len(now) {
			edits = append(edits, edit)
			continue
		}
		for i, line := range old {
			edits = append(edits, udiff.Edit{Start: edit.Start, End: edit.Start + len(line), New: now[i]})
			edit.Start += len(line)
		}
	}
	return edits
}
