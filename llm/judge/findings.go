package judge

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/report"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/finish"
	"e2e-review/scanner/source"
)

// verdict is the answer about a subject, with what the change under review has to do with it.
type verdict struct {
	answer
	subject     *subject
	attribution finding.Attribution
}

// verdictOn may give both an answer and an error, if only the test's earlier version is unjudged.
func (j *Judge) verdictOn(s *subject, asker *asker) (verdict, error) {
	got, err := asker.answerTo(s.entry)
	v := verdict{answer: got, subject: s}
	switch {
	case j.review.Diff == nil || !got.isFalseGreen():
	case !s.ranBefore():
		v.attribution = finding.Introduced
	default:
		v.attribution = finding.Worsened
		if got, err = asker.answerTo(testEntry(s.earlier, nil, nil)); got.isFalseGreen() {
			v.attribution = finding.PreExisting
		}
	}
	return v, err
}

// overall gives one opinion of a candidate from those for its tests. It is dismissed only if all of them dismiss it.
func overall(opinions []finding.Opinion) *finding.Opinion {
	const unanswered = finding.Ruling("")
	for _, ruling := range []finding.Ruling{finding.Upheld, finding.Unsure, unanswered, finding.Dismissed} {
		at := slices.IndexFunc(opinions, func(o finding.Opinion) bool { return o.Ruling == ruling })
		if at >= 0 && ruling == unanswered {
			break
		} else if at >= 0 {
			return &opinions[at]
		}
	}
	return nil
}

// sentence makes a model's words fit for a report.
func (j *Judge) sentence(said string) string {
	const longest = 300
	said = strings.TrimRight(strings.Join(strings.Fields(j.mask.Text(said)), " "), ".")
	if said == "" {
		return ""
	}
	return report.Clip(said+".", longest)
}

func (j *Judge) draftOf(v verdict) *finish.Draft {
	const citedSteps = 4
	test, id, anchor := v.subject.test, titleNotProven, v.subject.declaration
	if v.Kind == missingThen && v.Action > 0 {
		id, anchor = missingThen, test.Body[v.Action-1].Site
	}
	draft := anchor.Draft()
	rule, _ := j.options.Rules.Rule(id)
	draft.SetRule(rule)
	draft.Severity, draft.Verdict, draft.Attribution = finding.P0, finding.Candidate, v.attribution
	draft.Test, draft.Tests = test.Title, []finding.TestRef{test.TestRef}
	draft.Message = "The test would pass with this break: " + j.sentence(v.Break)
	draft.Question = "Would any step fail after that break?"
	draft.Opinion = &finding.Opinion{Model: v.Model, Ruling: finding.Found, Reason: j.sentence(v.Why)}
	for _, cause := range v.Causes {
		if causes[cause] != "" {
			draft.Also = append(draft.Also, causes[cause])
		}
	}
	draft.Also = source.SortedSet(draft.Also)
	numbers := slices.Compact(slices.Sorted(slices.Values(v.Steps)))
	for _, number := range numbers[max(len(numbers)-citedSteps, 0):] {
		step := test.Body[number-1]
		draft.Evidence = append(draft.Evidence, finding.Evidence{Location: step.At, Note: fmt.Sprintf("`%s`", strings.ReplaceAll(step.Text(), "`", "'"))})
	}
	return draft
}

// joinCandidate adds the model's finding to a P0 candidate of the same test, if one stands: one defect is one finding.
func (j *Judge) joinCandidate(draft *finish.Draft) (joined bool) {
	for _, f := range j.candidates[draft.Tests[0]] {
		isOwn := f.Severity == finding.P0 && len(f.Tests) == 1 && f.Test != "" && !f.Weakening
		explains := f.MissingProof || f.Justification != "" || f.Opinion != nil && f.Opinion.Ruling == finding.Upheld
		isShown := !j.options.Unwanted(f.ID, f.File) && (f.Attribution != finding.PreExisting || draft.Attribution == finding.PreExisting)
		if !isOwn || !explains || !isShown {
			continue
		}
		f.Also = slices.DeleteFunc(source.SortedSet(slices.Concat(f.Also, draft.Also, []string{draft.ID})), func(id string) bool { return id == f.ID })
		f.StillProven = nil
		f.Opinion = &finding.Opinion{Model: draft.Opinion.Model, Ruling: finding.Upheld, Reason: strings.TrimSpace(draft.Message + " " + draft.Opinion.Reason)}
		return true
	}
	return false
}
