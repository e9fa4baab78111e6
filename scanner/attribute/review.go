package attribute

import (
	"slices"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/finish"
	"e2e-review/scanner/git"
	"e2e-review/scanner/suite"
)

// Review gives the head's review with each finding attributed. Old findings in files that the change leaves alone are
// left out.
func (c *Comparison) Review() *finding.Review {
	review := *c.Head.Review
	review.Findings, review.Diff = nil, &finding.Diff{Range: c.request.Change.Range}
	for i, f := range c.Head.Review.Findings {
		if f.Attribution = c.attribution(&c.Head.Review.Findings[i]); f.Attribution == finding.Worsened {
			cause := c.Cause(&f)
			if f.Evidence = slices.Concat(f.Evidence, cause); cause == nil { // only the application has changed
				f.Attribution = finding.PreExisting
			}
		}
		if (f.Attribution != finding.PreExisting || c.Touches(f.File)) && c.Concerns(f) {
			review.Findings = append(review.Findings, f)
		}
	}
	c.narrow(&review)
	finish.MaskMore(&review, c.Base.Secrets()) // the base alone may show that a value is a credential
	return &review
}

// Concerns reports whether a finding lies in scope, or affects a test or rests on a file that does.
func (c *Comparison) Concerns(f finding.Finding) bool {
	return c.InScope(f.File) || slices.ContainsFunc(f.Tests, func(test finding.TestRef) bool { return c.InScope(test.File) }) ||
		len(f.Tests) == 0 && slices.ContainsFunc(f.Evidence, func(e finding.Evidence) bool { return c.InScope(e.File) })
}

// narrow keeps what concerns both the change and the paths that were asked for.
func (c *Comparison) narrow(review *finding.Review) {
	outside := func(file string) bool { return !c.InScope(file) }
	review.Files = slices.DeleteFunc(slices.Clone(review.Files), outside)
	review.Systemic = slices.DeleteFunc(slices.Clone(review.Systemic), func(issue finding.Systemic) bool {
		return !slices.ContainsFunc(issue.Evidence, func(e finding.Evidence) bool { return c.Touches(e.File) && c.InScope(e.File) })
	})
	review.Limitations = slices.DeleteFunc(slices.Clone(review.Limitations), func(l finding.Limitation) bool {
		if l.Global {
			return false
		}
		return outside(l.File) && len(review.Files) == 0 || !l.Incomplete && !c.Touches(l.File)
	})
	if slices.ContainsFunc(c.changed, c.deletesFeature) { // only the base's review can say that such files are not read
		for _, l := range c.Base.Review.Limitations {
			if l.Global && !l.Incomplete && !slices.Contains(review.Limitations, l) {
				review.Limitations = append(review.Limitations, l)
			}
		}
	}
	for _, file := range c.changed {
		if c.InScope(file.Path()) || c.InScope(file.Old) && file.Old != "" || slices.ContainsFunc(review.Files, c.imports(file.New)) {
			review.Diff.Changed = append(review.Diff.Changed, file.Path())
			review.Limitations = append(review.Limitations, c.unseen(file.Old, file.Opaque)...)
		}
	}
}

func (c *Comparison) deletesFeature(file git.FileChange) bool {
	return suite.IsFeature(file.Old) && !suite.IsFeature(file.New) && c.InScope(file.Old)
}

func (c *Comparison) imports(target string) func(string) bool {
	return func(file string) bool { return slices.Contains(c.Head.Suite.Imports(file), target) }
}

// unseen says what keeps a changed file from being compared with its old self.
func (c *Comparison) unseen(old string, opaque bool) (limitations []finding.Limitation) {
	if opaque {
		message := "the patch names this file as binary and does not hold its change; make it with `git diff --text`, or use --diff"
		return []finding.Limitation{{File: c.NewPath(old), Message: message, Incomplete: true}}
	}
	for _, l := range c.Base.Review.Limitations {
		if l.File == old && l.Incomplete {
			limitations = append(limitations, finding.Limitation{File: c.NewPath(old), Message: "at the base: " + l.Message})
		}
	}
	return limitations
}
