package weakening

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// weakness is a detector's account of how one test was weakened.
type weakness struct {
	rule     *finding.Rule
	severity finding.Severity // P1 if not given
	at       syntax.Node      // the anchor, in the head
	file     string           // with line, the anchor when its code is gone
	line     int
	group    string           // weaknesses of one rule and group are one finding; by default, those with one anchor
	hunks    []attribute.Hunk // by default, those that write the anchor

	step, oldStep *model.Step // the check, on the side that has it
	message       string
	question      string
	before, after string
	// keepsVerdict means that the verdict stands, although a pattern may be sure that the test now proves nothing.
	keepsVerdict bool
}

// report is a finding that is being put together.
type report struct {
	finding.Finding
	rule         *finding.Rule
	keepsVerdict bool
	inBody       bool    // it weakens a test's own steps, and not only its hooks
	isDeleted    bool    // nothing is left of its tests
	places       []place // the code of the head that the weakening is made of
	olds         []string
}

type place struct {
	file  string
	lines git.Lines
}

// maxShown bounds each sort of evidence of a finding.
const maxShown = 6

func (r *reviewer) report(pair *attribute.Pair, weak weakness) {
	f := r.findingOf(pair, &weak)
	key := weak.rule.ID + cmp.Or(weak.group, fmt.Sprint(f.Location))
	known := r.byGroup[key]
	if known == nil {
		known = &report{Finding: f, rule: weak.rule, keepsVerdict: weak.keepsVerdict, olds: []string{weak.before}}
		r.byGroup[key], r.reports = known, append(r.reports, known)
	} else if finding.Graver(&f, &known.Finding) < 0 {
		known.Severity, known.Verdict, known.Message, known.Question, known.keepsVerdict = f.Severity, f.Verdict, f.Message, f.Question, weak.keepsVerdict
	}
	if !slices.Contains(known.olds, weak.before) && len(known.olds) < maxShown {
		known.olds = append(known.olds, weak.before)
		known.Evidence = append(known.Evidence, finding.Evidence{Location: f.Location, Note: "likewise: `" + weak.before + "`"})
	}
	for _, hunk := range weak.hunks {
		known.places = append(known.places, place{hunk.File.New, hunk.New})
	}
	known.places = append(known.places, place{f.File, attribute.OneLine(f.Line)})
	if weak.step != nil && weak.step.Kind != model.Declare {
		known.places = append(known.places, place{weak.step.Node.Path(), attribute.LinesOf(weak.step.Node)})
	}
	if step := cmp.Or(weak.step, weak.oldStep); step != nil && step.Run.Kind == model.Body {
		known.inBody = true
	}
	known.isDeleted = pair.After == nil && weak.question == coveredElsewhere
	r.addTest(known, pair, weak)
}

func (r *reviewer) findingOf(pair *attribute.Pair, weak *weakness) finding.Finding {
	f := finding.Finding{
		Severity: cmp.Or(weak.severity, finding.P1), Verdict: finding.Confirmed,
		Message: weak.message, Question: weak.question, Attribution: finding.Worsened,
	}
	f.SetRule(*weak.rule)
	if f.Question != "" {
		f.Verdict = finding.Candidate
	}
	if weak.at.Exists() {
		weak.file, weak.line = weak.at.Path(), weak.at.Line()
	}
	f.Location, f.Source = r.Line(weak.file, weak.line)
	if weak.at.Exists() && attribute.LinesOf(weak.at).End-weak.line <= maxShown {
		f.Location = scanner.Locate(weak.at.Tree().File, weak.at.Span())
	}
	if pair.After == nil {
		f.Test = pair.Before.Title
	} else if pair.After.Node.Path() == f.File && attribute.Overlap(attribute.LinesOf(pair.After.Node), attribute.OneLine(f.Line)) {
		f.Test = pair.After.Title
	}
	for _, note := range [][2]string{{finding.NoteBefore, weak.before}, {finding.NoteAfter, weak.after}} {
		if note[1] != "" {
			f.Evidence = append(f.Evidence, finding.Evidence{Location: f.Location, Note: note[0] + "`" + note[1] + "`"})
		}
	}
	if len(weak.hunks) == 0 {
		weak.hunks = r.WritingCode(weak.at)
	}
	if len(weak.hunks) > 0 {
		f.Evidence = append(f.Evidence, r.Cite(weak.hunks[0]))
	} else {
		f.Tests = []finding.TestRef{r.refOf(pair)}
		f.Evidence, f.Tests = append(f.Evidence, r.Cause(&f)...), nil
	}
	return f
}

// refOf names a test where the head has it, or had it.
func (r *reviewer) refOf(pair *attribute.Pair) finding.TestRef {
	if pair.After != nil {
		return scanner.RefOf(pair.After.Test)
	}
	ref := scanner.RefOf(pair.Before.Test)
	at, _ := r.Line(r.NewPath(ref.File), r.NewLines(ref.File, ref.Line).Start)
	ref.File, ref.Line = at.File, at.Line
	return ref
}

// addTest names a test that a weakening affects, and for each other file the place from which a test gets there.
func (r *reviewer) addTest(known *report, pair *attribute.Pair, weak weakness) {
	ref := r.refOf(pair)
	if slices.Contains(known.Tests, ref) {
		return
	}
	if known.Tests = append(known.Tests, ref); len(known.Tests) > 1 && known.ID == testDisabled.ID {
		known.Test = ""
	}
	cite := func(file string, line int, note string) {
		isCited := func(e finding.Evidence) bool { return e.File == file }
		if file != known.File && !slices.ContainsFunc(known.Evidence, isCited) && len(known.Evidence) < 2*maxShown {
			at, _ := r.Line(file, line)
			known.Evidence = append(known.Evidence, finding.Evidence{Location: at, Note: note})
		}
	}
	switch {
	case weak.step != nil:
		cite(weak.step.Node.Path(), weak.step.Node.Line(), "takes effect here")
		cite(weak.step.Site().Node.Path(), weak.step.Site().Node.Line(), "a test gets there from here")
	case weak.oldStep != nil:
		site := weak.oldStep.Site().Node
		cite(r.NewPath(site.Path()), r.NewLines(site.Path(), site.Line()).Start, "a test relied on it here")
	}
	cite(ref.File, ref.Line, "a test that it affects")
}

// absorb takes over the new findings of a review that describe the same defect, and the gravest severity among them.
func (r *report) absorb(review *finding.Review) {
	review.Findings = slices.DeleteFunc(review.Findings, func(f finding.Finding) bool {
		if f.Attribution == finding.PreExisting || !r.describes(f) {
			return false
		}
		r.Also = slices.Concat(r.Also, []string{f.ID}, f.Also)
		if f.Excused && r.Verdict == finding.Confirmed { // the check worked at the base, and the test relied on it
			f.Severity, f.Verdict, f.Question, f.Message = finding.P0, finding.Confirmed, "", ""
		}
		if r.takesGradeOf(f) {
			r.Severity, r.Verdict, r.Question = f.Severity, f.Verdict, cmp.Or(r.Question, f.Question)
			if r.Verdict == finding.Confirmed {
				r.Question = ""
				r.Message = strings.TrimSpace(r.Message + " " + f.Message)
			}
		}
		r.Justification = cmp.Or(r.Justification, f.Justification)
		return true
	})
	r.Also = source.SortedSet(r.Also)
}

// takesGradeOf reports whether an absorbed finding's severity and verdict replace the weakening's.
func (r *report) takesGradeOf(f finding.Finding) bool {
	if finding.Graver(&f, &r.Finding) >= 0 {
		return false
	}
	if f.Verdict == finding.Confirmed {
		return !r.keepsVerdict && r.rule != testDisabled // that a test may skip itself does not show that a run is lost
	}
	return r.Verdict == finding.Candidate
}

func (r *report) describes(f finding.Finding) bool {
	if r.isDeleted {
		return false // another test stands on its lines now
	} else if f.MissingProof {
		takesProofAway := r.inBody && r.rule != testDisabled && r.rule != expectationRewritten
		return takesProofAway && len(f.Tests) > 0 && !slices.ContainsFunc(f.Tests, func(test finding.TestRef) bool { return !r.affects(test) })
	}
	// One hunk may run on into the next test.
	inSameTest := len(f.Tests) == 0 || slices.ContainsFunc(f.Tests, r.affects)
	return inSameTest && slices.Contains(r.rule.Absorbs, f.ID) && slices.ContainsFunc(r.places, func(p place) bool {
		return p.file == f.File && attribute.Overlap(p.lines, attribute.OneLine(f.Line))
	})
}

func (r *report) affects(test finding.TestRef) bool {
	return slices.ContainsFunc(r.Tests, func(own finding.TestRef) bool { return own.File == test.File && own.Line == test.Line })
}
