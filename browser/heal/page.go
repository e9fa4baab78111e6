package heal

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"e2e-review/browser/steps"
	"e2e-review/scanner/source"
)

// page is what runtime/page.cjs has captured.
type page struct {
	Step            int
	URL, Snapshot   string
	TestIDAttribute string
	Elements        []*element
	Matches         [][]int // for each link of the step's locator; nil for those outside its frame
}

type element struct {
	Parent                                       int
	Tag, Role, Name, Label, Text                 string
	Attributes                                   map[string]string
	HasOwnText, IsVisible, IsDisabled, IsChecked bool
}

var (
	fieldRoles   = []string{"textbox", "searchbox", "combobox", "spinbutton", "listbox", "slider"}
	toggleRoles  = []string{"checkbox", "switch"}
	commandRoles = []string{"button", "link", "tab", "menuitem", "radio"}
	regionRoles  = []string{"region", "dialog", "alertdialog", "form", "navigation", "group", "table", "list", "tabpanel", "menu", "search"}
)

func isVisible(e *element) bool { return e.IsVisible }

func (e *element) isField() bool {
	return slices.Contains(fieldRoles, e.Role) || slices.Contains(toggleRoles, e.Role)
}

func (e *element) isControl() bool { return e.isField() || slices.Contains(commandRoles, e.Role) }

func (e *element) classes() []string { return strings.Fields(e.Attributes["class"]) }

// has reports whether a text is the element's own, or the value of one of its attributes.
func (e *element) has(text string) bool {
	return e.HasOwnText && e.Text == text || slices.Contains(slices.Collect(maps.Values(e.Attributes)), text)
}

func (e *element) String() string {
	text := "<" + e.Tag
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		text += fmt.Sprintf(" %s=%q", name, e.Attributes[name])
	}
	if text += ">"; e.HasOwnText {
		text += e.Text
	}
	return text
}

func (p *page) at(places []int) (elements []*element) {
	for _, place := range places {
		if 0 <= place && place < len(p.Elements) {
			elements = append(elements, p.Elements[place])
		}
	}
	return elements
}

// ancestors gives the elements around one, innermost first.
func (p *page) ancestors(e *element) (around []*element) {
	for parent := p.at([]int{e.Parent}); len(parent) > 0 && len(around) < len(p.Elements); parent = p.at([]int{parent[0].Parent}) {
		around = append(around, parent[0])
	}
	return around
}

func (p *page) inside(outer ...*element) []*element {
	return filter(p.Elements, func(e *element) bool {
		return slices.ContainsFunc(p.ancestors(e), func(around *element) bool { return slices.Contains(outer, around) })
	})
}

// scopeOf gives the elements among which a link of the step's locator searches.
func (p *page) scopeOf(s *step, index int) []*element {
	if index == 0 || p.Matches[index-1] == nil {
		return p.Elements
	} else if s.Links[index].Method == "filter" {
		return p.at(p.Matches[index-1])
	}
	return p.inside(p.at(p.Matches[index-1])...)
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// find gives what a locator finds in a scope, as Playwright would. Of CSS, it knows one id, class or tag.
func (p *page) find(l *steps.Locator, scope []*element) []*element {
	if l.Within != nil {
		scope = p.inside(p.find(l.Within, scope)...)
	}
	says := func(actual, wanted string) bool { return actual == wanted || !l.Exact && containsFold(actual, wanted) }
	return filter(scope, func(e *element) bool {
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
		return l.CSS != "" && (l.CSS == e.Tag || l.CSS == "#"+e.Attributes["id"] || l.CSS[0] == '.' && slices.Contains(e.classes(), l.CSS[1:]))
	})
}

var (
	plainName = source.Regexp(`^[A-Za-z][\w-]*$`)
	// generated matches times, dates and ids, which differ from one run or build to the next.
	generated = source.Regexp(`(?i)\d:\d\d|\d{1,4}[/.-]\d\d?[/.-]\d{1,4}|\d{5}|\b20\d\d\b|\b[a-f]*\d[\da-f]{6,}\b|\b(ago|just now)\b|^(css|sc|jsx|svelte)-`)
)

// waysToFind gives the locators that an element answers to, the most lasting first. Without wording, none of them
// rests on what it shows.
func (p *page) waysToFind(e *element, withWording bool) (ways []*steps.Locator) {
	add := func(text string, way steps.Locator) {
		if text != "" && !generated().MatchString(text) {
			ways = append(ways, &way)
		}
	}
	if e.isField() {
		add(e.Label, steps.Locator{Label: e.Label, Exact: true})
	}
	if isNamedApart := e.isField() || slices.Contains(regionRoles, e.Role); e.Role != "" && (withWording || isNamedApart) {
		add(e.Name, steps.Locator{Role: e.Role, Name: e.Name, Exact: true})
	}
	add(e.Attributes[p.TestIDAttribute], steps.Locator{TestID: e.Attributes[p.TestIDAttribute]})
	if e.Role != "paragraph" && !e.isControl() {
		add(e.Role, steps.Locator{Role: e.Role})
	}
	if id := e.Attributes["id"]; plainName().MatchString(id) {
		add(id, steps.Locator{CSS: "#" + id})
	}
	if withWording && e.HasOwnText {
		add(e.Text, steps.Locator{Text: e.Text, Exact: true})
	}
	return ways
}

// locate gives a locator that finds just some elements in a scope, or nil.
func (p *page) locate(elements, scope []*element, withWording bool) *steps.Locator {
	for _, way := range p.waysToFind(elements[0], withWording) {
		if slices.Equal(p.find(way, scope), elements) {
			return way
		}
	}
	return nil
}
