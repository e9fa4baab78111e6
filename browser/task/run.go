package task

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"e2e-review/browser/capture"
	"e2e-review/browser/playwright"
	"e2e-review/browser/verify"
	"e2e-review/llm"
)

//go:embed runtime/*.cjs
var plugin embed.FS

// Limits that apply unless the user sets others.
const (
	DefaultBudget   = 20 * time.Minute
	DefaultActions  = 200
	DefaultAttempts = 3

	cleanUpTime = time.Minute // after the budget has run out, or the user has interrupted
)

var errNoActionsLeft = errors.New("the budget of actions ran out: raise it with `--max-actions`")

// Options say where and within which limits tasks are done. The limits span all tasks and attempts.
type Options struct {
	verify.Options
	Spec       Spec
	Model      *llm.Client // nil sends nothing anywhere
	MaxActions int
	Attempts   int
}

type runner struct {
	Options
	command    string
	isWatching bool              // the page is captured around each gesture
	lessons    map[string]string // by a task's title, what a model is told of earlier attempts
	report     Report

	actions atomic.Int64
	hasPage atomic.Bool // so there may be something to clean up
	rounds  int
}

// Run does some tasks, each in a browser context of its own. Whatever keeps one from being tried makes it blocked.
func Run(ctx context.Context, tasks []Task, options Options) (Report, error) {
	r, ctx, cancel, err := newRunner(ctx, "run", tasks, options)
	if err != nil {
		return Report{}, err
	}
	defer cancel()
	_, err = r.performAll(ctx, tasks)
	return r.report, err
}

func newRunner(ctx context.Context, command string, tasks []Task, options Options) (*runner, context.Context, context.CancelFunc, error) {
	if options.Model == nil && slices.ContainsFunc(tasks, func(t Task) bool { return t.Goal != "" }) {
		return nil, nil, nil, errors.New("a goal in words needs `--model`; explicit steps need none")
	}
	options.SecretVariables = secretVariables(tasks...)
	ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(options.Budget, DefaultBudget), errors.New("the time budget ran out: raise it with `--timeout`"))
	return &runner{Options: options, command: command, lessons: map[string]string{}}, ctx, cancel, nil
}

func (r *runner) spendAction() error {
	if r.actions.Add(1) > int64(cmp.Or(r.MaxActions, DefaultActions)) {
		return errNoActionsLeft
	}
	return nil
}

// performAll does each task once, in a new copy of the project, and puts the results in the report.
func (r *runner) performAll(ctx context.Context, tasks []Task) (all []*performance, err error) {
	for _, t := range tasks {
		result := Result{Name: t.title(), Steps: []Record{}, Extracted: map[string]string{}}
		all = append(all, &performance{runner: r, Task: t, result: result, gesture: -1})
	}
	browser, end := r.outlasting(ctx)
	defer end()
	options := r.Options.Options.Options
	options.Edits = map[string][]byte{r.Spec.Path: []byte(r.Spec.driver(tasks))}
	session, err := playwright.Open(browser, r.command, options, plugin)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	session.Evidence = r.report.Evidence
	problem := r.lendPages(ctx, browser, session, all)
	r.report.Tasks, r.report.Evidence = nil, session.Evidence
	for _, p := range all {
		if p.result.Verdict == "" {
			p.result.conclude(cmp.Or(problem, errors.New("the task did not start")))
		}
		if p.result.mask(session.Clean); p.result.Evidence != "" && p.hasStarted {
			err = errors.Join(err, p.saveEvidence(session.Clean))
		}
		r.report.Tasks = append(r.report.Tasks, p.result)
	}
	r.report.Verdict = gravest(r.report.Tasks)
	return all, err
}

// outlasting gives a context that ends with another, but later if there may be something to clean up.
func (r *runner) outlasting(ctx context.Context) (context.Context, func()) {
	r.hasPage.Store(false)
	longer, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		if r.hasPage.Load() {
			select {
			case <-longer.Done():
			case <-time.After(cleanUpTime):
			}
		}
		cancel(context.Cause(ctx))
	})
	return longer, func() { stop(); cancel(nil) }
}

// prepare starts the app, and gives the test that lends a page to each task.
func (r *runner) prepare(ctx context.Context, session *playwright.Session, count int) ([]playwright.Test, error) {
	if err := capture.AddScripts(session); err != nil {
		return nil, err
	}
	listing := session.List(ctx, map[string]string{r.Spec.Path: r.Spec.Config})[r.Spec.Path]
	if listing.Err != nil {
		return nil, listing.Err
	} else if len(listing.Tests) != count {
		return nil, fmt.Errorf("no chosen Playwright project runs a spec at `%s`: see `testDir` and `testMatch` in the config", r.Spec.Path)
	}
	r.report.Progress, r.report.Version = Loaded, listing.Tests[0].Version
	if err := session.Start(ctx, listing.Tests); err != nil {
		return nil, err
	}
	r.report.Progress = AppStarted
	return listing.Tests, nil
}

func (r *runner) lendPages(ctx, browser context.Context, session *playwright.Session, all []*performance) error {
	tests, err := r.prepare(browser, session, len(all))
	if err != nil {
		return err
	}
	links, err := os.MkdirTemp("", "e2e-review-task-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(links) }() // it holds no secret
	r.rounds++
	var cases []playwright.Case
	for i, p := range all {
		if p.folder, err = os.MkdirTemp(links, ""); err != nil {
			return err
		}
		settings := map[string]any{"folder": p.folder, "timeout": max(p.timeout().Milliseconds(), 1), "variables": secretVariables(p.Task)}
		cases = append(cases, playwright.Case{Test: tests[i], Plugin: settings, Folder: fmt.Sprintf("task-%d-run-%d", i+1, r.rounds)})
	}

	closed := errors.New("the browser has closed")
	lent, endLent := context.WithCancelCause(browser)
	acting, endActing := context.WithCancelCause(ctx)
	var performers sync.WaitGroup
	for _, p := range all {
		performers.Go(func() { p.perform(acting, lent) })
	}
	results, err := session.Run(browser, cases, playwright.RunOptions{Label: "Running in the browser"})
	endLent(closed)
	endActing(closed)
	performers.Wait()
	for i, result := range results {
		all[i].adopt(result, err)
	}
	return err
}

// adopt adds what only Playwright's own result tells: why the task did not start, and what the guards did.
func (p *performance) adopt(result *playwright.Result, cutShort error) {
	p.result.Evidence, p.result.Notes = result.Evidence, append(p.result.Notes, result.Notes...)
	if p.hasStarted {
		p.report.Progress, p.report.BaseURL = PageOpened, p.BaseURL
		isPage := func(r sentRequest) bool { return r.Type == "document" && r.Status/100 != 3 }
		if index := slices.IndexFunc(p.requests, isPage); index >= 0 {
			p.report.Status = p.requests[index].Status
		}
	}
	switch {
	case result.SetupError() != nil:
		p.result.conclude(result.SetupError())
	case !p.hasStarted:
		p.result.conclude(cmp.Or(cutShort, fmt.Errorf("the task did not start: %s", result.FirstError())))
	case p.result.Verdict == Failed && result.Has("stopped"):
		p.result.Verdict = Blocked // the app may have needed that write
	}
}
