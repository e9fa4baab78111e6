package model

import "slices"

// IsScreenshot reports whether a step takes a picture that it compares with nothing.
func (s *Step) IsScreenshot() bool { return s.Name == "screenshot" }

// MayOnlyRecord reports whether a test may be there for what it leaves behind, such as a picture or a row of a report,
// as most tests of its spec are. A spec's only test has just its title to go by.
func (t *Test) MayOnlyRecord() bool {
	if len(t.Unit.Tests) == 1 && t.Promise().PromisesSight() {
		return false
	}
	type key struct{}
	return t.endsOnRecord() && Once(t.Unit.Runs[0], key{}, func(*Run) bool {
		const several = 3
		recording := len(slices.DeleteFunc(slices.Clone(t.Unit.Tests), func(other *Test) bool { return !other.endsOnRecord() }))
		return recording >= min(several, len(t.Unit.Tests)) && 2*recording >= len(t.Unit.Tests)
	})
}

var (
	records       = NewFilter(func(s *Step) bool { return s.InFlow() && !s.In(InHandler) && (s.IsScreenshot() || s.WritesFile()) })
	sharedChanges = NewFilter(OfKind(Mutation))
	anyAssertion  = NewFilter(OfKind(Assertion))
)

// endsOnRecord reports whether a test saves something after its last assertion, or has none and notes something for a
// hook that runs after it.
func (t *Test) endsOnRecord() bool {
	if t.Body == nil {
		return false
	} else if last := records.Last(t.Body.Steps); last != nil {
		return !anyAssertion.Any(last.Following())
	}
	return len(t.After) > 0 && sharedChanges.Any(t.Body.Steps) && !anyAssertion.Any(t.Body.Steps)
}
