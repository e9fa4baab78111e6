package patterns

import (
	"slices"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

var weakAttachment = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#4b", Name: "weak-attachment", Severity: finding.P1,
		Title:  "Attachment checked where visibility is promised",
		Fix:    "Use `toBeVisible()`, or assert the content.",
		Checks: []string{"V2"},
	},
	WholeTests: true,
	Test: func(pass *scanner.Pass, test *model.Test) {
		if !slices.ContainsFunc(test.Body.Steps, func(s *model.Step) bool { return s.Name == "toBeAttached" }) {
			return
		}
		actions := test.Actions()
		if len(actions) == 0 || test.Promise().Words.HasAny(attachmentWords) {
			return
		}
		proofs := actions[len(actions)-1].ProofsAfter()
		if len(proofs) == 0 || slices.ContainsFunc(proofs, func(proof *model.Step) bool {
			return proof.Name != "toBeAttached" || proof.Negated || neverVisible().MatchString(proof.Element().Describe())
		}) {
			return
		}
		hit := hits.AtAssertion(proofs[0])
		hit.Message = "After the action nothing but `toBeAttached()` is checked, and a hidden element passes that."
		hit.Question = "Is the user meant to see this element?"
		pass.Report(hit)
	},
}

var (
	attachmentWords = model.StemsOf("attach dom mount inject insert hidden invisible")
	neverVisible    = source.Regexp(`[' >](script|meta|link|style|head|title|option|template|audio|source|track|noscript)\b|type=.?(hidden|file)|sr-only|visually-hidden|aria-live|'option'`)
)
