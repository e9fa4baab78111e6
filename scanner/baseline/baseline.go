// Package baseline records the findings that a team has accepted for now.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// version must rise whenever the file's shape, or the way that fingerprints are made, changes.
const version = 1

// Entry stands for one finding. It holds no source text.
type Entry struct {
	File        string           `json:"file"` // relative to the root
	ID          string           `json:"id"`
	Fingerprint string           `json:"fingerprint"`
	Severity    finding.Severity `json:"severity"`
	Verdict     finding.Verdict  `json:"verdict"`
	// Caller is a hash of the title of a test that reaches a helper's defect, which tells copies of it apart.
	Caller string `json:"caller,omitempty"`
}

// Baseline holds entries by fingerprint. Each copy of a defect has a fingerprint of its own.
type Baseline map[string]Entry

// Parse reads a baseline as it was saved. Its errors start with name.
func Parse(name string, saved []byte) (Baseline, error) {
	damaged := func(cause any) error {
		return fmt.Errorf("%s is damaged or is no baseline (%v); restore it, or delete it and use --write-baseline", name, cause)
	}
	text, err := source.Decode(saved)
	if err != nil {
		return nil, damaged(err)
	}
	if strings.Contains(text, "\n<<<<<<<") {
		return nil, fmt.Errorf("%s has a merge conflict; delete the lines with its markers, then use --write-baseline", name)
	}
	var file struct {
		Version  int     `json:"version"`
		Findings []Entry `json:"findings"`
	}
	err = json.Unmarshal([]byte(text), &file)
	switch {
	case file.Version > version:
		return nil, fmt.Errorf("%s is a baseline of version %d, and this e2e-review reads version %d; upgrade it", name, file.Version, version)
	case err != nil:
		return nil, damaged(err)
	case file.Version != version || file.Findings == nil:
		return nil, damaged(`it lacks "version" or "findings"`)
	}
	baseline := Baseline{}
	for i, entry := range file.Findings {
		if entry == (Entry{}) {
			continue
		}
		if !entry.valid() {
			return nil, damaged(fmt.Sprintf("entry %d is not whole", i+1))
		}
		baseline[entry.Fingerprint] = entry
	}
	return baseline, nil
}

func (e Entry) valid() bool {
	if e.File == "" || e.ID == "" || e.Fingerprint == "" {
		return false
	}
	return slices.Contains([]finding.Severity{finding.P0, finding.P1, finding.P2}, e.Severity) &&
		(e.Verdict == finding.Confirmed || e.Verdict == finding.Candidate)
}

// Recordable reports whether a baseline may hide a finding: never a focused test or a weakening.
func Recordable(f finding.Finding) bool { return !f.Mandatory && !f.Weakening }

// Add records a finding.
func (b Baseline) Add(f finding.Finding) {
	entry := Entry{File: f.File, ID: f.ID, Fingerprint: f.Fingerprint, Severity: f.Severity, Verdict: f.Verdict}
	if f.Test == "" && len(f.Tests) > 0 {
		entry.Caller = callerHash(f.Tests[0])
	}
	if old := b[f.Fingerprint]; old.sharesCaller(&f) { // so that a new caller does not change the file
		entry.Caller = old.Caller
	}
	b[f.Fingerprint] = entry
}

// covers reports whether a finding is no worse than the one that was recorded.
func (e Entry) covers(f finding.Finding) bool {
	if f.Severity != e.Severity {
		return f.Severity > e.Severity
	}
	return f.Verdict == finding.Candidate || e.Verdict == finding.Confirmed
}

func (b Baseline) sorted() []Entry {
	return slices.SortedFunc(maps.Values(b), func(x, y Entry) int {
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.ID, y.ID), cmp.Compare(x.Fingerprint, y.Fingerprint))
	})
}

// Bytes gives the file: sorted, an entry to a line. An empty entry ends the list, so that every real one ends in a
// comma, and adding or removing one never touches another's line.
func (b Baseline) Bytes() ([]byte, error) {
	out := bytes.NewBufferString(fmt.Sprintf("{\n  \"version\": %d,\n  \"findings\": [\n", version))
	for _, entry := range b.sorted() {
		line, err := json.Marshal(entry)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(out, "    %s,\n", line)
	}
	out.WriteString("    {}\n  ]\n}\n")
	return out.Bytes(), nil
}

// Write replaces a file with the baseline in one step.
func (b Baseline) Write(file string) error {
	content, err := b.Bytes()
	if err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(file)
	if err == nil {
		return atomic.WriteFile(target, bytes.NewReader(content))
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	if err := atomic.WriteFile(file, bytes.NewReader(content)); err != nil {
		return err
	}
	return os.Chmod(file, 0o644) // it was made as a private temporary file
}
