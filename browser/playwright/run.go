package playwright

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"e2e-review/scanner/source"
)

// RunOptions apply to one run of some tests.
type RunOptions struct {
	Overlay map[string]string // text to load in place of a file's own; it is never written to disk
	Repeat  int               // how often to run each test, if more than once
	Label   string            // shown as progress
}

// Case is a test, and how it is to run.
type Case struct {
	Test
	Plugin any // as JSON, the plugin's settings for this test
	// InOrder runs the earlier tests of its spec too. Those of a serial suite always run.
	InOrder bool
	// Screenshot asks for one even if the test ends as it expects.
	Screenshot bool

	Folder  string // for the evidence, within the session's
	Heading string // starts result.txt
}

// Result is how a test ended. If it was repeated, that is the first time that it did not pass.
type Result struct {
	output          // its own events or, if it did not run, those of no test
	Status   string // Playwright's, or "not run"
	Expected string // the status that the test expects
	Errors   []Failure
	FailedAt Frame // the innermost frame of the failure in the project's own files, if any

	Duration time.Duration
	Evidence string   // this case's folder
	Notes    []string // sentences on what the guards did, and on the browser
}

// Run runs some tests under one config, in one run of Playwright, and gives a result for each case. It starts their app
// if need be. A run that was cut short has both results and an error.
func (s *Session) Run(ctx context.Context, cases []Case, options RunOptions) ([]*Result, error) {
	var tests []Test
	for _, c := range cases {
		tests = append(append(tests, s.earlierTests(c)...), c.Test)
	}
	if err := cmp.Or(context.Cause(ctx), s.makeEvidenceFolder()); err != nil {
		return nil, err
	}
	if err := s.Start(ctx, tests); err != nil {
		return nil, err
	}
	s.options.Progress(options.Label)
	out, err := tests[0].runner.run(ctx, s.launchOf(tests, cases, options))
	events, ofBrowser := out.byTest(), out.Of("spare-chromium")
	results := make([]*Result, len(cases))
	for i, c := range cases {
		r := ResultOf(events[c.ID])
		if r.Status == "not run" {
			r.output = output{Events: events[""], log: out.log}
		}
		r.Evidence, r.Notes = filepath.Join(s.Evidence, c.Folder), s.notes(slices.Concat(r.Events, ofBrowser))
		if s.app != nil {
			r.Notes = append(r.Notes, s.app.notes...)
		}
		results[i], err = r, cmp.Or(err, s.saveEvidence(r, c))
	}
	return results, err
}

// earlierTests gives the tests that a case may rely on.
func (s *Session) earlierTests(c Case) (earlier []Test) {
	for _, test := range s.listings[c.Spec].Tests {
		if test.ID == c.ID {
			break
		}
		if test.Project == c.Project && (c.InOrder || c.Serial != "" && test.Serial == c.Serial) {
			earlier = append(earlier, test)
		}
	}
	return earlier
}

func (s *Session) launchOf(tests []Test, cases []Case, options RunOptions) launch {
	l := choosing(tests)
	l.overlay, l.cases = options.Overlay, cases
	l.arguments = append(l.arguments, fmt.Sprintf("--repeat-each=%d", max(options.Repeat, 1)), "--retries=0", "--max-failures=0", "--trace=off")
	if options.Repeat > 1 {
		l.arguments = append(l.arguments, "--workers=1") // copies of one test may share data
	} else if s.options.Workers != "" {
		l.arguments = append(l.arguments, "--workers="+s.options.Workers)
	}
	if s.app != nil {
		l.environment = s.app.environment
	}
	return l
}

// choosing gives the launch of just some tests.
func choosing(tests []Test) launch {
	l := launch{titles: map[string][]string{}}
	var specs []string
	for _, test := range tests {
		l.titles[test.Project] = append(l.titles[test.Project], titleFilter(test))
		l.hosts, specs = append(l.hosts, test.Host), append(specs, test.Spec)
	}
	for project, titles := range l.titles {
		l.titles[project] = source.SortedSet(titles)
	}
	l.hosts, l.arguments = source.SortedSet(l.hosts), fileFilters(source.SortedSet(specs))
	return l
}

func titleFilter(test Test) string {
	const tags = `( +@\S+)*`
	titles := []string{regexp.QuoteMeta(path.Base(test.Spec))}
	for _, title := range test.Titles {
		titles = append(titles, regexp.QuoteMeta(title))
	}
	return strings.Join(titles, tags+" +") + tags + "$"
}

// ResultOf reads a test's own events.
func ResultOf(events Events) *Result {
	r := &Result{output: output{Events: events}, Status: "not run"}
	for _, e := range events.Of("ended") {
		r.Status, r.Expected, r.Errors, r.log = e.Status, e.Expected, e.Errors, e.Output
		if r.Duration = time.Duration(e.Milliseconds) * time.Millisecond; e.Status != "passed" {
			break
		}
	}
	if declared := events.Of("declared"); len(declared) > 0 {
		r.Expected = declared[len(declared)-1].Expected
	}
	isOwn := func(f Frame) bool { return filepath.IsLocal(f.File) && !source.InDependencies(f.File) }
	if index := slices.IndexFunc(r.Stack(), isOwn); index >= 0 {
		r.FailedAt = r.Stack()[index]
	}
	return r
}

// Failed reports whether the test failed or timed out.
func (r *Result) Failed() bool { return r.Status == "failed" || r.Status == "timedOut" }

// Ran reports whether the test had its turn, if only to skip itself.
func (r *Result) Ran() bool {
	return r.Status == "passed" || r.Failed() || r.Status == "skipped" && r.Expected == "skipped"
}

// Stack gives the frames of the first error that has any. A test's time-out has none, but the call that it ended has.
func (r *Result) Stack() []Frame {
	for _, each := range r.Errors {
		if len(each.Frames) > 0 {
			return each.Frames
		}
	}
	return nil
}

// FirstError gives the first line of the test's first error, or else of whatever else went wrong.
func (r *Result) FirstError() string {
	if r.Status == "skipped" && !r.Ran() {
		return "an earlier test of its suite, or a hook, failed"
	}
	return r.firstError()
}

// SetupError says so if the test had no chance to pass: its app is on another machine, or a program is missing.
func (r *Result) SetupError() error {
	if r.Status == "passed" && !r.Has("refused") {
		return nil
	}
	return r.setupError()
}
