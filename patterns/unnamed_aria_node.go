package patterns

import (
	"fmt"
	"slices"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

var unnamedAriaNode = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#4j", Name: "unnamed-aria-node", Severity: finding.P1,
		Title:  "ARIA snapshot leaves out the name",
		Fix:    "Put the name in the snapshot, as in `- button \"Save\"`.",
		Checks: []string{"V2", "V3"},
	},
	Test: func(pass *scanner.Pass, test *model.Test) {
		for _, step := range test.Proofs() {
			if step.Check != model.MatchesAria || step.Negated {
				continue
			}
			for _, match := range bareControl().FindAllStringSubmatch(step.Arg(0).Pattern(), -1) {
				if role := match[1]; promisesName(test, role) && !assertsName(test, role) {
					hit := hits.AtAssertion(step)
					hit.Message = fmt.Sprintf("The snapshot gives only the role `%s`, so it matches one with any name, or with none.", role)
					pass.Report(hit)
				}
			}
		}
	},
}

var (
	bareControl = source.Regexp(`(?m)^\s*- (button|link|heading|textbox|checkbox|radio|combobox|tab|menuitem|switch|option|img)\s*(\[[^\]]*\]\s*)*$`)
	nameWords   = model.StemsOf("name label title text announce caption")
)

func namesRole(step *model.Step, role string) bool {
	return slices.ContainsFunc(step.Element().Links(), func(link *model.Value) bool {
		return link.Argument(0).Constant() == role && link.Argument(1).Get("name") != nil
	})
}

func promisesName(test *model.Test, role string) bool {
	return test.Promise().Words.HasAny(nameWords) || test.Promise().Words.Has(role) && len(test.Promise().Topics) > 1 ||
		slices.ContainsFunc(test.Actions(), func(action *model.Step) bool { return namesRole(action, role) })
}

func assertsName(test *model.Test, role string) bool {
	return slices.ContainsFunc(test.Proofs(), func(proof *model.Step) bool {
		return proof.Name == "toHaveAccessibleName" || proof.Check == model.HasText || proof.Check == model.ContainsText || namesRole(proof, role)
	})
}
