package model

import (
	"slices"

	"e2e-review/scanner/syntax"
)

// testsPureHelper reports whether an assertion checks what a function works out from its arguments, as a unit test does.
func (s *Step) testsPureHelper() bool {
	call := s.SubjectNode().Unwrap()
	isComputed := !s.Subject.FromApp() && s.Subject.Node.Exists() && !s.Run.Function.Contains(s.Subject.Node)
	return isComputed && call.Is(syntax.Call) && call.Argument(0).Exists() && !slices.ContainsFunc(s.Preceding(), func(earlier *Step) bool { return earlier.Node == call })
}

var appSteps = NewFilter(func(s *Step) bool { return s.Kind != Assertion && s.Kind < Opaque })

// testsImportedFunction reports whether an assertion belongs to a unit test: one that leaves the app alone, and hands
// arguments to a function of another file. That function is what it tests, however well the result can be foreseen.
func (s *Step) testsImportedFunction() bool {
	if s.Run.Kind != Body || s.SubjectNode().Unwrap() == s.Subject.Node || appSteps.Any(s.Run.Steps) {
		return false
	}
	return s.Run.Root().Target.Find(func(call syntax.Node) bool {
		isEarlierCall := call.Is(syntax.Call) && call.Argument(0).Exists() && call.Span().Start < s.Node.Span().End
		return isEarlierCall && call.Role() != syntax.FieldObject && isImported(call.Callee())
	}).Exists()
}

func isImported(name syntax.Node) bool {
	isSameName := func(n syntax.Node) bool { return n.Is(syntax.Identifier) && n.Text() == name.Text() }
	for statement := range name.Tree().Root().Children() {
		if statement.Is(syntax.Import) && statement.Find(isSameName).Exists() {
			return true
		}
	}
	return false
}
