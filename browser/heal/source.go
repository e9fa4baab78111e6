package heal

import (
	"context"
	"fmt"
	"slices"

	"e2e-review/browser/playwright"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// Project is the static side of healing.
type Project interface {
	// Open analyses some specs as they would be after some edits.
	Open(ctx context.Context, edits Edits, specs []string) (*Source, error)
	// Review judges some edits as a change to the saved files.
	Review(ctx context.Context, edits Edits) (Review, error)
	// Expose plans the removal of the handler or the condition around a helper's check, or gives nil.
	Expose(check *model.Step) *fix.Plan
}

// Source is an analysis, with its findings before any config or baseline hides them.
type Source struct {
	*scanner.Session
	Findings []finding.Finding
}

// Review is the static gate's view of some edits.
type Review struct {
	Added, Mended []finding.Finding
	Gap           string   // why it is incomplete, if it is
	Specs         []string // those whose tests the edits alter
}

func (s *Source) test(target Target) (*model.Test, error) {
	unit, err := s.Analyze(target.Spec)
	if err != nil {
		return nil, err
	} else if target.Index >= len(unit.Tests) {
		return nil, fmt.Errorf("a repair has lost a test of `%s`", target.Spec)
	}
	return unit.Tests[target.Index], nil
}

func (s *Source) isTestCode(file string) bool { return s.Suite.Framework(file) != suite.None }

// code is one test's source, as its repairs so far leave it.
type code struct {
	*Source
	test  *model.Test
	edits Edits
}

func (h *healer) codeOf(ctx context.Context, s *subject, edits Edits) (*code, error) {
	c := &code{Source: h.saved, edits: edits}
	var err error
	if len(edits) > 0 {
		if c.Source, err = h.project.Open(ctx, edits, []string{s.target.Spec}); err != nil {
			return nil, err
		}
	}
	c.test, err = c.Source.test(s.target)
	return c, err
}

// findings gives those that affect the test, and that its author has not justified.
func (c *code) findings() []finding.Finding {
	return filter(c.Findings, func(f finding.Finding) bool { return f.Justification == "" && slices.ContainsFunc(f.Tests, c.isOwn) })
}

func (c *code) isOwn(ref finding.TestRef) bool {
	own := scanner.RefOf(c.test)
	return ref.File == own.File && ref.Line == own.Line
}

// callAt gives the call of a method, or of any if that is "", whose name stands on a line.
func (c *code) callAt(at playwright.Frame, method string) syntax.Node {
	if !c.isTestCode(at.File) {
		return syntax.Node{}
	}
	module, err := c.Module(at.File)
	if err != nil {
		return syntax.Node{}
	}
	return module.Tree.Root().Find(func(n syntax.Node) bool { return isCallAt(n, at) && (method == "" || n.Name() == method) })
}

func isCallAt(n syntax.Node, at playwright.Frame) bool {
	return n.Is(syntax.Call) && n.Path() == at.File && n.NameNode().Line() == at.Line
}

func spansLine(n syntax.Node, at playwright.Frame) bool {
	return n.Exists() && n.Path() == at.File && n.Line() <= at.Line && at.Line <= n.Tree().File.Line(n.Span().End)
}

// linksIn gives the calls that build the locators of some steps.
func linksIn(steps ...*model.Step) (links []*model.Value) {
	for _, step := range steps {
		for _, v := range slices.Concat(step.Element().Sources(), step.Subject.Sources()) {
			if v.Is(model.Locator) && v.Op == model.Invoke {
				links = append(links, v)
			}
		}
	}
	return links
}

// valuesOf gives what the analysis knows of a link that a run has made. A helper's call stands for all its callers.
func (c *code) valuesOf(l link) []*model.Value {
	return filter(linksIn(slices.Collect(c.test.Steps())...), func(v *model.Value) bool {
		first, name := v.Argument(0).Constant(), v.Argument(1).Get("name").Constant()
		isOtherCaller := first != "" && first != l.First.Text || name != "" && name != l.Name.Text
		return v.Text == l.Method && isCallAt(v.Node, l.site()) && !isOtherCaller
	})
}

// twinsOf gives the links of the test that find the same as some others, wherever they are written.
func (c *code) twinsOf(values []*model.Value) []*model.Value {
	return filter(linksIn(slices.Collect(c.test.Steps())...), func(v *model.Value) bool {
		return slices.ContainsFunc(values, func(other *model.Value) bool { return model.SameElement(v, other) })
	})
}

// isUsedBy reports whether a step of a kind has a link in its locator: in this test or in another.
func (c *code) isUsedBy(kind model.StepKind, l link, specs []string) bool {
	values := c.valuesOf(l)
	for _, spec := range specs {
		unit, err := c.Analyze(spec)
		if err != nil {
			continue
		}
		for step := range unit.Steps() {
			isSame := func(v *model.Value) bool {
				return slices.ContainsFunc(values, func(own *model.Value) bool { return model.SameElement(v, own) })
			}
			if step.Kind == kind && slices.ContainsFunc(linksIn(step), isSame) {
				return true
			}
		}
	}
	return false
}

func isLiteral(n syntax.Node) bool {
	return n.Is(syntax.String) || n.Is(syntax.Template) || n.Is(syntax.Regex)
}

// literalsIn gives the places where the texts that make up some values are written, be that in a constant or a caller.
func literalsIn(values ...*model.Value) (literals []syntax.Node) {
	for _, value := range values {
		for _, v := range value.Sources() {
			if isLiteral(v.Node) && !slices.Contains(literals, v.Node) {
				literals = append(literals, v.Node)
			}
		}
	}
	return literals
}

// literalsOf gives the texts that a link is made of, and those of its twins on request.
func (c *code) literalsOf(l link, withTwins bool) []syntax.Node {
	values := c.valuesOf(l)
	if withTwins {
		values = append(values, c.twinsOf(values)...)
	}
	var arguments []*model.Value
	for _, v := range values {
		arguments = append(arguments, v.Operands[1:]...)
	}
	literals := literalsIn(arguments...)
	if len(values) == 0 { // the analysis could not follow the test this far
		c.callAt(l.site(), l.Method).Field(syntax.FieldArguments).Walk(func(n syntax.Node) bool {
			if isLiteral(n) {
				literals = append(literals, n)
			}
			return !isLiteral(n)
		})
	}
	return literals
}

func isExpectation(step *model.Step) bool {
	return step.Kind == model.Assertion || step.Name == "waitForURL"
}

// expectations gives what a test's checks require, without the elements that they require it of.
func expectations(test *model.Test) (all []string) {
	for step := range test.Steps() {
		if !isExpectation(step) {
			continue
		}
		expected := fmt.Sprint(step.Name, step.Negated)
		for _, argument := range step.Args {
			expected += " " + argument.Describe()
		}
		all = append(all, expected)
	}
	return all
}
