package heal

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"e2e-review/browser/capture"
	"e2e-review/browser/heal/history"
	"e2e-review/browser/playwright"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

func TestFollowsARenameIntoTheSource(t *testing.T) {
	selector := func(text string) link { return link{Method: "locator", First: pattern{Text: text}} }
	named := func(name pattern) link { return link{Method: "getByRole", Name: name} }
	for _, c := range []struct {
		link                 link
		from, to, code, want string
	}{
		{selector("button.button"), "big button", "big action", `'button.button'`, `'button.action'`},
		{selector("#row .row-name"), "row", "line", `"#row .row-name"`, `"#line .row-name"`},
		{selector(`[data-test="a"]`), "a", "b", `"[data-test=\"a\"]"`, `"[data-test=\"b\"]"`},
		{selector(`a:has-text("Go")`), "Go", "Start", `'a:has-text("Go")'`, `'a:has-text("Start")'`},
		{selector(`a:has-text("Go")`), "Go", `"Start"`, `'a:has-text("Go")'`, ""},
		{selector(`.top > h1:not([id=x])`), "h1", "h2", `'.top > h1:not([id=x])'`, `'.top > h2:not([id=x])'`},
		{link{Method: "getByTestId", First: pattern{Text: "3-delete"}}, "-delete", "-remove", "`${id}-delete`", "`${id}-remove`"},
		{link{Method: "getByTestId", First: pattern{"^todo-", true, ""}}, "todo-$", "task-$", "/^todo-/", "/^task-/"},
		{selector(`//a[@id='x']`), "x", "y", `"//a[@id='x']"`, `"//a[@id='y']"`},
		{link{Method: "getByTestId", First: pattern{Text: "todo-3"}}, "todo-$", "task-$", "`todo-${id}`", "`task-${id}`"},
		{named(pattern{Text: "Save"}), "Save", "Don't lose", `'Save'`, `'Don\'t lose'`},
		{named(pattern{Text: "Delete Milk"}), "Delete $", "Remove $", "`Delete ${title}`", "`Remove ${title}`"},
		{named(pattern{"^add$", true, "i"}), "Add", "New (+)", `/^add$/i`, `/^New \(\+\)$/i`},
		{named(pattern{"delete milk", true, "i"}), "Delete $", "Remove $", `/delete milk/i`, `/Remove milk/i`},
		{link{Method: "getByRole", Name: pattern{Text: "Save"}, Exact: true}, "Save draft", "Keep draft", `'Save'`, ""},
	} {
		tree, err := syntax.Parse(&source.File{Path: "a.js", Text: "f(" + c.code + ")"})
		if err != nil {
			t.Fatal(err)
		}
		var swaps []swap
		for _, term := range termsOf(c.link, "data-testid") {
			if term.comesFrom(c.from) && (isNoTag(term) || c.from == term.Text) {
				swaps = append(swaps, term.swapsFor(history.Fate{From: c.from, To: c.to})...)
			}
		}
		if got := rewritten(tree.Root().Find(isLiteral), swaps); got != cmp.Or(c.want, c.code) {
			t.Errorf("%s, where %q became %q: got %s", c.code, c.from, c.to, got)
		}
	}
}

func TestNeverFollowsWhatACheckExpects(t *testing.T) {
	heading, button, field := &capture.Element{Parent: -1, Role: "heading"}, &capture.Element{Parent: -1, Role: "button"}, &capture.Element{Parent: -1, Role: "textbox"}
	for _, c := range []struct {
		kind, method, to string
		element          *capture.Element
		isFinal, want    bool
	}{
		{"action", "click", "Store", button, true, true},
		{"action", "click", "Save notes", button, true, true},
		{"action", "click", "Cannot save", button, true, false},
		{"action", "click", "Store", &capture.Element{Parent: -1, Role: "row"}, false, false},
		{"action", "click", "Store", &capture.Element{Parent: -1, Role: "dialog"}, false, true},
		{"check", "to.be.visible", "Store", heading, true, false},
		{"check", "to.be.visible", "Store", &capture.Element{Parent: -1, Role: "dialog"}, true, false},
		{"check", "to.be.disabled", "Store", button, true, true},
		{"check", "to.have.value", "Store", field, true, true},
	} {
		q := &search{step: &step{Kind: c.kind, Method: c.method, page: &capture.Page{}}, isFinal: c.isFinal}
		if got := q.mayFollow(swap{term{isWording: true, property: "name"}, "Save", c.to}, []*capture.Element{c.element}); got != c.want {
			t.Errorf("%s of a %s, now %q: got %t", c.method, c.element.Role, c.to, got)
		}
	}
}

func TestRepairsShareALineOrConflictOnIt(t *testing.T) {
	const saved = "a\nb\nc\n"
	one, both, other := lineEdits(saved, "A\nb\nc\n"), lineEdits(saved, "A\nB\nc\n"), lineEdits(saved, "a\nX\nc\n")
	if !slices.Contains(both, one[0]) || overlapsAny(other[0], one) || !overlapsAny(other[0], both) {
		t.Errorf("got %v, %v and %v", one, both, other)
	}
}

func TestLinesOfASharedRunBecomeTheTestsOwn(t *testing.T) {
	r := &run{Result: &playwright.Result{}, steps: []*step{{Stack: []playwright.Frame{{File: "a", Line: 1}, {File: "a", Line: 4}, {File: "b", Line: 4}}}}}
	r.renumber("a", "first\nanother test's\nnew lines\nlast\n", "first\nlast\n")
	if got := r.steps[0].Stack; got[0].Line != 1 || got[1].Line != 2 || got[2].Line != 4 {
		t.Errorf("got %v", got)
	}
}

func TestFollowsARewordedTemplate(t *testing.T) {
	changes := history.Changes{history.NewHunk("a.js", 1, "-label(`Mark ${task.title} done`);\n+label(`Finish ${task.title}`);\n"+
		"-say(`Hello ${user.name}`);\n+say(`Hi ${user.id}`);\n")}.Rewordings()
	if len(changes) != 1 {
		t.Fatalf("a template with another value is no rewording: %v", changes)
	}
	for text, want := range map[string]string{"Mark ${title} done": "Finish ${title}", "Mark Milk done": "Finish Milk", "Mark all": "Mark all"} {
		if got := reworded(text, changes[0], strings.Clone); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestPrintsVariablesInThePlaceOfTheirValues(t *testing.T) {
	code := "f('" + markOf("title") + "', \"`" + markOf("title") + "` is done\", 'plain')"
	if got, want := withVariables(code), "f(title, `\\`${title}\\` is done`, 'plain')"; got != want {
		t.Errorf("got %s", got)
	}
}
