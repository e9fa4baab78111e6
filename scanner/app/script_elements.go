package app

import (
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// mayCreateElements is false for a script in which scriptElements would find nothing. It saves a parse.
func mayCreateElements(script string) bool {
	return strings.Contains(script, "</") || strings.Contains(script, "/>") || strings.Contains(script, "createElement")
}

// scriptElements gives the elements that a script renders: in JSX, in markup strings, or with createElement.
func scriptElements(root syntax.Node) []*element {
	var elements, open []*element
	root.Walk(func(n syntax.Node) bool {
		switch {
		case isJSX(n):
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

func hasTestID(n syntax.Node) bool {
	for each := range opening(n).Children() {
		if each.Is(syntax.JSXAttribute) && namesTestID(strings.ToLower(each.First().Text())) {
			return true
		}
	}
	return false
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
			e.set(name, possibleTexts(value)...)
		}
	}
	texts := []string{""}
	for child := range n.Children() {
		if child.Is(syntax.JSXText) {
			texts = joined(texts, []string{child.Text()})
		} else if child.Is(syntax.JSXExpression) && child.First().Exists() {
			texts = joined(texts, possibleTexts(child.First()))
		}
	}
	e.texts = texts
	return e
}

// possibleTexts gives the texts that an expression may yield, as far as they are written in it.
func possibleTexts(n syntax.Node) []string {
	switch n = n.Unwrap(); {
	case n.Is(syntax.String):
		return []string{n.StringValue()}
	case n.Is(syntax.Template):
		return []string{fillTemplate(n, func(syntax.Node) string { return model.Hole })}
	case n.Is(syntax.Ternary):
		return append(possibleTexts(n.Field(syntax.FieldConsequence)), possibleTexts(n.Field(syntax.FieldAlternative))...)
	case n.Is(syntax.Binary) && n.Operator() == "+":
		return joined(possibleTexts(n.Field(syntax.FieldLeft)), possibleTexts(n.Field(syntax.FieldRight)))
	case n.Is(syntax.Binary):
		return possibleTexts(n.Field(syntax.FieldRight))
	case n.Is(syntax.Call) && translators[n.Name()] && strings.Contains(n.Argument(0).Text(), " "):
		return possibleTexts(n.Argument(0))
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
			e.set(n.Argument(0).StringValue(), possibleTexts(n.Argument(1))...)
		case property == "classList.add":
			e.set("class", possibleTexts(n.Argument(0))...)
		case textProperties[property]:
			e.texts = append(e.texts, possibleTexts(value)...)
		case isData:
			e.set("data-"+data, possibleTexts(value)...)
		case value.Exists():
			e.set(property, possibleTexts(value)...)
		}
		return true
	})
	return e
}

var textProperties = set("textContent innerText innerHTML")

func isText(n syntax.Node) bool { return n.Is(syntax.String) || n.Is(syntax.Template) }
