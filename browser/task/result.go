package task

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
)

// LastPageFile holds, in a task's evidence, the snapshot of its page before the clean-up.
const LastPageFile = "last-page.yaml"

// Verdict is how a task ended.
type Verdict string

// The verdicts.
const (
	Done    Verdict = "done" // it has no checks
	Passed  Verdict = "passed"
	Failed  Verdict = "failed"
	Blocked Verdict = "blocked" // nothing is known of the app
)

func (v Verdict) isGood() bool { return v == Done || v == Passed }

// Report is what a call of Run or Generate showed.
type Report struct {
	Verdict  Verdict   `json:"verdict"` // the gravest
	Reason   string    `json:"reason,omitempty"`
	Tasks    []Result  `json:"tasks"`
	Attempts []Attempt `json:"attempts,omitempty"`
	Spec     string    `json:"spec,omitempty"`    // the proven test's text
	Written  string    `json:"written,omitempty"` // the file that holds it
	Evidence string    `json:"evidence,omitempty"`

	Progress Stage  `json:"-"`
	Version  string `json:"-"` // Playwright's
	BaseURL  string `json:"-"`
	Status   int    `json:"-"` // of the first page that was opened, after its redirects
}

// Stage is how far a run came.
type Stage int

// The stages.
const (
	NotLoaded Stage = iota
	Loaded          // Playwright has read the config
	AppStarted
	PageOpened
)

// Result is how one task ended.
type Result struct {
	Name      string            `json:"name"`
	Verdict   Verdict           `json:"verdict"`
	Reason    string            `json:"reason,omitempty"`
	Steps     []Record          `json:"steps"`
	Extracted map[string]string `json:"extracted"`
	Notes     []string          `json:"notes,omitempty"`
	Evidence  string            `json:"evidence,omitempty"`
}

// Record is a step that was tried.
type Record struct {
	Code string `json:"code"`
	Held bool   `json:"held"`
}

// Attempt is a try at a spec, and what the gates made of it.
type Attempt struct {
	Outcome  string `json:"outcome"`
	Evidence string `json:"evidence,omitempty"` // verify's
}

func verdictOf(err error) Verdict {
	if _, isFailure := errors.AsType[failure](err); isFailure {
		return Failed
	}
	return Blocked
}

// conclude leaves the verdict as it is if there is no error.
func (r *Result) conclude(err error) {
	if err != nil {
		r.Verdict, r.Reason = verdictOf(err), finding.Sentence(err)
	}
}

func gravest(results []Result) Verdict {
	gravity := []Verdict{Failed, Blocked, Done, Passed}
	return slices.MinFunc(results, func(a, b Result) int { return slices.Index(gravity, a.Verdict) - slices.Index(gravity, b.Verdict) }).Verdict
}

func (r *Result) mask(clean func(string) string) {
	r.Name, r.Reason = clean(r.Name), clean(r.Reason)
	for i := range r.Steps {
		r.Steps[i].Code = clean(r.Steps[i].Code)
	}
	for i := range r.Notes {
		r.Notes[i] = clean(r.Notes[i])
	}
	for name, value := range r.Extracted {
		r.Extracted[name] = clean(value)
	}
}

// saveEvidence replaces the result of the test that lent its page, which passes whatever the task does.
func (p *performance) saveEvidence(clean func(string) string) error {
	summary, err := json.MarshalIndent(p.result, "", "  ")
	var requests strings.Builder
	for _, request := range p.requests {
		requests.WriteString(request.String() + "\n")
	}
	files := map[string]string{
		"result.json": string(summary), "requests.txt": clean(requests.String()), LastPageFile: clean(p.lastSnapshot),
		"result.txt": fmt.Sprintf("Task: %s\nResult: %s\n%s\n", p.result.Name, p.result.Verdict, p.result.Reason),
	}
	for i, snapshot := range p.snapshots {
		files[fmt.Sprintf("step-%02d.yaml", i+1)] = clean(snapshot)
	}
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(p.result.Evidence, name), []byte(text), 0o600))
	}
	return err
}
