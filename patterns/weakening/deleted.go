package weakening

import (
	"regexp"
	"slices"
	"strings"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

const coveredElsewhere = "Is the behaviour gone from the app, or tested elsewhere?"

// deleted reports a test that ran and that the head does not declare.
func (r *reviewer) deleted(t *trace) {
	test := t.Before
	file := r.NewPath(test.Node.Path())
	title := test.Node.Argument(0)
	weak := weakness{rule: testDisabled, file: file, hunks: r.RemovingCode(titleOf(test.Node)), before: code(titleOf(test.Node)) + "(" + code(title) + ", …)"}
	text := textOf(r.Head.Files, file)
	switch weak.line = r.commentWith(file, title); {
	case weak.line > 0:
		weak.message, weak.group = "A test that ran is now commented out.", "comment "+file
		weak.hunks = r.Writing(file, attribute.OneLine(weak.line))
	case text != "" && !suite.IsSource(file):
		weak.message, weak.group = "The spec is renamed, so that the runner no longer loads it.", "rename "+file
	case r.skippedAround(file, title).Exists():
		weak.at, weak.hunks = titleOf(r.skippedAround(file, title)), nil
		weak.message = "A test that ran now lies inside a skipped one, and is never declared."
	case r.isUnloaded(test) && r.excluded(t.Pair):
		return
	case r.Head.Unit(file) != nil && len(r.Head.Unit(file).Module.Tree.Errors()) > 0, r.reappears(t),
		len(weak.hunks) == 0 && r.Head.Unit(r.NewPath(test.Spec)) != nil && test.Spec == test.Node.Path(),
		len(test.Title) > 0 && strings.Count(text, title.Text()) >= strings.Count(test.Node.Tree().File.Text, title.Text()) && test.Spec == test.Node.Path():
		return // it may still be there, in a form that could not be followed
	default:
		weak.message, weak.question, weak.group = "A test that ran is deleted, and reappears nowhere in the diff.", coveredElsewhere, "delete "+file
		if len(weak.hunks) > 0 {
			weak.line = r.lineLeftBy(test.Node, weak.hunks[0])
		}
	}
	r.report(t.Pair, weak)
}

// isUnloaded reports whether the head has a test's spec, but no test of it.
func (r *reviewer) isUnloaded(test *attribute.Test) bool {
	spec := r.NewPath(test.Spec)
	unit := r.Head.Unit(spec)
	return (unit == nil || len(unit.Tests) == 0) && strings.Contains(textOf(r.Head.Files, spec), test.Node.Argument(0).Text())
}

// skippedAround gives the skipped test of the head whose function holds the declaration with a title, if there is one.
func (r *reviewer) skippedAround(file string, title syntax.Node) syntax.Node {
	if unit := r.Head.Unit(file); unit != nil && title.Exists() {
		isDeclaration := func(n syntax.Node) bool { return n.Is(syntax.Call) && n.Argument(0).Text() == title.Text() }
		for _, test := range unit.Tests {
			if test.Skipped && test.Node.Field(syntax.FieldArguments).Find(isDeclaration).Exists() {
				return test.Node
			}
		}
	}
	return syntax.Node{}
}

// commentWith gives the line of a comment that the diff wrote and that holds a test's title as code, or 0.
func (r *reviewer) commentWith(file string, title syntax.Node) int {
	module, err := r.Head.Module(file)
	if err != nil || !suite.IsSource(file) || !title.Exists() {
		return 0
	}
	source := module.Tree.File
	lines := linesInComments(module.Tree, title.Text())
	if len(lines) <= len(linesInComments(title.Tree(), title.Text())) {
		return 0
	}
	// A note that names the test is no test: code follows the title.
	for _, line := range lines {
		if _, rest, _ := strings.Cut(source.Slice(source.LineSpan(line)), title.Text()); strings.HasPrefix(rest, ",") {
			return line
		}
	}
	return 0
}

// linesInComments gives the line on which a text first stands in each comment that holds it.
func linesInComments(tree *syntax.Tree, text string) (lines []int) {
	for _, comment := range tree.CommentsWith(text) {
		lines = append(lines, tree.File.Line(comment.Start+strings.Index(tree.File.Slice(comment), text)))
	}
	return lines
}

// reappears reports whether a deleted test lives on: merged, split, parameterised, ported or as a copy.
func (r *reviewer) reappears(t *trace) bool {
	var own, found int
	for _, m := range t.before {
		if m.isCheck() && m.canFail() && m.Run.Kind == model.Body {
			if own++; len(r.others().gains[m.Key()]) > 0 {
				found++
			}
		}
	}
	if own == 0 || 2*found > own {
		return true // one that checked nothing is no loss
	}
	title, texts := t.Before.Title, textsAsked(t.before)
	return r.others().unchanged[digestOf(t.before)] || slices.ContainsFunc(r.others().extended, func(other extendedTest) bool {
		isRenamedCopy := other.isNew && wordsOf(other.title).Likeness(wordsOf(title)) >= 0.7
		return fitsTitle(other.title, title) || isRenamedCopy || namesAll(other.named, texts)
	})
}

// fitsTitle reports whether a title with holes, as a parameterised test has, can read as another.
func fitsTitle(template, title string) bool {
	pattern := "(?i)^" + strings.ReplaceAll(regexp.QuoteMeta(template), model.Hole, ".*") + "$"
	fits, _ := regexp.MatchString(pattern, title) // a quoted text compiles
	return fits
}

func textsAsked(steps []*tracedStep) (texts []string) {
	for _, m := range steps {
		if m.isCheck() && m.Run.Kind == model.Body {
			texts = append(texts, m.requirement().texts()...)
		}
	}
	return texts
}
