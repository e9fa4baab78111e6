package playwright

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// app is a run of Playwright that has started the web server, the global setup and the setup projects, and now waits.
// Its teardown follows when it is released.
type app struct {
	*process
	runner      *runner
	projects    []string // those that it has prepared for
	environment []string // as the setup has left it
	notes       []string
}

// Start makes the app ready for some tests under one config, unless it is so already. Only one config's app runs at a
// time, since two may want the same port.
func (s *Session) Start(ctx context.Context, tests []Test) error {
	for _, test := range tests {
		if err := s.Admits(test); err != nil {
			return err
		}
	}
	if tests[0].runner.config == "" || s.app.serves(tests) {
		return nil
	}
	s.stopApp()
	s.options.Progress("Starting the app")
	options := choosing(tests)
	options.hold, options.arguments = true, []string{"--project=e2e-review-hold", "--repeat-each=1", "--retries=0", "--trace=off"}
	started, err := tests[0].runner.start(s.lifetime, options)
	if err != nil {
		return err
	}
	out, err := started.awaitHolding(ctx)
	if err != nil {
		return err
	}
	s.app = &app{process: started, runner: tests[0].runner, environment: out.Of("holding")[0].Values, notes: s.notes(out.Events)}
	for _, test := range tests {
		s.app.projects = append(s.app.projects, test.Project)
	}
	return nil
}

// Admits says so if a test's app is on a machine that it may not write to.
func (s *Session) Admits(test Test) error {
	if test.Admitted || s.options.AllowRemote {
		return nil
	}
	return remoteTarget(test.Host)
}

func (a *app) serves(tests []Test) bool {
	return a != nil && a.runner == tests[0].runner &&
		!slices.ContainsFunc(tests, func(test Test) bool { return !slices.Contains(a.projects, test.Project) })
}

func (p *process) awaitHolding(ctx context.Context) (output, error) {
	poll := time.NewTicker(50 * time.Millisecond)
	defer poll.Stop()
	for {
		select {
		case <-ctx.Done():
			p.interrupt()
			p.wait()
			return output{}, context.Cause(ctx)
		case <-p.exited:
			out := p.wait()
			return out, cmp.Or(context.Cause(ctx), out.setupError(), out.startError())
		case <-poll.C:
			if readEvents(p.folder).Has("holding") {
				return p.read(), nil
			}
		}
	}
}

// stopApp lets Playwright run its teardown, and then ends whatever is left.
func (s *Session) stopApp() {
	const longestTeardown = 2 * time.Minute
	if s.app == nil {
		return
	}
	if err := os.WriteFile(filepath.Join(s.app.folder, "release"), nil, 0o600); err != nil {
		s.app.interrupt()
	}
	defer time.AfterFunc(longestTeardown, s.app.interrupt).Stop()
	s.app.wait()
	s.app = nil
}

// Close stops the app and removes the copy. The evidence stays.
func (s *Session) Close() error {
	s.stopApp()
	return s.work.remove()
}
