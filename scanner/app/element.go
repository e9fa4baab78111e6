package app

import (
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// element is a JSX element, a tag of a template, or a DOM node that a script creates.
type element struct {
	at         Place
	tag        string
	attributes map[string][]string // the values that each may have, with a Hole for every computed part
	texts      []string            // the same for its own text
	listeners  []listener
	parent     *element
	node       syntax.Node // in JSX, the element; for a created node, its declarator
}

// listener is an event handler: an expression in a script, or a template's own code.
type listener struct {
	event      string
	expression syntax.Node
	code       string
}

func (e *element) set(attribute string, values ...string) {
	if e.attributes == nil {
		e.attributes = map[string][]string{}
	}
	switch lower := strings.ToLower(attribute); {
	case namesTestID(lower):
		attribute = model.ByTestID
	case lower == "classname" || lower == "class":
		attribute, values = "class", strings.Fields(strings.Join(values, " "))
	case lower == "htmlfor":
		attribute = "for"
	case nameAttributes[lower]:
		attribute = model.ByName
	}
	e.attributes[attribute] = append(e.attributes[attribute], values...)
}

func namesTestID(lower string) bool {
	return model.IsTestIDAttribute(lower) || lower == "testid" || lower == "datatestid" || lower == "datacy"
}

var nameAttributes = set("aria-label arialabel title placeholder label alt text tooltip")

func (e *element) has(attribute, value string) bool {
	return slices.Contains(e.attributes[attribute], value)
}

// matchLevel is how well an element fits a target.
type matchLevel uint8

const (
	noMatch       matchLevel = iota
	wordMatch                // its name holds the target's among other words
	templateMatch            // its fixed parts agree
	exactMatch
)

func (e *element) matchLevel(target model.Target) (best matchLevel) {
	values := e.attributes[target.By]
	if target.By == model.ByName {
		values = slices.Concat(values, e.texts)
		if e.has("type", "submit") {
			values = append(values, e.attributes["value"]...)
		}
	}
	wanted := fold(target.Text)
	for _, value := range values {
		switch value = fold(strings.Join(strings.Fields(value), " ")); {
		case value == wanted || strings.Trim(value, model.Hole+" ()") == wanted && target.By == model.ByName:
			return exactMatch
		case agrees(value, wanted):
			best = templateMatch
		case target.By == model.ByName && strings.Contains(" "+value+" ", " "+wanted+" "):
			best = max(best, wordMatch)
		}
	}
	return best
}

// agrees reports whether two texts, of which one or both have computed parts, can be the same.
func agrees(written, wanted string) bool {
	head, tail, isBuilt := strings.Cut(written, model.Hole)
	if start, _, isOpen := strings.Cut(wanted, model.Hole); isOpen {
		return len(start) >= shortestTerm && strings.TrimRight(head, separators) == strings.TrimRight(start, separators)
	}
	if last := strings.LastIndex(tail, model.Hole); last >= 0 {
		tail = tail[last+len(model.Hole):]
	}
	return isBuilt && len(head)+len(tail) > shortestTerm && strings.HasPrefix(wanted, head) && strings.HasSuffix(wanted[len(head):], tail)
}
