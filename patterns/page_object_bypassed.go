package patterns

import (
	"cmp"
	"fmt"
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

var pageObjectBypassed = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#13", Name: "page-object-bypassed", Severity: finding.P1,
		Title: "Page Object bypassed",
		Fix:   "Act through the Page Object, so that the locator lives in one place.",
	},
	Test: checkBypass,
}

func checkBypass(pass *scanner.Pass, test *model.Test) {
	var classes []syntax.Node
	for _, call := range methodCalls.InAll(test.Runs()) {
		if !slices.Contains(classes, call.Subject.Node) {
			classes = append(classes, call.Subject.Node)
		}
	}
	if len(classes) == 0 {
		return
	}
	for _, action := range test.Actions() {
		links := action.Element().Links()
		if len(links) != 1 || links[0].IsWholePage() || !test.Node.Contains(links[0].Node) || !test.Node.Contains(action.Node) {
			continue
		}
		for _, class := range classes {
			if same := scanner.Derived(pass, class, locatorsOf)[searchKey(links[0].Node)]; same.Exists() {
				pass.Report(scanner.Hit{
					Step: action, From: action.Node.Callee(), Notes: []scanner.Note{{At: same, Text: "the same element"}},
					Message:  fmt.Sprintf("This test uses `%s`, whose `%s` already finds this element.", class.Name(), memberAround(same)),
					Question: "Is this the same element, on the page that the object stands for?",
				})
			}
		}
	}
}

var methodCalls = model.NewFilter(func(s *model.Step) bool {
	return s.Kind == model.Call && s.InFlow() && s.Subject.HasClass()
})

// locatorsOf gives the elements that a class finds by a literal.
func locatorsOf(class syntax.Node) map[string]syntax.Node {
	locators := map[string]syntax.Node{}
	class.Walk(func(n syntax.Node) bool {
		if n.Is(syntax.Call) && !n.Receiver().Is(syntax.Call) && n.Argument(0).Is(syntax.String) && !n.Parent().Find(isNarrowed(n)).Exists() {
			locators[searchKey(n)] = n
		}
		return true
	})
	return locators
}

// isNarrowed matches a call that searches on from another, which is then a container and not the element itself.
func isNarrowed(call syntax.Node) func(syntax.Node) bool {
	return func(n syntax.Node) bool {
		return n.Is(syntax.Member) && n.Receiver() == call && searchesWithin(n.Name())
	}
}

func searchesWithin(method string) bool {
	return model.Finders[method] || model.Positions[method] || slices.Contains([]string{"filter", "find", "contains"}, method)
}

// searchKey is the same for two calls that search for the same thing.
func searchKey(call syntax.Node) string {
	if model.SelectorMethods[call.Name()] || call.Name() == "locator" {
		return "locator " + call.Argument(0).Normalized()
	}
	return call.Name() + call.Field(syntax.FieldArguments).Normalized()
}

func memberAround(code syntax.Node) string {
	member := code.Enclosing(func(n syntax.Node) bool {
		return n.Is(syntax.Assignment) || n.Is(syntax.Parameter) || n.Parent().Is(syntax.ClassBody)
	})
	return cmp.Or(member.Name(), member.Field(syntax.FieldLeft).Name(), member.Field(syntax.FieldPattern).Name())
}
