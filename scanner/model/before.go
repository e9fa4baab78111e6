package model

import (
	"slices"
	"strings"
)

// Before is what a test knows of the page just before one of its actions. Its methods say whether a later check
// would pass if the action changed nothing.
type Before struct {
	action *Step
	steps  []*Step // since the page last changed, latest first
	url    string  // or "" if that is not known
}

// maxLookBack bounds the steps that are searched for what the page showed.
const maxLookBack = 200

// PageBefore gathers what is known of the page before an action.
func (t *Test) PageBefore(action *Step) Before {
	before := Before{action: action}
	for earlier := range t.Earlier(action) {
		if earlier.OpensAddress() {
			before.url = urlOf(earlier.Address())
		}
		if earlier.changesPage() || len(before.steps) == maxLookBack {
			break
		}
		before.steps = append(before.steps, earlier)
	}
	expectsRedirect := func(earlier *Step) bool { return earlier.checksURL() && !before.MatchesURL(earlier) }
	if slices.ContainsFunc(before.steps, expectsRedirect) {
		before.url = ""
	}
	return before
}

// changesPage reports whether a step may replace what the page shows. To fill in a form does not.
func (s *Step) changesPage() bool {
	pressesKey := s.Queued && strings.Contains(s.Typed().Constant(), "{")
	return s.Is(Navigation, Opaque) || pressesKey || s.Kind == Action && !typing[s.Name] && !passive[s.Name]
}

// urlOf completes an address that is relative to the base URL.
func urlOf(address string) string {
	if address = strings.TrimPrefix(address, Hole); strings.HasPrefix(address, "/") {
		return "http://" + Hole + address
	} else if strings.Contains(address, "://") {
		return address
	}
	return ""
}

func (s *Step) checksURL() bool {
	return s.Check == HasURL || s.Name == "waitForURL" || s.Kind == Assertion && (s.Subject.IsURL() || s.Subject.isPath())
}

// isPath reports whether v, which may be nil, is the path of the page's address, as Cypress reads it.
func (v *Value) isPath() bool {
	return v.IsCallOf("location") && v.Argument(0).Constant() == "pathname" || v.IsOp(Access, "pathname") && v.Receiver().IsCallOf("location")
}

// MeetsBound reports whether an assertion compares a read with the same read from before, and allows them to be equal.
// One that requires them to be equal means to show that nothing changes.
func (b Before) MeetsBound(proof *Step) bool {
	predicate := proof.Predicate()
	if proof.Kind != Assertion || predicate == nil || predicate.IsOp(Binary, "===", "==") {
		return false
	}
	return b.truth(predicate, maxLogicDepth) == TruthOf(!proof.Negated)
}

// truth says whether a value is truthy if the action changes nothing.
func (b Before) truth(v *Value, depth int) Truth {
	switch {
	case depth == 0:
	case v.IsOp(Binary, "||"):
		return max(b.truth(v.Operands[0], depth-1), b.truth(v.Operands[1], depth-1))
	case v.IsOp(Binary, "&&"):
		return min(b.truth(v.Operands[0], depth-1), b.truth(v.Operands[1], depth-1))
	case v.isComparison():
		left, leftOffset := v.Operands[0].withoutOffset()
		right, rightOffset := v.Operands[1].withoutOffset()
		if b.isReadAgain(left, right) || b.isReadAgain(right, left) {
			return Compare(leftOffset, v.Text, rightOffset)
		}
	}
	return Maybe
}

// withoutOffset splits `x + 1` or `x - 1` into x and the constant.
func (v *Value) withoutOffset() (base, offset *Value) {
	offset = &Value{Kind: Number, Known: true}
	if !v.IsOp(Binary, "+", "-") || !v.Operands[1].Is(Number) || !v.Operands[1].Known {
		return v, offset
	}
	if offset.Number = v.Operands[1].Number; v.Text == "-" {
		offset.Number = -offset.Number
	}
	return v.Operands[0], offset
}

// isReadAgain reports whether two values are the same read of the page, made before the action and after it.
func (b Before) isReadAgain(earlier, later *Value) bool {
	first, second := earlier.nearestRead(), later.nearestRead()
	if first == nil || second == nil || b.precedes(second) || !b.precedes(first) {
		return false
	}
	description := earlier.Describe()
	return description == later.Describe() && (!strings.Contains(description, Hole) || first.Node.Text() == second.Node.Text())
}

func (b Before) precedes(s *Step) bool { return s.Run != b.action.Run || s.Index < b.action.Index }

// nearestRead gives the look at the page that a value comes from, or nil.
func (v *Value) nearestRead() (read *Step) {
	v.HasSource(func(source *Value) bool {
		if source.Step.Is(Read, Query, Script) {
			read = source.Step
		}
		return read != nil
	})
	return read
}

// ChecksOpenedURL reports whether a proof finds only the URL that the test has just opened.
func (t *Test) ChecksOpenedURL(proof *Step) bool {
	return proof.checksURL() && t.PageBefore(proof).MatchesURL(proof)
}

// MatchesURL reports whether a check of the URL accepts the one that the page already had.
func (b Before) MatchesURL(proof *Step) bool {
	switch {
	case b.url == "" || proof.Negated:
		return false
	case proof.Subject.isPath():
		path := pathOf(b.url)
		return proof.Check == Equals && proof.Arg(0).Constant() == path || proof.Check != Equals && finds(proof.Arg(0), path)
	case proof.checksURL():
		return accepts(proof.Arg(0), b.url, proof.Check == Contains)
	}
	return proof.Kind == Assertion && proof.asksTruthy() && slices.ContainsFunc(proof.Subject.Terms("||"), func(term *Value) bool {
		return term.IsCallOf("includes") && term.Receiver().IsURL() && accepts(term.Argument(0), b.url, true)
	})
}

// pathOf gives the path of a whole URL.
func pathOf(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	_, path, _ := strings.Cut(rest, "/")
	path, _, _ = strings.Cut(path, "?")
	path, _, _ = strings.Cut(path, "#")
	return "/" + path
}

// accepts reports whether a URL matches a pattern, holds a part, or is a given address.
func accepts(expected *Value, url string, isPart bool) bool {
	if expected.Is(Regexp) {
		return matchesPattern(expected.Pattern(), url)
	}
	text := expected.Constant()
	return text != "" && (isPart && strings.Contains(url, text) || urlOf(text) == url)
}

// Repeats reports whether a check of a state of the page is the last that had already passed on its element.
func (b Before) Repeats(proof *Step) bool {
	if !proof.Is(Wait, Assertion) || proof.Element() == nil && proof.Name != "waitForFunction" {
		return false
	}
	last := First(b.steps, func(earlier *Step) bool {
		if proof.Element() == nil {
			return earlier.Node.Text() == proof.Node.Text()
		}
		return earlier.Kind == Script || earlier.Is(Wait, Assertion) && SameElement(earlier.Observed(), proof.Element())
	})
	return last != nil && last.Key() == proof.Key() && last.runsWhenever(proof)
}

// WasTyped reports whether a check finds in a field what the test has typed there before the action.
func (b Before) WasTyped(proof *Step) bool {
	return proof.Check == HasValue && !proof.Negated && slices.ContainsFunc(b.steps, func(earlier *Step) bool {
		return SameText(earlier.Typed(), proof.Arg(0)) && SameElement(earlier.Element(), proof.Element())
	})
}

// HeldText reports whether a check asks for a part of the longer text that its element was seen to have.
func (b Before) HeldText(proof *Step) bool {
	part := proof.Arg(0).Constant()
	if proof.Check != ContainsText || proof.Negated || part == "" {
		return false
	}
	for _, earlier := range b.steps {
		if checkedProperties[earlier.Check] == "text" && !earlier.Negated && earlier.Selector() == proof.Selector() {
			whole := earlier.Arg(0).Constant()
			return whole != part && strings.Contains(whole, part)
		}
	}
	return false
}

// Shows reports whether an element was on the page already: the action needs it, or the test has just seen it.
func (b Before) Shows(element *Value) bool {
	if element == nil {
		return false
	}
	if b.action.Element().isWithin(element) {
		return true
	}
	for _, earlier := range b.steps {
		if seen := earlier.seenElement(b.action); seen != nil && element.isFoundBy(seen) {
			return earlier.suggestsPresence()
		}
	}
	return false
}

// hasProven reports whether a working check has found what a read looks for, since the page last changed.
func (b Before) hasProven(read *Step) bool {
	return read.Element() != nil && slices.ContainsFunc(b.steps, func(earlier *Step) bool {
		isSure := earlier.Strength() == Proves && earlier.ShowsElement() && !earlier.IsConditional()
		return isSure && (!SightReads[read.Name] || earlier.requiresSight()) && read.Element().isFoundBy(earlier.Element())
	})
}

// requiresSight reports whether a step that shows its element also needs it to be visible, as a wait does by default.
func (s *Step) requiresSight() bool {
	state, _ := s.Option("state")
	return s.Check == IsVisible || s.Kind == Wait && (state == nil || state.Value.Constant() == "visible")
}

// seenElement gives the element that a step looks at or works on, or that an Arm around a later step requires.
func (s *Step) seenElement(later *Step) *Value {
	switch {
	case s.Kind == Arm && s.Subject != nil && s.Holds(later):
		if read := s.Subject.Sample(); read != nil && read.Name == "isVisible" {
			return read.Element()
		}
	case s.Is(Action, Assertion, Wait, Query, Read):
		return s.Observed()
	}
	return nil
}

func (s *Step) suggestsPresence() bool {
	if s.Kind == Read {
		return !SightReads[s.Name] && s.Result.Use&Tested == 0
	}
	if s.Handler != nil { // a probe
		return false
	}
	return s.Kind == Arm || s.IsMerePresence() || s.ShowsElement() && !s.Negated
}

// isFoundBy reports whether v has a match whenever another locator has.
func (v *Value) isFoundBy(other *Value) bool {
	if v == other {
		return true
	}
	selector := v.Selector()
	return !strings.Contains(selector, Hole) && (SameElement(v, other) || !v.HasLaterPosition() && selector == other.Selector())
}

// isWithin reports whether v, which may be nil, is an element or is sought inside it.
func (v *Value) isWithin(outer *Value) bool {
	outerLinks := outer.Links()
	return slices.ContainsFunc(v.Links(), func(link *Value) bool {
		if len(outerLinks) == 1 && link.IsCallOf("get", "locator") && link.Text == outer.Text {
			if selector := outer.Argument(0).Constant(); selector != "" && strings.HasPrefix(link.Argument(0).Constant(), selector+" ") {
				return outer.Argument(1) == nil
			}
		}
		return outer.isFoundBy(link)
	})
}

// HasLaterPosition reports whether a locator picks a match by a place other than the first.
func (v *Value) HasLaterPosition() bool {
	return slices.ContainsFunc(v.Links(), func(link *Value) bool { return Positions[link.Text] && link.Text != "first" }) ||
		strings.Contains(v.Describe(), "-child")
}

// MatchesText reports whether an element is sought on the whole page by a pattern that the action's own label matches,
// or by a part of that label.
func (b Before) MatchesText(element *Value) bool {
	links := slices.DeleteFunc(element.Links(), func(link *Value) bool { return link.Text == "first" })
	label := b.action.Element().Target()
	if len(links) != 1 || label.By != ByName || typing[b.action.Name] {
		return false
	}
	var pattern string
	switch sought := links[0].Argument(0); {
	case links[0].IsCallOf("getByText", "contains") && sought.Is(Regexp):
		pattern = sought.Pattern()
	case links[0].IsCallOf("getByText", "contains") && links[0].Argument(1) == nil && sought.Constant() != "":
		return len(label.Text) > len(sought.Constant()) && strings.Contains(label.Text, sought.Constant())
	case links[0].IsCallOf("locator"):
		pattern, _ = strings.CutPrefix(sought.Constant(), "text=")
	}
	return label.Text != "" && matchesPattern(pattern, label.Text)
}
