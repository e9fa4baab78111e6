package lsp

import (
	"fmt"
	"path/filepath"
	"slices"

	"e2e-review/cmd/internal/review"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/syntax"
)

// mark is a diagnostic with what is needed to explain and to fix it.
type mark struct {
	diagnostic
	finding *finding.Finding // nil for a limitation
	tree    *syntax.Tree     // of the open file, if the finding lies there
	text    *editorText      // of the open file
}

func marksOf(reviewed review.FileReview, sent string) []mark {
	file, err := reviewed.Session.Files.Open(reviewed.Path)
	if err != nil {
		return nil
	}
	var marks []mark
	text := editorTextOf(file, sent)
	for _, f := range reviewed.Findings {
		m := mark{diagnostic: diagnose(reviewed, text, f), finding: &f, text: text}
		if f.File == file.Path {
			m.Range = text.spanOf(f.Location)
			if module, err := reviewed.Session.Module(file.Path); err == nil {
				m.tree = module.Tree
			}
		} else {
			m.Range, m.Message = callerOf(text, f), fmt.Sprintf("In %s:%d: %s", f.File, f.Line, m.Message)
			m.Related = append(relate(reviewed, text, f.Location, "the defect"), m.Related...)
		}
		marks = append(marks, m)
	}
	for _, limitation := range reviewed.Limitations {
		if limitation.File == file.Path {
			d := diagnostic{Range: text.codeOn(max(limitation.Line, 1)), Severity: severityHint, Source: name, Message: limitation.Message}
			if limitation.Incomplete {
				d.Severity, d.Message = severityWarning, "This file is not fully reviewed: "+d.Message
			}
			marks = append(marks, mark{diagnostic: d})
		}
	}
	return marks
}

func diagnose(reviewed review.FileReview, open *editorText, f finding.Finding) diagnostic {
	d := diagnostic{Severity: severityOf(f), Code: f.ID, Source: name, Message: f.Message}
	if f.Weakening {
		d.Message = "Since the last commit: " + d.Message
	}
	if f.Question != "" {
		d.Message += "\nTo settle: " + f.Question
	}
	for _, evidence := range f.Evidence {
		d.Related = append(d.Related, relate(reviewed, open, evidence.Location, evidence.Note)...)
	}
	return d
}

// severityOf keeps errors for what fails a scan by default, and hints for what its text leaves out.
func severityOf(f finding.Finding) severity {
	switch confirmed := f.Verdict == finding.Confirmed; {
	case f.Severity == finding.P0 && confirmed, f.Weakening && f.Blocks:
		return severityError
	case f.Severity == finding.P0, f.Severity == finding.P1 && confirmed, f.Weakening:
		return severityWarning
	case confirmed:
		return severityInformation
	}
	return severityHint
}

// relate gives nothing for a place that has gone since a closed file was analysed.
func relate(reviewed review.FileReview, open *editorText, at finding.Location, message string) []related {
	file, err := reviewed.Session.Files.Open(at.File)
	if err != nil {
		return nil
	}
	if lines, _ := file.Position(len(file.Text)); at.EndLine > lines {
		return nil
	}
	text := open
	if at.File != open.Path {
		text = editorTextOf(file, "")
	}
	return []related{{location{uriOf(filepath.Join(reviewed.Root, at.File)), text.spanOf(at)}, message}}
}

// callerOf gives the place in a spec from which a helper's defect is reached: the call, or else the test.
func callerOf(spec *editorText, f finding.Finding) span {
	if at := slices.IndexFunc(f.Evidence, func(e finding.Evidence) bool { return e.File == spec.Path }); at >= 0 {
		return spec.spanOf(f.Evidence[at].Location)
	}
	if at := slices.IndexFunc(f.Tests, func(test finding.TestRef) bool { return test.File == spec.Path }); at >= 0 {
		return spec.codeOn(f.Tests[at].Line)
	}
	return spec.codeOn(1)
}
