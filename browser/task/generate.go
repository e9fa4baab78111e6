package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"e2e-review/browser/heal"
	"e2e-review/browser/verify"
	"e2e-review/scanner/finding"
)

// Project analyses, reviews and verifies a spec that is not saved.
type Project interface {
	heal.Project
	Verify(ctx context.Context, edits heal.Edits, options verify.Options) (verify.Result, error)
}

type generator struct {
	*runner
	project Project
	tasks   []Task
	all     []*performance

	tried, untried []string // specs
	verifyEvidence string   // of this attempt
}

// mostSpecsOfAWay is how many choices of assertions are tried before a model is asked for another way to its goal.
const mostSpecsOfAWay = 2

var errNothingNew = errors.New("there is nothing else to try")

// Generate does some tasks, and gives a spec with a test for each, if that has no P0 or P1, is green each time that it
// runs, and passes verify. It writes nothing but evidence.
func Generate(ctx context.Context, project Project, tasks []Task, options Options) (Report, error) {
	for i, t := range tasks {
		if slices.ContainsFunc(tasks[:i], func(other Task) bool { return other.title() == t.title() }) {
			return Report{}, fmt.Errorf("two tasks have the name %q", t.title())
		}
	}
	r, ctx, cancel, err := newRunner(ctx, "generate", tasks, options)
	if err != nil {
		return Report{}, err
	}
	defer cancel()
	r.isWatching = true
	g := &generator{runner: r, project: project, tasks: tasks}
	var objection error
	for range cmp.Or(options.Attempts, DefaultAttempts) {
		g.verifyEvidence = ""
		mayRetry, err := g.attempt(ctx)
		if err == nil {
			r.report.Verdict = Passed
			r.report.Attempts = append(r.report.Attempts, Attempt{"The spec has no P0 or P1, stayed green, and noticed its feature breaking.", g.verifyEvidence})
			return r.report, nil
		} else if errors.Is(err, errNothingNew) {
			break
		}
		r.report.Attempts = append(r.report.Attempts, Attempt{r.Mask(finding.Sentence(err)), g.verifyEvidence})
		if objection = err; !mayRetry {
			break
		}
		for _, p := range g.all {
			r.lessons[p.title()] = fmt.Sprintf("An earlier attempt took these steps:\n%s\nIt came to nothing: %v\n\n", strings.Join(statements(plain, p.done), "\n"), err)
		}
	}
	r.report.Verdict, r.report.Reason = verdictOf(objection), r.Mask(finding.Sentence(objection))
	return r.report, nil
}

// attempt gives the objection to its spec, if any. Only a model can do a task in another way than before.
func (g *generator) attempt(ctx context.Context) (mayRetry bool, err error) {
	hasGoal := slices.ContainsFunc(g.tasks, func(t Task) bool { return t.Goal != "" })
	if g.all == nil || hasGoal && len(g.untried) == 0 {
		if mayRetry, err := g.performAgain(ctx); err != nil {
			return mayRetry, err
		}
		if g.untried, err = g.newSpecs(ctx); err != nil {
			return hasGoal && errors.Is(err, errNoEffect), err
		}
		if hasGoal {
			g.untried = g.untried[:min(len(g.untried), mostSpecsOfAWay)]
		}
	}
	if len(g.untried) == 0 {
		return false, errNothingNew
	}
	text := g.untried[0]
	g.untried = g.untried[1:]
	g.tried = append(g.tried, text)
	if err := os.WriteFile(filepath.Join(g.report.Evidence, fmt.Sprintf("spec-%d.txt", len(g.tried))), []byte(g.Mask(text)), 0o600); err != nil {
		return false, err
	}
	evidence, err := g.prove(ctx, heal.Edits{g.Spec.Path: text})
	if g.verifyEvidence = evidence; err == nil {
		g.report.Spec = text
	}
	return verdictOf(err) == Failed, err
}

func (g *generator) performAgain(ctx context.Context) (mayRetry bool, err error) {
	if g.all, err = g.performAll(ctx, g.tasks); err != nil {
		return false, err
	}
	for _, p := range g.all {
		if err := p.refuseToRepeat(); err != nil {
			return false, err
		}
	}
	for _, p := range g.all {
		switch problem := fmt.Errorf("`%s` did not pass, so no test is written. %s", p.result.Name, p.result.Reason); p.result.Verdict {
		case Blocked:
			return false, problem
		case Failed:
			return p.Goal != "", failure{problem}
		}
		if err := g.useMethods(ctx, p); err != nil {
			return false, err
		}
	}
	return false, nil
}

// newSpecs gives those that have not been tried, the most promising first.
func (g *generator) newSpecs(ctx context.Context) (specs []string, err error) {
	bare := make([]draft, len(g.all))
	for i, p := range g.all {
		bare[i].performance = p
	}
	tests, err := g.analyze(ctx, g.Spec.print(bare), len(bare))
	if err != nil {
		return nil, err
	}
	choices, most := make([][]draft, len(g.all)), 0
	for i, p := range g.all {
		if choices[i], err = p.drafts(tests[i]); err != nil {
			return nil, err
		}
		most = max(most, len(choices[i]))
	}
	for choice := range most {
		var drafts []draft
		for _, each := range choices {
			drafts = append(drafts, each[min(choice, len(each)-1)])
		}
		if text := g.Spec.print(drafts); !slices.Contains(g.tried, text) && !slices.Contains(specs, text) {
			specs = append(specs, text)
		}
	}
	return specs, nil
}

// prove takes a spec through the gates. It also gives the folder of verify's evidence.
func (g *generator) prove(ctx context.Context, edits heal.Edits) (evidence string, err error) {
	review, err := g.project.Review(ctx, edits)
	if err != nil {
		return "", err
	} else if review.Gap != "" {
		return "", errors.New("the spec's review is incomplete: " + review.Gap)
	}
	for _, f := range review.Added {
		if f.Severity == finding.P0 || f.Severity == finding.P1 {
			return "", failure{fmt.Errorf("the spec would have %s %s at `%s:%d`. %s %s", f.Severity, f.ID, f.File, f.Line, f.Message, f.Fix)}
		}
	}
	options := g.Options.Options
	options.Checks, options.Repeat = verify.CheckIDs(), 2
	verified, err := g.project.Verify(ctx, edits, options)
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return verified.Evidence, err
	} else if len(verified.Tests) != len(g.tasks) {
		return verified.Evidence, errors.New("`verify` left the spec out")
	}
	for _, test := range verified.Tests {
		if err := objectionTo(test); err != nil {
			return verified.Evidence, err
		}
	}
	return verified.Evidence, nil
}

func objectionTo(test finding.Verification) error {
	why, isRepeated := test.Reason, false
	for _, check := range test.Checks {
		if check.Outcome == finding.Unnoticed || check.Outcome == finding.Unstable {
			why = check.Message
		}
		isRepeated = isRepeated || check.Outcome == finding.Stable
	}
	problem := fmt.Errorf("`verify` calls `%s` %s. %s", test.Title, test.Status, why)
	switch {
	case test.Status == finding.Blocked && test.FirstRun == nil:
		return problem
	case test.Status != finding.Passed:
		return failure{problem}
	case !isRepeated:
		return failure{fmt.Errorf("`%s` was not green when it ran again", test.Title)}
	}
	return nil
}
