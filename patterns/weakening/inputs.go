package weakening

import (
	"slices"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/model"
)

var takesInput = model.OfKind(model.Action, model.Navigation, model.Request, model.Intercept, model.Script, model.Command, model.Opaque)

// inputsOf gives the texts and numbers that a test enters, seeds or sends.
func inputsOf(test *attribute.Test) (inputs []string) {
	const deepest = 8
	seen := map[*model.Value]bool{}
	var read func(v *model.Value, depth int)
	read = func(v *model.Value, depth int) {
		if v = v.Plain(); v == nil || seen[v] || depth == deepest || v.Is(model.Locator) || v.HasClass() {
			return
		}
		seen[v] = true
		if v.Known && v.Is(model.Number) || v.Constant() != "" {
			inputs = append(inputs, v.Pattern())
		}
		for _, part := range slices.Concat(v.Operands, itemsOf(v)) {
			read(part, depth+1)
		}
		if v.Is(model.Object) && v.Members != nil {
			for _, field := range v.Members.Fields {
				read(field.Value, depth+1)
			}
		}
	}
	for step := range test.Steps() {
		if takesInput(step) {
			for _, arg := range step.Args {
				read(arg, 0)
			}
		}
	}
	return inputs
}

// movesWithInput reports whether the diff replaces a check's expected value in the test's own input too.
func (t *trace) movesWithInput(old, current *tracedStep) bool {
	was, is := old.requirement().expectedTexts(), current.requirement().expectedTexts()
	if len(was) == 0 || len(is) == 0 {
		return false
	}
	before, after := attribute.BagOf(inputsOf(t.Before)), attribute.BagOf(inputsOf(t.After))
	dwindles := func(from, to attribute.Bag) func(string) bool {
		return func(text string) bool { return occurrences(from, text) > occurrences(to, text) }
	}
	return slices.ContainsFunc(was, dwindles(before, after)) && slices.ContainsFunc(is, dwindles(after, before))
}

func occurrences(texts []string, text string) (count int) {
	for _, each := range texts {
		if each == text {
			count++
		}
	}
	return count
}
