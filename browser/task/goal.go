package task

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"e2e-review/browser/steps"
	"e2e-review/llm"
)

var (
	//go:embed instructions.txt
	instructions string
	//go:embed pointing.txt
	pointingInstructions string
)

// answer is all that a model can say. It has no word for a check, a script or a verdict.
type answer struct {
	Step       *steps.Step  `json:"step"`
	Done       bool         `json:"done"`
	Stuck      string       `json:"stuck"`
	Screenshot bool         `json:"screenshot"`
	Point      *steps.Point `json:"point"`
}

// pursuit is a model's way to a goal.
type pursuit struct {
	*performance
	history      []string
	misses       int // in a row
	seesPictures bool
}

var errOutside = errors.New("which was not opened, since a task with a goal stays at the origins that it names")

// namedOrigins gives those of the base URL, of the page that the fixtures have opened, and of the task's addresses.
func (p *performance) namedOrigins() []string {
	origins := []string{originOf(p.BaseURL), originOf(p.Opened), originOf(p.URL)}
	for _, step := range p.Steps {
		origins = append(origins, originOf(step.Goto))
	}
	return slices.DeleteFunc(origins, func(origin string) bool { return origin == "" })
}

// confine keeps the browser within some bounds, or within none.
func (p *performance) confine(ctx context.Context, within *bounds) error {
	_, err := p.ask(ctx, command{Kind: "confine", Bounds: within})
	return err
}

// pursueGoal lets a model pick steps, within the origin at which it starts.
func (p *performance) pursueGoal(ctx context.Context) error {
	origin := originOf(p.address)
	if origin == "" {
		return errors.New("no page of the app is open")
	} else if err := p.confine(ctx, &bounds{Origins: []string{origin}}); err != nil {
		return err
	}
	p.dismissed = nil
	return (&pursuit{performance: p}).pursue(ctx, origin)
}

func (p *pursuit) pursue(ctx context.Context, origin string) error {
	const mostMissesInARow = 4
	for p.misses < mostMissesInARow {
		if err := p.lookWithin(ctx, origin); err != nil {
			return err
		}
		text, err := p.askModel(ctx)
		if err != nil {
			return err
		}
		switch a, err := p.admit(ctx, text); {
		case err != nil:
			p.misses, p.history = p.misses+1, append(p.history, "Your answer was refused: "+err.Error())
			p.result.Notes = append(p.result.Notes, "An answer of the model was refused: "+err.Error()+".")
		case a.Stuck != "":
			return errors.New("the model found no way to the goal: " + a.Stuck)
		case a.Done:
			return nil
		case a.Screenshot:
			p.seesPictures = true
		default:
			if err := p.try(ctx, *a.Step); err != nil {
				return err
			}
		}
	}
	return fmt.Errorf("%d answers of the model in a row came to nothing. %s", mostMissesInARow, p.history[len(p.history)-1])
}

// try gives an error only if the task cannot go on. Of any other, the model is told.
func (p *pursuit) try(ctx context.Context, step steps.Step) error {
	if isSecondTry := step.AcceptDialog && p.wasDismissed() && p.misses == 0; isSecondTry {
		p.done = p.done[:len(p.done)-1] // a test needs only the one that is accepted
	}
	p.dismissed = nil
	p.makeExact(ctx, step.Target())
	outcome := "done"
	if err := p.take(ctx, Step{Step: step}); errors.Is(err, errNoActionsLeft) || errors.Is(err, errOutside) {
		return err
	} else if err != nil {
		p.misses, outcome = p.misses+1, err.Error()
	} else {
		p.misses = 0
	}
	p.history = append(p.history, plain.Step(step)+": "+outcome)
	return nil
}

// wasDismissed reports whether the model's last step opened a dialog, and did not accept it.
func (p *pursuit) wasDismissed() bool { return len(p.dismissed) > 0 && len(p.history) > 0 }

// mayPoint is false beside a secret, which the app could draw where it cannot be masked.
func (p *pursuit) mayPoint() bool { return p.Model.TakesImages() && len(secretVariables(p.Task)) == 0 }

// makeExact has a locator match whole names, if that finds the same element, so that it holds when the page grows.
func (p *performance) makeExact(ctx context.Context, target *steps.Locator) {
	for l := target; l != nil; l = l.Within {
		if l.Exact || l.Name+l.Label+l.Placeholder+l.Text == "" {
			continue
		}
		l.Exact = true
		r, err := p.ask(ctx, command{Kind: "count", Code: plain.Locator(target)})
		l.Exact = err == nil && r.Count == 1 // the step itself will meet any error again
	}
}

// lookWithin says so if the model may not go on from the page.
func (p *performance) lookWithin(ctx context.Context, origin string) error {
	switch err := p.look(ctx); {
	case err != nil:
		return err
	case originOf(p.address) != origin:
		return fmt.Errorf("the page is at `%s`, outside the app", p.address)
	}
	return p.refuseToRepeat()
}

func (p *performance) refuseToRepeat() error {
	if write := p.unknownWrite(); write != "" {
		return fmt.Errorf("the outcome of `%s` is unknown, and going on might send it again", write)
	}
	return nil
}

func (p *pursuit) askModel(ctx context.Context) (text string, err error) {
	const longestSnapshot = 40_000
	snapshot, history := p.lastPage.Snapshot, strings.Join(p.history, "\n")
	snapshot = strings.ToValidUTF8(snapshot[:min(len(snapshot), longestSnapshot)], "")
	if p.wasDismissed() {
		history += "\nIts " + p.dismissed[0] + " was dismissed."
	}
	prompt := llm.Prompt{Instructions: instructions}
	prompt.Text = p.Mask(fmt.Sprintf("Goal: %s\n\n%sSteps so far:\n%s\n\nPage at %s:\n%s\n", p.Goal, p.lessons[p.title()], history, p.address, snapshot))
	if p.mayPoint() {
		prompt.Instructions += pointingInstructions
	}
	if p.seesPictures {
		r, err := p.ask(ctx, command{Kind: "picture"})
		if err != nil {
			return "", err
		}
		prompt.Image = r.Picture
	}
	_, err = p.Model.Ask(ctx, prompt, func(said string) error {
		start := strings.IndexByte(said, '{')
		if start < 0 {
			return errors.New("the answer holds no JSON object")
		}
		text = said[start:]
		return nil
	})
	if err != nil {
		return "", fmt.Errorf("no model answered: %w", err)
	}
	return text, nil
}

// admit reads an answer, and turns its point into a step.
func (p *pursuit) admit(ctx context.Context, text string) (a answer, err error) {
	if err := steps.Decode([]byte(text), &a); err != nil {
		return a, err
	}
	said := slices.DeleteFunc([]bool{a.Step != nil, a.Done, a.Stuck != "", a.Screenshot, a.Point != nil}, func(is bool) bool { return !is })
	switch {
	case len(said) != 1:
		return a, errors.New("it needs to say exactly one thing")
	case a.Screenshot && (p.seesPictures || !p.mayPoint()):
		return a, errors.New("there is no further screenshot to be had")
	case a.Point != nil && !p.seesPictures:
		return a, errors.New("a point needs a screenshot")
	case a.Point != nil:
		r, err := p.ask(ctx, command{Kind: "point", Point: a.Point})
		if err != nil {
			return a, err
		} else if r.Step == nil || r.Step.Click == nil || r.Step.Click.CSS == "" { // the page's own scripts have had a say
			return a, errors.New("no element is at that point")
		}
		a.Step = &steps.Step{Click: &steps.Locator{CSS: r.Step.Click.CSS}, Position: r.Step.Position}
	case a.Step != nil:
		err = p.admitStep(a.Step)
	}
	return a, err
}

// admitStep refuses what could take a model to another host, or to a secret: a variable, the clipboard, or a selector that
// tests a field's value.
func (p *pursuit) admitStep(step *steps.Step) (err error) {
	switch {
	case step.Validate() != nil:
		return step.Validate()
	case step.ValueFromEnv != "":
		return errors.New("a model may not use valueFromEnv")
	case step.Press != nil && len(step.Value) > 1 && strings.Contains(step.Value, "+"):
		return errors.New("a model may press only single keys")
	case step.Goto != "":
		step.Goto, err = resolveWithin(p.address, step.Goto)
		return err
	}
	for l := step.Target(); l != nil; l = l.Within {
		if l.CSS != "" || l.Frame != "" || strings.ContainsAny(l.Role, "[>") {
			return errors.New("a model may not use css or frame")
		}
	}
	return nil
}

func resolveWithin(current, address string) (string, error) {
	target, err := url.Parse(current)
	if err == nil {
		target, err = target.Parse(address)
	}
	if err != nil || originOf(target.String()) != originOf(current) {
		return "", errors.New("a model may go only to a path of the app")
	}
	return target.String(), nil
}
