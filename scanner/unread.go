package scanner

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// unreadParts names what the analysis of a file has passed over. A test that was not read makes the review incomplete.
func unreadParts(unit *model.Unit) (limitations []finding.Limitation) {
	for _, region := range unit.Module.Tree.Errors() {
		limitation := finding.Limitation{
			File: region.Path(), Line: region.Line(),
			Message: "syntax error: this region was not reviewed, and the test around it is taken to assert",
		}
		if suite.DeclaresTest(region.Text()) && !slices.ContainsFunc(unit.Tests, func(test *model.Test) bool { return region.Contains(test.Node) }) {
			limitation.Message, limitation.Incomplete = "syntax error: a test in this region could not be read", true
		}
		limitations = append(limitations, limitation)
	}
	if len(unit.Tests) == 0 && !unit.DefinesSteps {
		if call := unit.Module.Tree.Root().Find(looksLikeTest); call.Exists() {
			limitations = append(limitations, finding.Limitation{
				File: call.Path(), Line: call.Line(), Incomplete: true,
				Message: fmt.Sprintf("`%s` seems to declare a test, but no test of this file could be read; `exclude` the file if it is no spec", call.Callee().Text()),
			})
		}
	}
	return limitations
}

// looksLikeTest reports whether code calls test or it with a title and a function, outside of any named function.
func looksLikeTest(n syntax.Node) bool {
	if !n.Is(syntax.Call) || !n.Argument(0).Is(syntax.String) && !n.Argument(0).Is(syntax.Template) {
		return false
	}
	name := n.Callee().Name()
	if name == "only" {
		name = n.Receiver().Name()
	}
	isNamedFunction := func(outer syntax.Node) bool { return outer.IsFunction() && !outer.Parent().Is(syntax.Arguments) }
	return (name == "test" || name == "it") && n.Argument(1).Exists() && !n.Enclosing(isNamedFunction).Exists()
}

// unreadSpecs says which of the files in scope a runner may run although they are not reviewed.
func unreadSpecs(specs []string, results []*result) (limitations []finding.Limitation) {
	isBDD := slices.ContainsFunc(results, func(r *result) bool { return r.DefinesSteps })
	var undecided []string
	for _, path := range specs {
		switch {
		case suite.IsFeature(path):
			isBDD = true
		case suite.IsSource(path):
			undecided = append(undecided, path)
		default:
			limitations = append(limitations, finding.Limitation{File: path, Message: "this spec is not JavaScript or TypeScript", Incomplete: true})
		}
	}
	if len(undecided) > 0 {
		limitations = append(limitations, finding.Limitation{
			Message: "The runner's config computes which specs it runs, and these files declare tests but show no framework, so they " +
				"were taken for unit tests and not reviewed: " + firstFew(undecided) + ".",
			Global: true,
		})
	}
	if isBDD {
		limitations = append(limitations, finding.Limitation{
			Message: "BDD: each `Then` step is judged by itself. Feature files are not read, so a scenario that lacks a `Then`, " +
				"or is tagged @only or @skip, goes unseen.",
			Global: true,
		})
	}
	return limitations
}

func firstFew(paths []string) string {
	const most = 5
	if len(paths) <= most {
		return strings.Join(paths, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
}
