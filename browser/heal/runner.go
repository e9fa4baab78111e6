package heal

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/playwright"
)

//go:embed runtime/*.cjs
var plugin embed.FS

// pace says how a run treats an element that does not come.
type pace int

const (
	hurried     pace = iota // it gives up on one after a few quiet seconds, in a copy that earlier runs may have used
	inUsedCopy              // it waits as the test says, in such a copy
	patient                 // it waits as the test says, in a copy whose app no run has written to
	onFormerApp             // it captures the page at each step, in a copy whose app is as before its latest change
)

// runner runs tests in a disposable copy, which it opens when it is needed.
type runner struct {
	options playwright.Options
	configs map[string]string // by spec
	former  map[string][]byte // the files in which the former app differs

	session    *playwright.Session // nil while none is open
	listings   map[string]playwright.Listing
	hasWritten bool

	evidence string
	cleaner  func(string) string
	runs     int
}

func (r *runner) include(spec, config string) {
	if r.configs == nil {
		r.configs = map[string]string{}
	}
	r.configs[spec] = config
}

func (r *runner) testsOf(ctx context.Context, spec string) ([]playwright.Test, error) {
	if r.session == nil {
		session, err := playwright.Open(ctx, "heal", r.options, plugin)
		if err != nil {
			return nil, err
		}
		session.Evidence = r.evidence
		r.session, r.cleaner, r.listings, r.hasWritten = session, session.Clean, nil, false
		if err := capture.AddScripts(session); err != nil {
			return nil, errors.Join(err, r.close())
		}
	}
	if _, isListed := r.listings[spec]; !isListed {
		r.listings = r.session.List(ctx, r.configs)
	}
	return r.listings[spec].Tests, r.listings[spec].Err
}

func (r *runner) close() error {
	if r.session == nil {
		return nil
	}
	session := r.session
	r.session = nil
	return session.Close()
}

// refresh gives up a copy whose app a run has written to.
func (r *runner) refresh() error {
	if !r.hasWritten {
		return nil
	}
	return r.close()
}

// clean masks the secrets of the source, and those that the runs have met.
func (r *runner) clean(text string) string {
	if r.cleaner == nil {
		return r.options.Mask(text)
	}
	return r.cleaner(text)
}

// runAll runs the tests of each config together, and gives a run for each.
func (r *runner) runAll(ctx context.Context, subjects []*subject, edits Edits, pace pace) (_ []*run, err error) {
	switch pace {
	case onFormerApp:
		if err := r.close(); err != nil { // its app holds the port
			return nil, err
		}
		current := r.options.Edits
		r.options.Edits = r.former
		defer func() { r.options.Edits, err = current, errors.Join(err, r.close()) }()
	case patient:
		if err := r.refresh(); err != nil {
			return nil, err
		}
	}
	cases, runs := make([]playwright.Case, len(subjects)), make([]*run, len(subjects))
	for i, s := range subjects {
		var err error
		if cases[i], err = r.caseOf(ctx, s, pace); err != nil {
			runs[i] = notRun(err)
		}
	}
	for first := slices.Index(runs, nil); first >= 0; first = slices.Index(runs, nil) {
		var places []int
		var batch []playwright.Case
		for i, c := range cases {
			if runs[i] == nil && c.RunsWith(cases[first].Test) {
				places, batch = append(places, i), append(batch, c)
			}
		}
		for i, each := range r.runBatch(ctx, batch, edits) {
			runs[places[i]] = each
		}
	}
	return runs, context.Cause(ctx)
}

// caseOf finds a test anew, since each copy lists its own.
func (r *runner) caseOf(ctx context.Context, s *subject, pace pace) (playwright.Case, error) {
	listed, err := r.testsOf(ctx, s.target.Spec)
	index := slices.IndexFunc(listed, func(test playwright.Test) bool { return test.ID == s.test.ID })
	if index < 0 {
		return playwright.Case{}, cmp.Or(err, errors.New("the test's title differs from one run to the next"))
	}
	r.runs++
	hurries := pace == hurried || pace == onFormerApp
	return playwright.Case{
		Test: listed[index], Plugin: map[string]bool{"hurries": hurries, "keepsWorker": hurries && listed[index].Serial == "", "capturesAll": pace == onFormerApp},
		Folder: filepath.Join(s.folder, fmt.Sprintf("run-%d", r.runs)), Heading: "Test: " + s.Title + "\n",
	}, r.session.Admits(listed[index])
}

func (r *runner) runBatch(ctx context.Context, batch []playwright.Case, edits Edits) (runs []*run) {
	label := fmt.Sprintf("Running %d tests", len(batch))
	if len(batch) == 1 {
		label = "Running " + r.clean(batch[0].Title())
	}
	if len(edits) > 0 {
		label += ", repaired"
	}
	results, err := r.session.Run(ctx, batch, playwright.RunOptions{Overlay: edits, Label: label})
	r.evidence = r.session.Evidence
	mayMeetLeftovers := r.hasWritten
	for i := range batch {
		if err != nil {
			runs = append(runs, notRun(err))
			continue
		}
		each := readRun(results[i], r.session)
		each.mayMeetLeftovers = mayMeetLeftovers
		each.problem = cmp.Or(each.problem, r.saveEvidence(each))
		r.hasWritten = r.hasWritten || slices.ContainsFunc(each.requests, func(sent capture.Request) bool { return sent.Write != "" })
		runs = append(runs, each)
	}
	return runs
}

// saveEvidence adds what the plugin has recorded to a run's folder.
func (r *runner) saveEvidence(each *run) error {
	files := map[string]string{"steps.txt": lines(each.steps), "requests.txt": lines(each.requests), "console.txt": lines(each.console)}
	if page := each.pageAtFailure(); page != nil {
		files["snapshot.yaml"], files["elements.txt"] = "# "+page.URL+"\n"+page.Snapshot+"\n", lines(page.Elements)
	}
	var problems []error
	for name, text := range files {
		if text != "" {
			problems = append(problems, os.WriteFile(filepath.Join(each.Evidence, name), []byte(r.clean(text)), 0o600))
		}
	}
	return errors.Join(problems...)
}

func lines[T fmt.Stringer](items []T) string {
	var text strings.Builder
	for _, item := range items {
		text.WriteString(item.String() + "\n")
	}
	return text.String()
}
