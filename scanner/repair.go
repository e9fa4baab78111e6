package scanner

import (
	"e2e-review/scanner/finding"
	"e2e-review/scanner/fix"
)

// proposal is what all the runs of some code say about its repair. A helper's repair must suit every caller.
type proposal struct {
	ID     string     // the pattern that proposes it; "" if none has
	Draft  *fix.Draft // nil if some run has no repair, or another
	Safe   bool
	ByTest bool // a test runs the code, so that a guess at what callers may do no longer counts
}

func propose(pass *Pass, hit Hit) proposal {
	if pass.pattern.Repair == nil {
		return proposal{}
	}
	proposed := proposal{ID: pass.pattern.ID, ByTest: len(hit.tests()) > 0}
	if plan := pass.pattern.Repair(pass, hit); plan != nil {
		proposed.Draft, proposed.Safe = plan.Draft(), plan.Safe
	}
	return proposed
}

func (p proposal) with(other proposal) proposal {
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

// repairOf gives a merged report's repair, or nil.
func (s *Session) repairOf(r *report) *finding.Repair {
	// The repair of a lesser pattern at the same place would look like the cure for a P0.
	if r.Proposal.Draft == nil || r.Proposal.ID != r.ID && r.Severity == finding.P0 {
		return nil
	}
	file, err := s.Files.Open(r.Proposal.Draft.File)
	if err != nil {
		return nil
	}
	repair := r.Proposal.Draft.Repair(r.Proposal.ID, file)
	if repair != nil {
		// Not all the callers of a helper outside the scope have been seen.
		repair.Safe = r.Proposal.Safe && r.Comment == nil && s.inScope(r.File)
	}
	return repair
}
