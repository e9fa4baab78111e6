package report

import (
	"encoding/json"
	"io"
	"strings"
	"unicode/utf8"

	"e2e-review/scanner/finding"
)

// Document is the JSON format. Its paths start at the report's Dir, and no list in it is null.
type Document struct {
	Schema       int                  `json:"schema"`
	Version      string               `json:"version"`
	Summary      Summary              `json:"summary"`
	Diff         *DiffDocument        `json:"diff,omitempty"`
	Findings     []finding.Finding    `json:"findings"`
	Systemic     []finding.Systemic   `json:"systemic"`
	Limitations  []finding.Limitation `json:"limitations"`
	Verification *Runtime             `json:"verification,omitempty"`
	Model        *ModelDocument       `json:"model,omitempty"`
}

// DiffDocument describes the change under review.
type DiffDocument struct {
	Range   string   `json:"range"`
	Changed []string `json:"changed"`
	Note    string   `json:"note,omitempty"`
}

// JSON writes every finding for programs to read.
func JSON(w io.Writer, r *Report) error { return writeJSON(w, r.Document()) }

// Document gives the data of the JSON format.
func (r *Report) Document() Document {
	document := Document{
		Schema: 1, Version: r.Version, Summary: Summarize(r.Review), Verification: r.runtimeDocument(), Model: r.modelDocument(),
		Findings: each(waiversFirst(r.Findings), r.findingDocument),
		Systemic: each(r.Systemic, func(issue finding.Systemic) finding.Systemic {
			issue.Evidence = each(issue.Evidence, r.evidenceDocument)
			return issue
		}),
		Limitations: each(r.Limitations, func(l finding.Limitation) finding.Limitation {
			l.File = r.Path(l.File)
			return l
		}),
	}
	if r.Diff != nil {
		document.Diff = &DiffDocument{Range: r.Diff.Range, Changed: r.paths(r.Diff.Changed)}
		if r.emptyDiff() {
			document.Diff.Note = noDiff
		}
	}
	return document
}

func (r *Report) findingDocument(f finding.Finding) finding.Finding {
	if utf8.RuneCountInString(f.Source) > sentenceLimit {
		f.Source = sourceLine(f)
	}
	f.File = r.Path(f.File)
	f.Also = append([]string{}, f.Also...)
	f.Evidence = each(f.Evidence, r.evidenceDocument)
	f.Tests, f.StillProven = each(f.Tests, r.testDocument), each(f.StillProven, r.testDocument)
	if f.Repair != nil {
		repair := *f.Repair
		repair.Edits = each(repair.Edits, func(edit finding.Edit) finding.Edit {
			edit.File = f.File
			return edit
		})
		f.Repair = &repair
	}
	return f
}

func (r *Report) testDocument(test finding.TestRef) finding.TestRef {
	test.File = r.Path(test.File)
	return test
}

func (r *Report) evidenceDocument(e finding.Evidence) finding.Evidence {
	e.File = r.Path(e.File)
	return e
}

// writeJSON also escapes what JSON allows but a terminal or a CI log would obey. That changes no value.
func writeJSON(w io.Writer, value any) error {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(w, escapeHidden(out.String()))
	return err
}
