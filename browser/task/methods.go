package task

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"e2e-review/browser/heal"
	"e2e-review/browser/steps"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// These start the texts that stand for a method's argument, and for a variable's value, in a spec that is only analysed.
const argumentMark, variableMark = "e2eReviewArgument", "e2eReviewVariable:"

// method is one of a fixture's, with its gestures as describeGestures gives them.
type method struct {
	name      string
	arguments []string // their marks
	gestures  []string
}

// useMethods puts a call of a Page Object's method in the place of steps that do just what it does.
func (g *generator) useMethods(ctx context.Context, p *performance) error {
	var methods []method
	var bodies [][]string
	for _, name := range slices.Sorted(maps.Keys(p.Methods)) {
		m := method{name: name}
		for i := range p.Methods[name] {
			m.arguments = append(m.arguments, fmt.Sprint(argumentMark, i, "_"))
		}
		if g.Spec.isPublic(name) {
			methods, bodies = append(methods, m), append(bodies, []string{m.call(plain, m.arguments)})
		}
	}
	if len(methods) == 0 {
		return nil
	}
	for _, step := range p.done {
		if step.ValueFromEnv != "" {
			step.Value, step.ValueFromEnv = variableMark+step.ValueFromEnv, ""
		}
		if bodies = append(bodies, nil); step.Target() != nil {
			bodies[len(bodies)-1] = []string{plain.Step(step.Step.Step)}
		}
	}
	lines := g.Spec.head()
	for i, body := range bodies {
		lines = append(lines, g.Spec.test(fmt.Sprint(i), append([]string{"page"}, p.Fixtures...), body)...)
	}
	tests, err := g.analyze(ctx, strings.Join(lines, "\n"), len(bodies))
	if err != nil {
		return err
	}
	var own []string
	for i, test := range tests {
		if i < len(methods) {
			methods[i].gestures = describeGestures(test)
		} else {
			own = append(own, strings.Join(describeGestures(test), ""))
		}
	}
	slices.SortStableFunc(methods, func(a, b method) int { return len(b.gestures) - len(a.gestures) })
	p.replaceByCalls(methods, own)
	return nil
}

// analyze gives the tests of a spec that is not saved.
func (g *generator) analyze(ctx context.Context, text string, count int) ([]*model.Test, error) {
	source, err := g.project.Open(ctx, heal.Edits{g.Spec.Path: text}, []string{g.Spec.Path})
	if err != nil {
		return nil, err
	}
	unit, err := source.Analyze(g.Spec.Path)
	if err != nil {
		return nil, err
	} else if len(unit.Tests) != count {
		return nil, fmt.Errorf("a test at `%s` could not be reviewed", g.Spec.Path)
	}
	return unit.Tests, nil
}

// describeGestures gives none for a test that may do anything else to the app.
func describeGestures(test *model.Test) (gestures []string) {
	harmless := []model.StepKind{model.Call, model.Locate, model.Return, model.Settle, model.Wait, model.Assertion}
	for _, step := range test.Body.Root().Inner() {
		if step.Kind == model.Action {
			text := spelledAlike(step.Element().Describe()) + " " + step.Name
			for _, argument := range step.Args {
				text += " " + argument.Describe()
			}
			gestures = append(gestures, text)
		} else if !slices.Contains(harmless, step.Kind) {
			return nil
		}
	}
	return gestures
}

var fieldByRole = source.Regexp(`getByRole\('(?:textbox|searchbox|combobox|spinbutton|checkbox)', \{name: ('[^']*')\}\)`)

// spelledAlike gives one spelling for the locators of an element that differ only in `exact`, or in whether they seek a
// field by its role or its label. The spec's runs show whether they do find the same.
func spelledAlike(locator string) string {
	return fieldByRole().ReplaceAllString(strings.NewReplacer(", {exact: true}", "", ", exact: true", "").Replace(locator), "getByLabel($1)")
}

// match gives the arguments with which a method makes the first of some gestures.
func (m method) match(gestures []string) (values []string, fits bool) {
	if len(m.gestures) == 0 || len(m.gestures) > len(gestures) {
		return nil, false
	}
	template, wanted := strings.Join(m.gestures, "\n"), strings.Join(gestures[:len(m.gestures)], "\n")
	var replacements []string
	for _, mark := range m.arguments {
		pattern := strings.Replace(regexp.QuoteMeta(template), mark, "(.*)", 1)
		for _, other := range m.arguments {
			pattern = strings.ReplaceAll(pattern, other, ".*")
		}
		expression, err := regexp.Compile("^" + pattern + "$")
		if err != nil || len(expression.FindStringSubmatch(wanted)) != 2 {
			return nil, false
		}
		value := expression.FindStringSubmatch(wanted)[1]
		values, replacements = append(values, value), append(replacements, mark, value)
	}
	return values, strings.NewReplacer(replacements...).Replace(template) == wanted
}

func (m method) call(printer steps.Printer, values []string) string {
	var arguments []string
	for _, value := range values {
		if variable, is := strings.CutPrefix(value, variableMark); is {
			arguments = append(arguments, printer.Variable(variable))
		} else {
			arguments = append(arguments, printer.Text(value))
		}
	}
	return printer.Statement("await " + m.name + "(" + strings.Join(arguments, ", ") + ")")
}

// replaceByCalls takes the first method that fits at each step. The gestures are those of the steps that were done.
func (p *performance) replaceByCalls(methods []method, gestures []string) {
	var shorter []doneStep
	var places []int // for each old step, its new place
	for len(places) < len(p.done) {
		step, length := p.done[len(places)], 1
		for _, m := range methods {
			if values, fits := m.match(gestures[len(places):]); fits {
				step.call, length = func(printer steps.Printer) string { return m.call(printer, values) }, len(m.gestures)
				break
			}
		}
		places = append(places, slices.Repeat([]int{len(shorter)}, length)...)
		step.sentBy = places[step.sentBy]
		shorter = append(shorter, step)
	}
	if p.done = shorter; p.gesture >= 0 {
		p.gesture = places[p.gesture]
	}
}
