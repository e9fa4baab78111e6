package task

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"e2e-review/browser/steps"
	"e2e-review/llm"
)

//go:embed instructions.txt
var instructions string

// answer is all that a model can say. It has no word for a check, a script or a verdict.
type answer struct {
	Step  *steps.Step `json:"step"`
	Done  bool        `json:"done"`
	Stuck string      `json:"stuck"`
}

// pursueGoal lets a model pick steps, within the origin at which it starts.
func (p *performance) pursueGoal(ctx context.Context) error {
	const mostMissesInARow = 4
	if _, err := p.ask(ctx, command{Kind: "confine", IsConfined: true}); err != nil {
		return err
	}
	// The clean-up may go elsewhere. No reply is needed, since commands are carried out in order.
	defer func() { _ = p.send(command{Kind: "confine"}) }()
	origin := originOf(p.address)
	var history []string
	for misses := 0; misses < mostMissesInARow; {
		if err := p.lookWithin(ctx, origin); err != nil {
			return err
		}
		text, err := p.askModel(ctx, history)
		if err != nil {
			return err
		}
		a, err := p.admit(text)
		switch {
		case err != nil:
			misses, history = misses+1, append(history, "Your answer was refused: "+err.Error())
			p.result.Notes = append(p.result.Notes, "An answer of the model was refused: "+err.Error()+".")
			continue
		case a.Stuck != "":
			return errors.New("the model found no way to the goal: " + a.Stuck)
		case a.Done:
			return nil
		}
		outcome := "done"
		if err := p.take(ctx, Step{Step: *a.Step}); errors.Is(err, errNoActionsLeft) {
			return err
		} else if err != nil {
			misses, outcome = misses+1, err.Error()
		} else {
			misses = 0
		}
		history = append(history, plain.Step(*a.Step)+": "+outcome)
	}
	return fmt.Errorf("%d answers of the model in a row came to nothing. %s", mostMissesInARow, history[len(history)-1])
}

// lookWithin says so if the model may not go on from the page.
func (p *performance) lookWithin(ctx context.Context, origin string) error {
	switch err := p.look(ctx); {
	case err != nil:
		return err
	case origin == "" || originOf(p.address) != origin:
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

func (p *performance) askModel(ctx context.Context, history []string) (text string, err error) {
	const longestSnapshot = 40_000
	snapshot := p.lastPage.Snapshot
	snapshot = strings.ToValidUTF8(snapshot[:min(len(snapshot), longestSnapshot)], "")
	prompt := fmt.Sprintf("Goal: %s\n\n%sSteps so far:\n%s\n\nPage at %s:\n%s\n", p.Goal, p.lessons[p.title()], strings.Join(history, "\n"), p.address, snapshot)
	_, err = p.Model.Ask(ctx, llm.Prompt{Instructions: instructions, Text: p.Mask(prompt)}, func(said string) error {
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

// admit refuses what could take a model to another host, or to a secret: a variable, the clipboard, or a selector that
// tests a field's value.
func (p *performance) admit(text string) (a answer, err error) {
	if err := steps.Decode([]byte(text), &a); err != nil {
		return a, err
	}
	step := a.Step
	switch {
	case step == nil && (a.Done || a.Stuck != ""):
		return a, nil
	case step == nil || a.Done || a.Stuck != "":
		return a, errors.New("it needs exactly one of step, done and stuck")
	case step.Validate() != nil:
		return a, step.Validate()
	case step.ValueFromEnv != "":
		return a, errors.New("a model may not use valueFromEnv")
	case step.Press != nil && len(step.Value) > 1 && strings.Contains(step.Value, "+"):
		return a, errors.New("a model may press only single keys")
	case step.Goto != "":
		step.Goto, err = resolveWithin(p.address, step.Goto)
		return a, err
	}
	for l := step.Target(); l != nil; l = l.Within {
		if l.CSS != "" || l.Frame != "" || strings.ContainsAny(l.Role, "[>") {
			return a, errors.New("a model may not use css or frame")
		}
	}
	return a, nil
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
