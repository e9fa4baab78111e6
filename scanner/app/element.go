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
	case model.IsTestIDAttribute(lower) || lower == "testid" || lower == "datatestid" || lower == "datacy":
		attribute = model.ByTestID
	case lower == "classname" || lower == "class":
		attribute, values = "class", strings.Fields(strings.Join(values, " "))
	case lower == "htmlfor":
		attribute = "for"
	case naming[lower]:
		attribute = model.ByName
	}
	e.attributes[attribute] = append(e.attributes[attribute], values...)
}

var naming = set("aria-label arialabel title placeholder label alt text tooltip")

func (e *element) has(attribute, value string) bool {
	return slices.Contains(e.attributes[attribute], value)
}

// closeness is how well an element fits a target.
type closeness uint8

const (
	unlike closeness = iota
	partly           // its name holds the target's among other words
	built            // its fixed parts agree
	same
)

func (e *element) closeness(target model.Target) (best closeness) {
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
			return same
		case agrees(value, wanted):
			best = built
		case target.By == model.ByName && strings.Contains(" "+value+" ", " "+wanted+" "):
			best = max(best, partly)
		}
	}
	return best
}

// agrees reports whether two texts, of which one or both have computed parts, can be the same.
func agrees(written, wanted string) bool {
	head, tail, isBuilt := strings.Cut(written, model.Hole)
	if start, _, isOpen := strings.Cut(wanted, model.Hole); isOpen {
		return len(start) >= shortestNeedle && strings.TrimRight(head, separators) == strings.TrimRight(start, separators)
	}
	if last := strings.LastIndex(tail, model.Hole); last >= 0 {
		tail = tail[last+len(model.Hole):]
	}
	return isBuilt && len(head)+len(tail) > shortestNeedle && strings.HasPrefix(wanted, head) && strings.HasSuffix(wanted[len(head):], tail)
}

// scriptElements gives the elements that a script renders: in JSX, in markup strings, or with createElement.
func scriptElements(root syntax.Node) []*element {
	var elements, open []*element
	root.Walk(func(n syntax.Node) bool {
		switch {
		case n.Is(syntax.JSXElement) || n.Is(syntax.JSXSelfClosing):
			e := jsxElement(n)
			for len(open) > 0 && !open[len(open)-1].node.Contains(n) {
				open = open[:len(open)-1]
			}
			if len(open) > 0 {
				e.parent = open[len(open)-1]
			}
			elements, open = append(elements, e), append(open, e)
		case (n.Is(syntax.Template) || n.Is(syntax.String)) && strings.Contains(n.Text(), "</"):
			elements = append(elements, readMarkup(n.Path(), n.Text(), n.Span().Start).elements...)
			return false
		case n.Is(syntax.Declarator) && n.Field(syntax.FieldValue).Unwrap().Name() == "createElement":
			elements = append(elements, createdElement(n))
		}
		return true
	})
	return elements
}

// opening gives the part of a JSX element that holds its name and attributes.
func opening(n syntax.Node) syntax.Node {
	if n.Is(syntax.JSXElement) {
		return n.First()
	}
	return n
}

func isJSX(n syntax.Node) bool { return n.Is(syntax.JSXElement) || n.Is(syntax.JSXSelfClosing) }

// attributeOf gives the expression of a JSX element's attribute.
func attributeOf(n syntax.Node, name string) syntax.Node {
	for each := range opening(n).Children() {
		if each.Is(syntax.JSXAttribute) && each.First().Text() == name {
			return attributeValue(each)
		}
	}
	return syntax.Node{}
}

func attributeValue(attribute syntax.Node) syntax.Node {
	value := attribute.Child(1)
	if value.Is(syntax.JSXExpression) {
		return value.First().Unwrap()
	}
	return value
}

func jsxElement(n syntax.Node) *element {
	e := &element{at: placeOf(opening(n)), tag: tagOf(n), node: n}
	for attribute := range opening(n).Children() {
		if !attribute.Is(syntax.JSXAttribute) {
			continue
		}
		name, value := attribute.First().Text(), attributeValue(attribute)
		if event, ok := strings.CutPrefix(name, "on"); ok {
			e.listeners = append(e.listeners, listener{event: fold(event), expression: value})
		} else if (name == "action" || name == "formAction") && !value.Is(syntax.String) {
			e.listeners = append(e.listeners, listener{event: "submit", expression: value})
		} else {
			e.set(name, spellings(value)...)
		}
	}
	texts := []string{""}
	for child := range n.Children() {
		if child.Is(syntax.JSXText) {
			texts = joined(texts, []string{child.Text()})
		} else if child.Is(syntax.JSXExpression) && child.First().Exists() {
			texts = joined(texts, spellings(child.First()))
		}
	}
	e.texts = texts
	return e
}

// spellings gives the texts that an expression may yield, as far as they are written in it.
func spellings(n syntax.Node) []string {
	switch n = n.Unwrap(); {
	case n.Is(syntax.String):
		return []string{n.StringValue()}
	case n.Is(syntax.Template):
		return []string{fillTemplate(n, func(syntax.Node) string { return model.Hole })}
	case n.Is(syntax.Ternary):
		return append(spellings(n.Field(syntax.FieldConsequence)), spellings(n.Field(syntax.FieldAlternative))...)
	case n.Is(syntax.Binary) && n.Operator() == "+":
		return joined(spellings(n.Field(syntax.FieldLeft)), spellings(n.Field(syntax.FieldRight)))
	case n.Is(syntax.Binary):
		return spellings(n.Field(syntax.FieldRight))
	case n.Is(syntax.Call) && translators[n.Name()] && strings.Contains(n.Argument(0).Text(), " "):
		return spellings(n.Argument(0))
	}
	return []string{model.Hole}
}

var translators = set("t $t _ __ gettext translate")

func joined(starts, ends []string) []string {
	const most = 8
	var all []string
	for _, start := range starts {
		for _, end := range ends {
			all = append(all, start+end)
		}
	}
	return all[:min(len(all), most)]
}

func fillTemplate(template syntax.Node, fill func(syntax.Node) string) string {
	var text strings.Builder
	source, at := template.Tree().File.Text, template.Span().Start+1
	for part := range template.Children() {
		if part.Is(syntax.Substitution) {
			text.WriteString(source[at:part.Span().Start] + fill(part.First()))
			at = part.Span().End
		}
	}
	return text.String() + source[at:max(template.Span().End-1, at)]
}

// createdElement reads what a script sets on a node after `const name = document.createElement(tag)`.
func createdElement(declarator syntax.Node) *element {
	name := declarator.Name()
	e := &element{at: placeOf(declarator), tag: declarator.Field(syntax.FieldValue).Unwrap().Argument(0).StringValue(), node: declarator}
	declarator.Statement().Parent().Walk(func(n syntax.Node) bool {
		target, value := n.Field(syntax.FieldLeft), n.Field(syntax.FieldRight)
		if !n.Is(syntax.Assignment) {
			target = n.Callee()
		}
		property, isOwn := strings.CutPrefix(target.Text(), name+".")
		data, isData := strings.CutPrefix(property, "dataset.")
		switch {
		case !isOwn:
		case property == "setAttribute":
			e.set(n.Argument(0).StringValue(), spellings(n.Argument(1))...)
		case property == "classList.add":
			e.set("class", spellings(n.Argument(0))...)
		case textProperties[property]:
			e.texts = append(e.texts, spellings(value)...)
		case isData:
			e.set("data-"+data, spellings(value)...)
		case value.Exists():
			e.set(property, spellings(value)...)
		}
		return true
	})
	return e
}

var textProperties = set("textContent innerText innerHTML")
