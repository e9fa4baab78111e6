package hits

import (
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

// Graded makes the hit of a check that does not work a leftover, if it costs its test no proof.
func Graded(hit scanner.Hit) scanner.Hit { return CoveredBy(hit, hit.Step.Cover()) }

// Doubted turns a hit that would block into a candidate, because a step that works may make up for it. That step may be nil.
func Doubted(hit scanner.Hit, by *model.Step, question string) scanner.Hit {
	if by != nil && hit.Severity == "" && hit.Question == "" {
		hit.Question, hit.Excused = question+" The check "+Where(by.Node, hit.Step.Node)+" works.", true
	}
	return hit
}

// UnlessPrecondition doubts the hit of a check that may only describe the test's starting point.
func UnlessPrecondition(hit scanner.Hit) scanner.Hit {
	return Doubted(hit, hit.Step.ProofAfterPrecondition(), "Is this only a precondition, which the steps after it need anyway?")
}

// CoveredBy is Graded for a cover that the pattern has found itself.
func CoveredBy(hit scanner.Hit, cover model.Cover) scanner.Hit {
	if cover.Reason == model.Uncovered {
		return hit
	}
	hit.Excused = hit.Question == "" && cover.Reason != model.NeverRuns
	hit.Severity, hit.Question = finding.P2, ""
	if cover.By != nil && leavesItToCondition(hit.Step, cover) {
		hit.Message += " Beside the check " + Where(cover.By.Node, hit.Step.Node) + " it adds nothing: what can hide a failure is the condition."
		return hit
	}
	hit.Message += " " + whyHarmless(cover, hit.Step)
	if cover.By != nil {
		hit.Notes = append(hit.Notes, scanner.Note{At: cover.By.Node, Text: "can fail"})
	}
	if cover.Reason == model.Neighbour {
		hit.Fix = "Remove this check, or make it ask for more than the step " + Where(cover.By.Node, hit.Step.Node) + " does."
	}
	return hit
}

// leavesItToCondition reports whether the check that covers for a step may itself be skipped.
func leavesItToCondition(step *model.Step, cover model.Cover) bool {
	return step.RepeatsCondition() && step.Parent.Holds(cover.By) || cover.Reason == model.NotAboutApp && cover.By.IsConditional()
}

// UnlessCarriedOn makes the hit of a test without a proof a doubtful leftover, if the next test may hold that proof.
func UnlessCarriedOn(hit scanner.Hit, test *model.Test) scanner.Hit {
	if next := test.Sequel(); next != nil {
		hit.Severity, hit.Question = finding.P2, "The next test goes on with the same page. Do its checks show this one's outcome?"
		hit.Notes = append(hit.Notes, scanner.Note{At: next.Node.Callee(), Text: "goes on from here"})
	}
	return hit
}

func whyHarmless(cover model.Cover, step *model.Step) string {
	switch cover.Reason {
	case model.NeverRuns:
		return "It hides nothing while it never runs."
	case model.NoCaller:
		return "No test was seen to rely on it."
	case model.CleanUp:
		return "It hides nothing, since it only cleans up."
	case model.Preparation:
		return "It hides nothing, since it only gets a test ready."
	case model.OtherWay:
		return "It hides nothing, since the check " + Where(cover.By.Node, step.Node) + " does the work."
	case model.NotAboutApp:
		return "It hides nothing, since the step " + Where(cover.By.Node, step.Node) + " proves the outcome."
	}
	return "It hides nothing, since the step " + Where(cover.By.Node, step.Node) + " would fail in its place."
}
