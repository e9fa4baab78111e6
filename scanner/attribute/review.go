package attribute

import (
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
)

// Review gives the head's review with each finding attributed, and with the weakenings among them. Old findings in
// files that the change leaves alone are left out.
func (c *Comparison) Review(weakenings []finding.Finding) *finding.Review {
	review := *c.Head.Review
	review.Findings, review.Diff = nil, &finding.Diff{Range: c.request.Change.Range}
	for i, f := range c.Head.Review.Findings {
		f.Attribution = c.attribution(&c.Head.Review.Findings[i])
		if f.Attribution == finding.Worsened {
			if hunk, found := c.cause(&f); found {
				f.Evidence = append(slices.Clone(f.Evidence), c.Cite(hunk))
			} else { // only the application has changed
				f.Attribution = finding.PreExisting
			}
		}
		if f.Attribution != finding.PreExisting || c.Touches(f.File) {
			review.Findings = append(review.Findings, f)
		}
	}
	review.Findings = append(review.Findings, c.Seal(weakenings)...)
	slices.SortFunc(review.Findings, func(a, b finding.Finding) int { return finding.Compare(&a, &b) })
	c.narrow(&review)
	return &review
}

// Seal masks the credentials of both sides in findings that were made by comparing them, and gives each a fingerprint.
func (c *Comparison) Seal(findings []finding.Finding) []finding.Finding {
	scanner.Mask(&finding.Review{Findings: findings}, slices.Concat(c.Base.Secrets(), c.Head.Secrets()))
	scanner.Fingerprint(findings)
	return findings
}

// narrow keeps what concerns both the change and the paths that were asked for.
func (c *Comparison) narrow(review *finding.Review) {
	outside := func(file string) bool { return !c.InScope(file) }
	review.Findings = slices.DeleteFunc(review.Findings, func(f finding.Finding) bool {
		return outside(f.File) && !slices.ContainsFunc(f.Tests, func(test finding.TestRef) bool { return c.InScope(test.File) })
	})
	review.Files = slices.DeleteFunc(slices.Clone(review.Files), outside)
	review.Systemic = slices.DeleteFunc(slices.Clone(review.Systemic), func(issue finding.Systemic) bool {
		return !slices.ContainsFunc(issue.Evidence, func(e finding.Evidence) bool { return c.Touches(e.File) && c.InScope(e.File) })
	})
	review.Limitations = slices.DeleteFunc(slices.Clone(review.Limitations), func(l finding.Limitation) bool {
		return outside(l.File) && len(review.Files) == 0 || !l.Incomplete && !c.Touches(l.File)
	})
	for _, file := range c.changed {
		if c.InScope(file.Path()) || c.InScope(file.Old) && file.Old != "" || slices.ContainsFunc(review.Files, c.imports(file.New)) {
			review.Diff.Changed = append(review.Diff.Changed, file.Path())
			review.Limitations = append(review.Limitations, c.unseen(file.Old, file.Opaque)...)
		}
	}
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
