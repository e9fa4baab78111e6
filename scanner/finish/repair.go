package finish

import (
	"e2e-review/scanner/finding"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/source"
)

// Proposal is the repair that all the runs of some code agree on. A helper's repair must suit every caller.
type Proposal struct {
	ID     string     // the pattern that proposes it; "" if none has
	Draft  *fix.Draft // nil if some run has no repair, or a different one
	Safe   bool
	ByTest bool // a test runs the code, which outweighs a guess at what callers may do
}

// With gives what two proposals for one place agree on.
func (p Proposal) With(other Proposal) Proposal {
	switch {
	case p.ID == "" || p.ID == other.ID && other.ByTest && !p.ByTest:
		return other
	case p.ID != other.ID || p.ByTest && !other.ByTest:
		return p
	case p.Draft != nil && (other.Draft == nil || !p.Draft.Same(other.Draft)):
		p.Draft = nil
	}
	p.Safe = p.Safe && other.Safe
	return p
}

func (d *Draft) addRepair(files *source.Files) {
	// The repair of a lesser pattern at the same place would look like the cure for a P0.
	if d.Proposal.Draft == nil || d.Proposal.ID != d.ID && d.Severity == finding.P0 {
		return
	}
	file, err := files.Open(d.Proposal.Draft.File)
	if err != nil {
		return
	}
	if d.Repair = d.Proposal.Draft.Repair(d.Proposal.ID, file); d.Repair != nil {
		d.Repair.Safe = d.Proposal.Safe && d.Comment == nil
	}
}
