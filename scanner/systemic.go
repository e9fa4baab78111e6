package scanner

import (
	"fmt"
	"slices"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/flow"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
)

// The counts from which something is an issue of the whole suite.
const (
	manyAffectedTests = 5
	manyLocators      = 20
)

// traits is what the systemic issues need to know of one unit.
type traits struct {
	Locators, SemanticLocators int
}

func traitsOf(unit *model.Unit) (t traits) {
	for step := range unit.Steps() {
		if element := step.Element(); element != nil && step.Kind != model.Locate {
			if t.Locators++; t.SemanticLocators == 0 && element.IsSemantic() {
				t.SemanticLocators++
			}
		}
	}
	return t
}

func issuesOfPatterns(patterns []*Pattern, findings []finding.Finding) (issues []finding.Systemic) {
	for _, pattern := range patterns {
		if pattern.Systemic != nil {
			own := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.ID != pattern.ID })
			issues = append(issues, pattern.Systemic(own)...)
		}
	}
	return issues
}

func sharedDefects(findings []finding.Finding) (issues []finding.Systemic) {
	for _, f := range findings {
		if f.Severity == finding.P0 && f.Verdict == finding.Confirmed && len(f.Tests) >= manyAffectedTests && f.Test == "" {
			issues = append(issues, finding.Systemic{
				Title:    "One helper weakens many tests",
				Message:  fmt.Sprintf("The %s in `%s` affects %d tests. One fix there mends them all.", f.ID, f.File, len(f.Tests)),
				Evidence: []finding.Evidence{{Location: f.Location, Note: f.Name}},
			})
		}
	}
	return issues
}

func brittleLocators(results []*result) []finding.Systemic {
	locators := 0
	for _, result := range results {
		if locators += result.Traits.Locators; result.Traits.SemanticLocators > 0 {
			return nil
		}
	}
	if locators < manyLocators {
		return nil
	}
	return []finding.Systemic{{
		Title:   "No role, label or test-id locator",
		Message: "Every element is found by CSS, XPath or text, so a change of markup breaks tests although no behaviour changed.",
	}}
}

func unguardedFocus(project *flow.Project, files []string) (issues []finding.Systemic) {
	var configs []string
	for _, path := range files {
		if project.Suite.Framework(path) == suite.Playwright {
			configs = append(configs, project.Suite.Config(path))
		}
	}
	for _, config := range source.SortedSet(configs) {
		if config == "" || project.Mentions(config, "forbidOnly") {
			continue
		}
		if unit, err := project.Analyze(config); err == nil && surelyLacks(unit.Config, "forbidOnly") {
			at := unit.Config.Node
			issues = append(issues, finding.Systemic{
				Title:    "Playwright config without forbidOnly",
				Message:  fmt.Sprintf("With `%s`, a stray `.only` makes CI run one test and pass. Add `forbidOnly: !!process.env.CI`.", config),
				Evidence: []finding.Evidence{{Location: Locate(at.Tree().File, at.Span()), Note: "the config"}},
			})
		}
	}
	return issues
}

// surelyLacks reports whether an object is written out in full, and has no such field.
func surelyLacks(object *model.Value, field string) bool {
	return object.Is(model.Object) && object.Members != nil && !object.Members.Open && object.Field(field) == nil
}
