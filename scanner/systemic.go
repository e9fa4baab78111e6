package scanner

import (
	"fmt"
	"slices"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
)

// How many make an issue one of the whole suite.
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

func (s *Session) systemicIssues(findings []finding.Finding) []finding.Systemic {
	issues := sharedDefects(findings)
	for _, pattern := range s.request.Patterns {
		if pattern.Systemic != nil {
			own := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.ID != pattern.ID })
			issues = append(issues, pattern.Systemic(own)...)
		}
	}
	return slices.Concat(issues, s.brittleLocators(), s.unguardedFocus())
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

func (s *Session) brittleLocators() []finding.Systemic {
	locators := 0
	for _, path := range s.scope {
		t := s.result(path).Traits
		if locators += t.Locators; t.SemanticLocators > 0 {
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

func (s *Session) unguardedFocus() (issues []finding.Systemic) {
	var configs []string
	for _, path := range s.scope {
		if s.Suite.Framework(path) == suite.Playwright {
			configs = append(configs, s.Suite.Config(path))
		}
	}
	for _, config := range source.SortedSet(configs) {
		if config == "" || s.Mentions(config, "forbidOnly") {
			continue
		}
		// Only a config that is written out in full shows that the setting is missing.
		if unit, err := s.Analyze(config); err == nil && unit.Config.Is(model.Object) && unit.Config.Members != nil &&
			!unit.Config.Members.Open && unit.Config.Field("forbidOnly") == nil {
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
