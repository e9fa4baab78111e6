package weakening

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

func (d *requirement) readMatcher(s spelling) {
	switch s.check {
	case model.IsVisible, model.Exists, model.IsTruthy, model.IsDefined, model.HasType, model.IsNull, model.IsEmpty, model.IsOK:
		d.readExistence(s)
	case model.Equals, model.HasText, model.HasValue, model.HasURL, model.HasTitle, model.HasLength:
		d.shape = exactly
	case model.LooksSame:
		d.shape, d.expected, d.settings = exactly, nil, s.arg(max(len(s.args), 1)-1)
	case model.Contains, model.ContainsText, model.Matches, model.MatchesAria:
		d.shape = holding
	case model.OneOf:
		d.shape = oneOf
	case model.AtLeast, model.Above, model.AtMost, model.Below, model.CloseTo:
		d.readRange(s)
	case model.HasState:
		name := plainName(s.name)
		if name == "disabled" {
			name, d.negated = "enabled", !d.negated
		}
		d.aspect, d.shape, d.expected = aspect("state "+strings.TrimSuffix(name, "ed")), exactly, nil
	case model.HasAttribute, model.HasProperty:
		d.readAttribute(s)
	}
	d.readExpected()
}

func plainName(matcher string) string {
	return strings.ToLower(matcherAffix().ReplaceAllString(matcher, ""))
}

func (d *requirement) readExistence(s spelling) {
	d.shape, d.expected = anything, nil
	if s.check == model.IsNull || s.check == model.IsEmpty {
		d.negated = !d.negated
	}
	if s.check == model.IsEmpty && d.element && d.aspect == itself {
		d.aspect = content
	}
	if d.element && d.aspect == itself {
		if d.aspect, d.seen = presence, s.check == model.IsVisible; d.negated {
			d.aspect, d.negated = absence, false
		}
	}
}

func (d *requirement) readAttribute(s spelling) {
	name := plainName(s.name)
	if d.shape = exactly; slices.Contains([]string{"attribute", "attr", "css", "prop", "jsproperty", "data", "property"}, name) {
		name, d.expected = s.arg(0).Pattern(), s.arg(1)
	}
	d.aspect = aspect("attribute " + name)
	if d.expected == nil || d.element && d.expected.Is(model.Object) {
		d.shape, d.expected = anything, nil
	} else if s.name == "toContainClass" || s.name == "class" {
		d.shape = holding
	}
}

func numberOf(v *model.Value) float64 {
	if v = v.Plain(); v.Is(model.Number) && v.Known {
		return v.Number
	}
	return math.NaN()
}

func (d *requirement) readRange(s spelling) {
	first, second := numberOf(s.arg(0)), numberOf(s.arg(1))
	step := 1e-9
	if d.aspect == count {
		step = 1
	}
	d.shape, d.low, d.high = between, math.Inf(-1), math.Inf(1)
	switch {
	case s.check == model.AtLeast:
		d.low = first
	case s.check == model.Above:
		d.low = first + step
	case s.check == model.AtMost:
		d.high = first
	case s.check == model.Below:
		d.high = first - step
	case s.name == "within":
		d.low, d.high = first, second
	default:
		if s.name == "toBeCloseTo" { // it takes a number of digits
			second = math.Pow(10, -numberOf(cmp.Or(s.arg(1), &model.Value{Kind: model.Number, Known: true, Number: 2}))) / 2
		}
		if math.IsNaN(first) {
			first = 0 // tolerances around one unknown value can still be compared
		}
		d.low, d.high = first-second, first+second
	}
}

// readExpected notices an expected value that is itself a pattern or an asymmetric matcher.
func (d *requirement) readExpected() {
	switch v := d.expected; {
	case v == nil || d.shape != exactly:
	case v.Is(model.Regexp):
		d.shape = holding
	case isWildcard(v):
		d.shape, d.expected = anything, nil
	case v.Op == model.Invoke && (strings.HasSuffix(v.Text, "Containing") || strings.HasSuffix(v.Text, "stringMatching")):
		d.shape, d.expected = holding, v.Argument(0).Plain()
	}
}

func isWildcard(v *model.Value) bool {
	return v.Op == model.Invoke && slices.Contains([]string{"any", "anything"}, strings.TrimPrefix(v.Text, "expect."))
}

// readCount sees that a count of none is absence, and a count of some is presence.
func (d *requirement) readCount() {
	none := d.shape == exactly && d.expected.IsNumber(0)
	switch {
	case d.aspect != count || !d.element:
	case none && !d.negated:
		d.aspect, d.shape, d.expected = absence, anything, nil
	case none, d.shape == between && d.low == 1 && math.IsInf(d.high, 1) && !d.negated:
		d.aspect, d.shape, d.expected, d.negated = presence, anything, nil, false
	}
	d.seen = d.seen || d.element && findsOnlyVisible().MatchString(d.subject.Describe())
}

var findsOnlyVisible = source.Regexp(`(:visible|visible(=|: )true)[^(]*$`)
