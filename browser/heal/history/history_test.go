package history

import (
	"fmt"
	"strings"
	"testing"

	"e2e-review/scanner/git/gittest"
)

func describe(fates []Fate) string {
	var all []string
	for _, fate := range fates {
		switch {
		case fate.IsRename():
			all = append(all, "renamed "+fate.To)
		case fate.To == fate.From:
			all = append(all, "retagged")
		case len(fate.Kept) > 0 && !fate.IsReplaced:
			all = append(all, fmt.Sprint("dropped from ", fate.Kept))
		default:
			all = append(all, "gone")
		}
	}
	return strings.Join(all, ", ")
}

func TestFates(t *testing.T) {
	for _, c := range []struct{ name, text, hunk, want string }{
		{"a label", "Save", "-<button id=\"a\">Save</button>\n+<button id=\"a\">Don't lose it</button>\n", "renamed Don't lose it"},
		{"a label on its own line", "Save", " <Button\n   onClick={() => save()}\n >\n-  Save\n+  Store\n </Button>\n", "renamed Store"},
		{"a translation", "Save", "   \"open\": \"Open\",\n-  \"save\": \"Save\",\n+  \"save\": \"Store\",\n", "renamed Store"},
		{"a script's string", "done", "-row.classList.add('done');\n+row.classList.add('finished');\n", "renamed finished"},
		{"an id and its label", "save", "-<button id=\"save\">Save</button>\n+<button id=\"save-note\">Save note</button>\n", "renamed save-note"},
		{"beside a new sibling", "Save", "-<a id=\"a\">Save</a>\n+<a id=\"n\">New</a>\n+<a id=\"a\">Store</a>\n", "renamed Store"},
		{"a tag", "Save", "-<button>Save</button>\n+<a href=\"#\">Save</a>\n", "retagged"},
		{"a role", "Save", "-<button>Save</button>\n+<button role=\"tab\">Save</button>\n", "retagged"},
		{"a dropped id", "save", "-<button data-testid=\"save\">Keep</button>\n+<button>Keep</button>\n", "dropped from [Keep]"},
		{"a dropped id that another attribute shares", "kind", "-<select id=\"kind\" data-testid=\"kind\">\n+<select id=\"kind\">\n", "dropped from [kind]"},
		{"a removed control", "Save", "-<button class=\"b\">Save</button>\n <button class=\"b\">Save draft</button>\n", "gone"},
		{"another handler", "Save", "-<button onClick={save}>Save</button>\n+<button onClick={saveDraft}>Save draft</button>\n", "gone"},
		{"another control with another tag", "Delete", "-<button onClick={remove}>Delete</button>\n+<a href=\"/help\">Help</a>\n", "gone"},
		{"an entity", "Save & go", "-<a>Save &amp; go</a>\n+<a>Keep &amp; go</a>\n", "renamed Keep & go"},
		{"a like handler", "Delete", "-<a onClick={() => deleteTodo(todo.id)}>Delete</a>\n+<a onClick={() => toggleTodo(todo.id)}>Finish</a>\n", "gone"},
		{"another control", "Delete", "-<button id=\"delete\">Delete</button>\n+<button id=\"share\">Share</button>\n", "gone"},
		{"other data", "total", "-<p id=\"total\">{total}</p>\n+<p id=\"subtotal\">{subtotal}</p>\n", "gone, gone"},
		{"a class in a nested template", "time", "-${at ? `<p class=\"date\">${at.day()}</p>` : ''}\n-${at ? `<p class=\"time\">${at.time([], { hour: '2-digit', minute: '2-digit' })}</p>` : ''}\n" +
			"+${at ? `<p class=\"on\">${at.day()}</p>` : ''}\n+${at ? `<p class=\"clock\">${at.time([], { hour: '2-digit', minute: '2-digit' })}</p>` : ''}\n", "renamed clock"},
		{"only a neighbour", "Save", " <button>Save</button>\n-<p>a</p>\n+<p>b</p>\n", ""},
	} {
		fates := Changes{NewHunk("a.html", 1, c.hunk)}.FatesOf(func(text string) bool { return text == c.text })
		if got := describe(fates); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTagsAndAdditions(t *testing.T) {
	changes := Changes{NewHunk("a.html", 1, "-<button class=\"add\"><i></i> Add</button>\n+<a class=\"add\"><i></i> Add</a>\n"+
		"-<p id=\"old\">x</p>\n+<p id=\"renamed\">x</p>\n+<b id=\"fresh\"></b>\n")}
	if got := changes.Retaggings(); len(got) != 1 || fmt.Sprint(got[0].From, got[0].To, got[0].Kept) != "buttona[add]" {
		t.Errorf("got %v", got)
	}
	if !changes.RetagsAround(func(text string) bool { return text == "Add" }) {
		t.Error("the name beside an icon has not followed its tag")
	}
	if got := (Changes{NewHunk("a.js", 1, "-<p data-a=\"${id}\">\n+<p data-b=\"${id}\">\n")}).NewNameOf("data-a"); got != "data-b" {
		t.Errorf("the attribute is now %q", got)
	}
	if !changes.Introduces("fresh") || changes.Introduces("renamed") {
		t.Error("only what takes no other text's place is introduced")
	}
}

func TestReadsCommittedAndUncommittedChanges(t *testing.T) {
	repository := gittest.New(t)
	repository.Commit("app.html", "<a>One</a>\n<b>Two</b>\n", "tests/a.js", "find('One');\nfind('Two');\n")
	repository.Commit("app.html", "<a>First</a>\n<b>Two</b>\n")
	repository.Commit("tests/a.js", "find('One');\nfind('Two');\nfind(\"One\");\n")
	repository.Write("app.html", "<a>First</a>\n<b>Second</b>\n", "new.html", "<i>Third</i>\n")
	past := Open(repository.Root, func(file string) bool { return strings.HasPrefix(file, "tests/") })
	isOld := func(text string) bool { return text == "One" || text == "Two" }

	if got := describe(past.Since(t.Context(), "tests/a.js", 1).FatesOf(isOld)); got != "renamed First, renamed Second" {
		t.Errorf("since the first commit: %s", got)
	}
	latest := past.Since(t.Context(), "tests/a.js", 3)
	if got := describe(latest.FatesOf(isOld)); got != "renamed Second" || !latest.Adds("Third") || latest.Adds("First") {
		t.Errorf("since the last commit: %s", got)
	}
	if got := describe(past.Latest(t.Context()).FatesOf(isOld)); got != "renamed Second" {
		t.Errorf("the latest change: %s", got)
	}
	if got := describe(past.SinceRemovalOf(t.Context(), "One").FatesOf(isOld)); got != "renamed First, renamed Second" {
		t.Errorf("since its removal: %s", got)
	}
	if len(past.Mentions(t.Context(), "One")) != 0 || len(past.Mentions(t.Context(), "Third")) != 1 {
		t.Error("only the application's files count, untracked ones too")
	}
}

func TestRewordsOnlyByTheChangedLines(t *testing.T) {
	changes := Changes{NewHunk("a.js", 1, "-label = `Delete ${title}`\n+label = 'Remove task: ' + title\n")}
	if !changes.Rewords("Delete Milk", "Remove task: Milk") || changes.Rewords("Delete Milk", "Remove task: Tea") {
		t.Error("the source's words may change, and the data's may not")
	}
}

func TestGivesNewHandler(t *testing.T) {
	for body, want := range map[string]bool{
		"-get('cancel').addEventListener('click', hide);\n+get('draft').addEventListener('click', save);\n": true,
		"-get('cancel').addEventListener('click', hide);\n+get('draft').addEventListener('click', hide);\n": false,
		"-<a onclick=\"edit()\">Edit</a>\n+<a id=\"draft\" onclick=\"edit(); copy()\">Copy</a>\n":           true,
		"-<a onclick=\"edit()\">Edit</a>\n+<a id=\"draft\" onclick=\"edit()\">Change</a>\n":                 false,
		"+get('other').onclick = save;\n": false,
	} {
		if got := (Changes{NewHunk("a.js", 1, body)}).GivesNewHandler([]string{"draft"}); got != want {
			t.Errorf("got %t for:\n%s", got, body)
		}
	}
}
