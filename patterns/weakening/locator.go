package weakening

import (
	"cmp"
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// termKind is how much a part of a locator says about its element.
type termKind uint8

const (
	generic termKind = iota // a tag or a role
	mark                    // an id, a class or another attribute
	label                   // text that users see
)

// term is one thing that a locator requires of its element, or of an element around it.
type term struct {
	wording
	kind termKind
	own  bool // it describes the element itself
}

// target is what a locator looks for, however it is spelt.
type target struct {
	terms []term
	extra int // how many further elements it accepts, through `or` and lists of selectors
}

var textFinder = source.Regexp(`^(get|find|query)(All)?By(Text|Label|LabelText|Placeholder|PlaceholderText|AltText|Title|DisplayValue)$`)

// targetOf reads the locator of a step. A Cypress `within` around the step counts as part of it.
func targetOf(step *model.Step, element *model.Value) (t target) {
	for block := range step.Ancestors() {
		if block.Kind == model.Callback && block.Index > 0 {
			if command := block.Run.Steps[block.Index-1]; command.Kind == model.Command && command.Name == "within" {
				t.read(command.Subject)
			}
		}
	}
	t.read(element)
	return t
}

func (t *target) read(element *model.Value) {
	links := element.Links()
	if len(links) == 0 {
		t.descend()
		t.add(mark, literalWording(element.Describe(), true))
	}
	for _, link := range slices.Backward(links) {
		t.readLink(link)
	}
}

func (t *target) readLink(link *model.Value) {
	first, options := link.Argument(0).Plain(), link.Argument(1)
	// Testing Library matches a whole text by default, and Playwright a part.
	exact := options.Get("exact").IsTrue() || !link.Is(model.Locator) && !options.Get("exact").IsFalse()
	switch name := link.Text; {
	case model.Positions[name] || first == nil || name == "describe":
	case name == "or":
		t.extra++
	case textFinder().MatchString(name):
		t.descend()
		t.add(label, wordingOf(first, exact))
	case strings.HasSuffix(name, "ByTestId"):
		t.descend()
		t.add(mark, wordingOf(first, true))
	case strings.HasSuffix(name, "ByRole"):
		t.descend()
		t.add(generic, wordingOf(first, true))
		t.readOptions(options, exact)
	case name == "contains":
		if options != nil && !options.Is(model.Object) && !options.Is(model.Undefined) {
			t.readSelector(first.Pattern())
			first = options
		}
		t.add(label, wordingOf(first, false))
	case first.Is(model.Object):
		t.readOptions(first, false)
	case first.Is(model.Locator):
		t.read(first)
	default:
		if name != "filter" {
			t.descend()
		}
		t.readSelector(first.Pattern())
		t.readOptions(options, false)
	}
}

func (t *target) readOptions(options *model.Value, exact bool) {
	if text := cmp.Or(options.Get("name"), options.Get("hasText")); text != nil && !text.IsNullish() {
		t.add(label, wordingOf(text, exact))
	}
	if inner := options.Get("has"); inner.Is(model.Locator) {
		var held target
		held.read(inner)
		t.terms = append(t.terms, held.terms...)
	}
	for _, state := range []string{"checked", "disabled", "expanded", "pressed", "selected"} {
		if options.Get(state) != nil {
			t.add(mark, literalWording(state+"="+options.Get(state).Pattern(), true))
		}
	}
}

func (t *target) readSelector(selector string) {
	for _, part := range model.ParseSelector(selector) {
		switch kind, value := part.Kind, part.Value; {
		case kind == model.TextPart:
			t.add(label, literalWording(value, part.Name == "text-is"))
		case kind == model.TextEnginePart && value[0] == '/' && strings.Count(value, "/") > 1:
			t.add(label, patternWording(value[1:strings.LastIndexByte(value, '/')]))
		case kind == model.TextEnginePart:
			t.add(label, literalWording(strings.Trim(value, `"'`), strings.ContainsAny(value[:1], `"'`)))
		case kind == model.AttributePart && part.Name == "role", kind == model.TagPart && !strings.Contains(value, model.Hole):
			t.add(generic, literalWording(value, true))
		case kind == model.AttributePart:
			t.add(mark, literalWording(cmp.Or(value, part.Name), part.Operator == "" || part.Operator == "="))
		case kind == model.TagPart, kind == model.IDPart, kind == model.ClassPart:
			t.add(mark, literalWording(value, true))
		case kind == model.CommaPart:
			t.extra++
		case kind == model.CombinatorPart && t.extra == 0:
			t.descend()
		}
	}
}

func (t *target) add(kind termKind, w wording) { t.terms = append(t.terms, term{w, kind, true}) }

// descend makes the terms so far those of an element around the one that is looked for.
func (t *target) descend() {
	for i := range t.terms {
		t.terms[i].own = false
	}
}

// without gives the terms of t that other does not require as strictly.
func (t target) without(other target) []term {
	return slices.DeleteFunc(slices.Clone(t.terms), func(own term) bool {
		return slices.ContainsFunc(other.terms, func(each term) bool { return own.covers(each.wording) })
	})
}

// isWithin reports whether finding t shows that other is there too.
func (t target) isWithin(other target) bool {
	return len(other.terms) > 0 && len(other.without(t)) == 0 && t.extra <= other.extra
}

func ofKind(terms []term, kind termKind) []term {
	return slices.DeleteFunc(slices.Clone(terms), func(each term) bool { return each.kind != kind })
}

func isOwn(each term) bool { return each.own }

func textsOf(terms []term) (texts []string) {
	for _, each := range terms {
		if each.kind != generic {
			texts = append(texts, each.text)
		}
	}
	return texts
}
