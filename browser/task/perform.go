package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"e2e-review/browser/capture"
	"e2e-review/browser/steps"
	"e2e-review/scanner/finding"
)

// failure is an error that speaks against the app. Any other blocks the task.
type failure struct{ error }

// performance is one try at a task.
type performance struct {
	*runner
	Task
	link
	greeting
	result Result

	hasStarted   bool
	address      string // the page's
	snapshots    []string
	lastSnapshot string
	requests     []sentRequest
	unanswered   []string
	done         []doneStep      // those that held
	watched      capture.Watched // from before the last gesture to the first look after the last action
	gesture      int             // its place in done, or -1
	lastAction   int             // likewise, of any kind
	lastPage     *capture.Page   // nil if an action has followed
	finalPage    *capture.Page   // before the clean-up
	newTexts     []newText
	keptValues   []capture.Effect
	dismissed    []string // the dialogs of a model's last step
}

type doneStep struct {
	Step
	sentBy int                        // for a check of a request, the place of the step that sent it
	call   func(steps.Printer) string // a statement that stands for it, and perhaps for the steps that followed
}

type sentRequest struct {
	capture.Request
	by        int // the place in done of the last action before it
	isChecked bool
}

func (p *performance) timeout() time.Duration {
	const usualSeconds = 10
	return time.Duration(cmp.Or(p.StepTimeout, usualSeconds) * float64(time.Second))
}

// perform stops when ctx ends, but cleans up for as long as the browser lasts.
func (p *performance) perform(ctx, browser context.Context) {
	defer func() { _ = p.send(command{Kind: "end"}) }() // if it fails, the time budget ends the browser
	if p.receive(browser, &p.greeting) != nil {
		return
	}
	p.hasStarted = true
	p.hasPage.Store(true)
	if len(p.Unset) > 0 {
		p.result.conclude(fmt.Errorf("the variable `%s` is not set", p.Unset[0]))
		return
	}
	err := p.act(ctx)
	if _, notShot := p.ask(browser, command{Kind: "shoot"}); err == nil {
		err = notShot
	}
	if p.result.Verdict = Done; p.hasChecks() {
		p.result.Verdict = Passed
	}
	p.result.conclude(err)
	if write := p.unknownWrite(); write != "" {
		p.result.Notes = append(p.result.Notes, fmt.Sprintf("`%s` got no answer, so it may or may not have been carried out.", write))
	}
	p.cleanUp(browser)
}

func (p *performance) act(ctx context.Context) error {
	if p.Goal != "" {
		if err := p.confine(ctx, &bounds{p.namedOrigins(), p.AllowHosts}); err != nil {
			return err
		}
	}
	script := p.Steps
	if p.URL != "" {
		script = slices.Insert(slices.Clone(script), 0, Step{Step: steps.Step{Goto: p.URL}})
	}
	for _, step := range script {
		if err := p.take(ctx, step); err != nil {
			return err
		}
	}
	if p.Goal != "" {
		if err := p.pursueGoal(ctx); err != nil {
			return err
		}
	}
	for _, check := range p.Checks {
		if err := p.take(ctx, Step{Expect: &check}); err != nil {
			return err
		}
	}
	if p.isWatching && p.lastPage == nil { // so that the next look tells which effects last
		if err := p.look(ctx); err != nil {
			return err
		}
	}
	if err := p.look(ctx); err != nil { // it also lets the last writes end
		return err
	}
	p.finalPage = p.lastPage
	p.noteKeptValues(ctx)
	return p.extract(ctx)
}

// cleanUp stops at a step that fails, since the next might then act on something else.
func (p *performance) cleanUp(ctx context.Context) {
	if len(p.Cleanup) == 0 {
		return
	}
	done, watched, lastSnapshot := p.done, p.watched, p.lastSnapshot
	defer func() { p.done, p.watched, p.lastSnapshot = done, watched, lastSnapshot }()
	err := p.confine(ctx, nil)
	for _, step := range p.Cleanup {
		if err == nil {
			err = p.do(ctx, step)
		}
	}
	if err == nil {
		err = p.look(ctx)
	}
	if err == nil {
		return
	}
	problem := errors.New("the clean-up did not finish, so data may be left: " + err.Error())
	if p.result.Verdict.isGood() {
		p.result.conclude(problem)
	} else {
		p.result.Notes = append(p.result.Notes, finding.Sentence(problem))
	}
}

func (p *performance) ask(ctx context.Context, c command) (r reply, err error) {
	if err := context.Cause(ctx); err != nil {
		return r, err
	}
	if err := p.send(c); err != nil {
		return r, err
	}
	if err := p.receive(ctx, &r); err != nil {
		return r, err
	}
	for _, request := range r.Sent {
		p.requests = append(p.requests, sentRequest{Request: request, by: p.lastAction})
	}
	p.address, p.unanswered, p.lastSnapshot = r.URL, r.Unanswered, cmp.Or(r.Snapshot, p.lastSnapshot)
	p.watched.Sent, p.watched.Thrown = append(p.watched.Sent, r.Sent...), append(p.watched.Thrown, r.Thrown...)
	p.dismissed = append(p.dismissed, r.Dismissed...)
	return r, r.err()
}

func (r reply) err() error {
	switch {
	case len(r.KeptFrom) > 0:
		return fmt.Errorf("the app leads to `%s`, %w", r.KeptFrom[0], errOutside)
	case r.Problem != "":
		return errors.New(gist(r.Problem))
	case r.BlindSpot != "":
		return errors.New("it cannot be told whether the element is there: " + r.BlindSpot)
	case r.Failure != "":
		return failure{errors.New(gist(r.Failure))}
	}
	return nil
}

// gist gives one of Playwright's messages on a line, without its log.
func gist(message string) string {
	message, _, _ = strings.Cut(message, "Call log:")
	return strings.Join(strings.Fields(message), " ")
}

// look waits for the page to come to rest, and captures it.
func (p *performance) look(ctx context.Context) error {
	r, err := p.ask(ctx, command{Kind: "look"})
	if err != nil {
		return err
	}
	p.lastPage, p.lastSnapshot, p.watched.After = r.Page, r.Page.Snapshot, cmp.Or(p.watched.After, r.Page)
	p.noteStored(func(text string) bool {
		return slices.ContainsFunc(r.Page.Elements, func(e *capture.Element) bool { return e.IsVisible && e.HasOwnText && e.Text == text })
	})
	return nil
}

// take does a step of the task proper, within the budget. For a test that is to be written, it watches each gesture.
func (p *performance) take(ctx context.Context, step Step) error {
	if step.Expect != nil {
		return p.do(ctx, step)
	}
	if err := p.spendAction(); err != nil {
		return err
	}
	if p.isWatching && p.lastPage == nil && (len(p.done) > 0 || step.Target() != nil) {
		if err := p.look(ctx); err != nil {
			return err
		}
	}
	watched, gesture := p.watched, p.gesture
	if step.Target() != nil {
		p.watched, p.gesture = capture.Watched{Before: p.lastPage, Entered: watched.Entered}, len(p.done)
	}
	if step.Press == nil && step.Value != "" {
		p.watched.Entered = append(p.watched.Entered, step.Value)
	}
	p.noteTyped(step)
	p.lastPage, p.watched.After = nil, nil
	err := p.do(ctx, step)
	if err != nil {
		p.watched, p.gesture = watched, gesture
	}
	return err
}

func (p *performance) do(ctx context.Context, step Step) (err error) {
	var r reply
	var code string
	done := doneStep{Step: step}
	switch check := step.Expect; {
	case check == nil:
		done.Goto, p.lastAction = p.fromBaseURL(step.Goto), len(p.done)
		code = plain.Step(done.Step.Step)
		r, err = p.ask(ctx, command{Kind: "step", Code: code, Address: step.Goto, Search: searchFor(step.Target(), false)})
		if verdictOf(err) == Failed && step.Goto != "" {
			err = errors.New(err.Error()) // an app that does not answer has not been tried
		}
	case check.Kind == requestKind:
		code = "request " + check.value()
		done.sentBy, err = p.awaitRequest(ctx, check.request())
	default:
		code = plain.Check(check.onPage())
		r, err = p.ask(ctx, command{Kind: "step", Code: code, Search: searchFor(check.locator(), check.wantsAbsence())})
	}
	p.result.Steps = append(p.result.Steps, Record{Code: code, Held: err == nil})
	p.snapshots = append(p.snapshots, fmt.Sprintf("# %s\n# %s\n%s\n", code, p.address, r.Snapshot))
	if err != nil {
		return fmt.Errorf("step %d: %w", len(p.result.Steps), err)
	}
	p.done = append(p.done, done)
	return nil
}

// fromBaseURL gives an address of the project's own app without its origin.
func (p *performance) fromBaseURL(address string) string {
	path, isOwn := strings.CutPrefix(address, originOf(p.BaseURL))
	if isOwn && (path == "" && address != "" || strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//")) {
		return cmp.Or(path, "/")
	}
	return address
}

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// awaitRequest gives the place of the step that sent a request. Each request serves one check.
func (p *performance) awaitRequest(ctx context.Context, wanted steps.Request) (int, error) {
	for deadline := time.Now().Add(p.timeout()); ; time.Sleep(100 * time.Millisecond) {
		isLate := time.Now().After(deadline)
		if _, err := p.ask(ctx, command{Kind: "poll"}); err != nil {
			return 0, err
		}
		index := slices.IndexFunc(p.requests, func(r sentRequest) bool { return !r.isChecked && wanted.Matches(r.Method, r.URL) })
		switch {
		case index >= 0 && p.requests[index].Failure != "":
			return 0, fmt.Errorf("the request got no answer: `%s`", p.requests[index])
		case index >= 0 && p.requests[index].Status >= http.StatusBadRequest:
			return 0, failure{fmt.Errorf("the request failed: `%s`", p.requests[index])}
		case index >= 0:
			p.requests[index].isChecked = true
			return p.requests[index].by, nil
		case isLate && len(p.unanswered) > 0:
			return 0, fmt.Errorf("`%s` has got no answer", p.unanswered[0])
		case isLate:
			return 0, failure{fmt.Errorf("the page sent no `%s %s`", wanted.Method, wanted.Path)}
		}
	}
}

// unknownWrite names a write that may or may not have been carried out, or gives "".
func (p *performance) unknownWrite() string {
	for _, r := range p.requests {
		if wasStopped := strings.Contains(r.Failure, "BLOCKED_BY_CLIENT"); r.Write != "" && r.Failure != "" && !wasStopped {
			return r.Write
		}
	}
	return cmp.Or(p.unanswered...)
}

func (p *performance) extract(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(p.Extract)) {
		each := p.Extract[name]
		r, err := p.ask(ctx, command{Kind: "read", Code: plain.Locator(each.locator()), Attribute: each.Attribute, Search: searchFor(each.locator(), false)})
		if err != nil {
			return fmt.Errorf("`%s` could not be extracted: %w", name, err)
		}
		p.result.Extracted[name] = r.Value
	}
	return nil
}
