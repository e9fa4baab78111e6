package weakening

import (
	"slices"
	"strings"
	"unicode"

	"e2e-review/scanner/model"
)

const staleCheck = "The app's source no longer has what the old check looked for. Was that taken out on purpose?"

// controls are the roles and tags whose names stand in an app's source, where other texts may be data.
var controls = []string{"button", "link", "tab", "menuitem", "checkbox", "switch", "columnheader", "label"}

// seeksMissingControl reports whether a check needs a control or a test id that the app's source lacks.
func (r *reviewer) seeksMissingControl(t *trace, old *tracedStep) bool {
	wanted := old.requirement()
	if !wanted.showsElement() {
		return false
	}
	own := slices.DeleteFunc(slices.Clone(wanted.target.terms), func(each term) bool { return !each.own })
	isControl := slices.ContainsFunc(ofKind(own, generic), func(each term) bool { return slices.Contains(controls, each.text) })
	lacksName := isControl && slices.ContainsFunc(ofKind(own, label), func(name term) bool { return r.lacksLabel(t, name.wording) })
	lacksID := slices.ContainsFunc(wanted.subject.Links(), func(link *model.Value) bool {
		return strings.HasSuffix(link.Text, "ByTestId") && r.Head.App().LacksTestID(link.Argument(0).Constant())
	})
	return (lacksName || lacksID) && r.hasSourceOf(t)
}

// followsWording reports whether the app's source has the text that a check now looks for, and not the one that it did.
func (r *reviewer) followsWording(t *trace, old, current *tracedStep, lost []string) bool {
	isInApp := func(text string) bool {
		return !slices.Contains(old.requirement().texts(), text) && r.Head.App().HasLabel(text)
	}
	isStale := func(text string) bool {
		return r.lacksLabel(t, literalWording(text, false)) && !r.Head.App().HasText(text)
	}
	return old.requirement().element && slices.ContainsFunc(lost, isStale) && slices.ContainsFunc(current.requirement().texts(), isInApp)
}

// lacksLabel reports whether the app's source lacks a text that is only words, and that is none of the test's own data.
func (r *reviewer) lacksLabel(t *trace, name wording) bool {
	const shortest = 4
	isComputed := func(char rune) bool { return unicode.IsDigit(char) || strings.ContainsRune(model.Hole+"|*+[", char) }
	if len(name.text) < shortest || strings.ContainsFunc(name.text, isComputed) {
		return false
	}
	text := strings.Trim(name.text, "^$")
	isOwn := slices.ContainsFunc(inputsOf(t.Before), func(input string) bool { return strings.EqualFold(input, text) })
	return !isOwn && !r.Head.App().HasLabel(text)
}

// hasSourceOf reports whether the project holds the source of the page under test, going by the test's other locators.
func (r *reviewer) hasSourceOf(t *trace) bool {
	return slices.ContainsFunc(t.after, func(m *tracedStep) bool {
		return slices.ContainsFunc(textsOf(m.requirement().target.terms), r.Head.App().HasLabel)
	})
}
