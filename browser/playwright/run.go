package playwright

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"e2e-review/scanner/source"
)

// RunOptions apply to one run of a test.
type RunOptions struct {
	Overlay map[string]string // text to load in place of a file's own; it is never written to disk
	Repeat  int               // how often to run the test, if more than once
	Plugin  any               // as JSON, the plugin's settings

	Label   string            // shown as progress
	Folder  string            // for the evidence, within the session's
	Heading string            // starts result.txt
	Files   map[string]string // further evidence, by name
}

// Result is how a run ended.
type Result struct {
	output
	Status   string // Playwright's, or "not run"
	Expected string // the status that the test expects
	Errors   []Failure
	FailedAt Frame // the innermost frame of the failure in the project's own files, if any

	Duration time.Duration
	Evidence string   // this run's folder
	Notes    []string // sentences on what the guards did, and on the browser

	worker int
}

// Run runs a test after the projects that it depends on. A run that was cut short has both a result and an error.
func (s *Session) Run(ctx context.Context, test Test, options RunOptions) (*Result, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	if !test.Admitted && !s.options.AllowRemote {
		return nil, remoteTarget(test.Host)
	}
	if s.Evidence == "" {
		var err error
		if s.Evidence, err = newEvidenceFolder(s.work.original, s.command); err != nil {
			return nil, fmt.Errorf("there is no place for the evidence: %w", err)
		}
	}
	s.options.Progress(options.Label)
	started := time.Now()
	out, err := test.runner.start(ctx, options, []string{test.Host}, fileFilter(test.Spec), "--grep="+titleFilter(test),
		"--project="+test.Project, fmt.Sprintf("--repeat-each=%d", max(options.Repeat, 1)),
		"--workers=1", "--retries=0", "--max-failures=0", "--trace=off")
	r := ResultOf(out.Events, test, options.Repeat > 0)
	r.folder, r.log = out.folder, out.log
	r.Duration, r.Evidence, r.Notes = time.Since(started), filepath.Join(s.Evidence, options.Folder), s.notes(r.Events)
	return r, cmp.Or(err, s.saveEvidence(r, options))
}

// fileFilter gives the regular expression that Playwright matches against absolute paths.
func fileFilter(file string) string { return `[/\\]` + regexp.QuoteMeta(file) + "$" }

func titleFilter(test Test) string {
	const tags = `( @\S+)*`
	titles := []string{regexp.QuoteMeta(path.Base(test.Spec))}
	for _, title := range test.Titles {
		titles = append(titles, strings.ReplaceAll(regexp.QuoteMeta(title), "\n", `\n`))
	}
	return "/" + strings.Join(titles, tags+" ") + tags + "$/"
}

// ResultOf finds how a test ended: the first time or, if it was repeated, the first time that it did not pass.
func ResultOf(events Events, test Test, repeated bool) *Result {
	r := &Result{output: output{Events: events}, Status: "not run"}
	for index, e := range events {
		if !e.Ends(test) {
			continue
		}
		r.Status, r.Expected, r.Errors, r.worker = e.Status, e.Expected, e.Errors, e.Worker
		if !repeated {
			r.Events = events[:index+1]
		}
		if !repeated || e.Status != "passed" {
			break
		}
	}
	isOwn := func(f Frame) bool { return filepath.IsLocal(f.File) && !source.InDependencies(f.File) }
	if index := slices.IndexFunc(r.Stack(), isOwn); index >= 0 {
		r.FailedAt = r.Stack()[index]
	}
	return r
}

// Failed reports whether the test failed or timed out.
func (r *Result) Failed() bool { return r.Status == "failed" || r.Status == "timedOut" }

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
	if len(r.Errors) > 0 {
		return firstLine(r.Errors[0].Message)
	}
	return r.firstError()
}

// SetupError says so if the test had no chance to pass: its app is on another machine, or there is no browser.
func (r *Result) SetupError() error {
	if refused := r.Of("refused"); len(refused) > 0 {
		return remoteTarget(refused[0].Host)
	}
	message := r.FirstError()
	lacksBrowser := strings.Contains(strings.ToLower(message), "executable doesn't exist") || strings.Contains(message, "is not found at")
	if lacksBrowser && r.Status != "passed" {
		return errors.New("the browser is not installed: run `npx playwright install`, or name a Chromium with `--chromium`")
	}
	return nil
}

func remoteTarget(host string) error {
	return fmt.Errorf("the target `%s` is not on this machine, and the test's writes would reach it for real: "+
		"pass `--allow-remote` if that is safe", host)
}

func (s *Session) notes(events Events) (notes []string) {
	for _, e := range events.Of("stopped") {
		notes = append(notes, fmt.Sprintf("Writes to `%s` were stopped. If the test needs them, pass `--allow-host %[1]s`.", s.Clean(e.Host)))
	}
	if events.Has("spare-chromium") {
		notes = append(notes, fmt.Sprintf("The project's browser is not installed, so `%s` ran the test.", spareChromium()))
	}
	return slices.Compact(notes)
}
