package capture

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"e2e-review/browser/steps"
	"e2e-review/scanner/source"
)

// Page is what runtime/page.cjs has captured.
type Page struct {
	Step            int
	URL, Snapshot   string
	TestIDAttribute string
	Elements        []*Element
	Matches         [][]int // for each link of the step's locator; nil for those outside its frame
}

// Element is one of a page's, as runtime/elements.cjs describes it.
type Element struct {
	Parent                                       int
	Tag, Role, Name, Label, Text                 string
	Value                                        string // a field's, unless that is a password
	TagRole                                      string // the one that it would have without a role attribute
	Attributes                                   map[string]string
	HasOwnText, IsVisible, IsDisabled, IsChecked bool
}

// The ARIA roles, by what they are for.
var (
	FieldRoles   = []string{"textbox", "searchbox", "combobox", "spinbutton", "listbox", "slider"}
	ToggleRoles  = []string{"checkbox", "switch"}
	commandRoles = []string{"button", "link", "tab", "menuitem", "radio"}
	RegionRoles  = []string{"region", "dialog", "alertdialog", "form", "navigation", "group", "table", "list", "tabpanel", "menu", "search"}
)

func isVisible(e *Element) bool { return e.IsVisible }

// IsField reports whether the element takes a value.
func (e *Element) IsField() bool {
	return slices.Contains(FieldRoles, e.Role) || slices.Contains(ToggleRoles, e.Role)
}

// IsControl reports whether a user can act on the element.
func (e *Element) IsControl() bool { return e.IsField() || slices.Contains(commandRoles, e.Role) }

// Classes gives the names in its class attribute.
func (e *Element) Classes() []string { return strings.Fields(e.Attributes["class"]) }

// Has reports whether a text is the element's own, or the value of one of its attributes.
func (e *Element) Has(text string) bool {
	return e.HasOwnText && e.Text == text || slices.Contains(slices.Collect(maps.Values(e.Attributes)), text)
}

func (e *Element) String() string {
	text := "<" + e.Tag
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		text += fmt.Sprintf(" %s=%q", name, e.Attributes[name])
	}
	if text += ">"; e.HasOwnText {
		text += e.Text
	}
	return text
}

// At gives the elements at some places of the page's list.
func (p *Page) At(places []int) (elements []*Element) {
	for _, place := range places {
		if 0 <= place && place < len(p.Elements) {
			elements = append(elements, p.Elements[place])
		}
	}
	return elements
}

// Ancestors gives the elements around one, innermost first.
func (p *Page) Ancestors(e *Element) (around []*Element) {
	for parent := p.At([]int{e.Parent}); len(parent) > 0 && len(around) < len(p.Elements); parent = p.At([]int{parent[0].Parent}) {
		around = append(around, parent[0])
	}
	return around
}

// Inside gives the elements that lie in any of some others.
func (p *Page) Inside(outer ...*Element) []*Element {
	return filter(p.Elements, func(e *Element) bool {
		return slices.ContainsFunc(p.Ancestors(e), func(around *Element) bool { return slices.Contains(outer, around) })
	})
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// Find gives what a locator finds in a scope, as Playwright would. Of CSS, it knows one id, class, name or tag.
func (p *Page) Find(l *steps.Locator, scope []*Element) []*Element {
	if l.Within != nil {
		scope = p.Inside(p.Find(l.Within, scope)...)
	}
	says := func(actual, wanted string) bool { return actual == wanted || !l.Exact && containsFold(actual, wanted) }
	return filter(scope, func(e *Element) bool {
		switch {
		case !containsFold(e.Text, l.HasText):
			return false
		case l.Role != "":
			return e.Role == l.Role && (l.Name == "" || e.IsVisible && says(e.Name, l.Name))
		case l.Label != "":
			return says(e.Label, l.Label)
		case l.Placeholder != "":
			return says(e.Attributes["placeholder"], l.Placeholder)
		case l.Text != "":
			return e.HasOwnText && says(e.Text, l.Text)
		case l.TestID != "":
			return e.Attributes[p.TestIDAttribute] == l.TestID
		}
		return l.CSS != "" && (l.CSS == e.Tag || l.CSS == e.Tag+"[name="+e.Attributes["name"]+"]" || l.CSS == "#"+e.Attributes["id"] || l.CSS[0] == '.' && slices.Contains(e.Classes(), l.CSS[1:]))
	})
}

var (
	// PlainName matches an id or a class that needs no escapes in a selector.
	PlainName = source.Regexp(`^[A-Za-z][\w-]*$`)
	// generated matches times, dates and ids, which differ from one run or build to the next.
	generated = source.Regexp(`(?i)\d:\d\d|\d{1,4}[/.-]\d\d?[/.-]\d{1,4}|\d{5}|\b20\d\d\b|\b[a-f]*\d[\da-f]{6,}\b|\b(ago|just now)\b|^(css|sc|jsx|svelte)-`)
)

// waysToFind gives the locators that an element answers to, the most lasting first. Without wording, none of them
// rests on what it shows.
func (p *Page) waysToFind(e *Element, withWording bool) (ways []*steps.Locator) {
	add := func(text string, way steps.Locator) {
		if text != "" && !generated().MatchString(text) {
			ways = append(ways, &way)
		}
	}
	if e.IsField() {
		add(e.Label, steps.Locator{Label: e.Label, Exact: true})
	}
	if isNamedApart := e.IsField() || slices.Contains(RegionRoles, e.Role); e.Role != "" && (withWording || isNamedApart) {
		add(e.Name, steps.Locator{Role: e.Role, Name: e.Name, Exact: true})
	}
	add(e.Attributes[p.TestIDAttribute], steps.Locator{TestID: e.Attributes[p.TestIDAttribute]})
	if e.Role != "paragraph" && !e.IsControl() {
		add(e.Role, steps.Locator{Role: e.Role})
	}
	if id := e.Attributes["id"]; PlainName().MatchString(id) {
		add(id, steps.Locator{CSS: "#" + id})
	}
	if name := e.Attributes["name"]; PlainName().MatchString(name) {
		add(name, steps.Locator{CSS: e.Tag + "[name=" + name + "]"})
	}
	if withWording && e.HasOwnText {
		add(e.Text, steps.Locator{Text: e.Text, Exact: true})
	}
	return ways
}

// Locators gives those that find just some elements in a scope, the most lasting first.
func (p *Page) Locators(elements, scope []*Element, withWording bool) []*steps.Locator {
	return filter(p.waysToFind(elements[0], withWording), func(way *steps.Locator) bool { return slices.Equal(p.Find(way, scope), elements) })
}

// Locate gives the first of Locators, or nil.
func (p *Page) Locate(elements, scope []*Element, withWording bool) *steps.Locator {
	if ways := p.Locators(elements, scope, withWording); len(ways) > 0 {
		return ways[0]
	}
	return nil
}

// Traits gives the locators without wording that tell an element from some others, down to its tag and its classes.
func (p *Page) Traits(e *Element, among []*Element) []*steps.Locator {
	ways := append(p.waysToFind(e, false), &steps.Locator{CSS: e.Tag})
	for _, class := range filter(e.Classes(), PlainName().MatchString) {
		ways = append(ways, &steps.Locator{CSS: "." + class})
	}
	return filter(ways, func(way *steps.Locator) bool { return slices.Equal(p.Find(way, among), []*Element{e}) })
}
