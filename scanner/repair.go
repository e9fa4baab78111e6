package scanner

import (
	"e2e-review/scanner/finding"
	"e2e-review/scanner/fix"
)

// proposal is what all the runs of some code say about its repair. A helper's repair must suit every caller.
type proposal struct {
	id     string    // the pattern that proposes it; "" if none has
	plan   *fix.Plan // nil if some run has no repair, or another
	safe   bool
	byTest bool // a test runs the code, so that a guess at what callers may do no longer counts
}

func propose(pass *Pass, hit Hit) proposal {
	if pass.pattern.Repair == nil {
		return proposal{}
	}
	plan := pass.pattern.Repair(pass, hit)
	return proposal{id: pass.pattern.ID, plan: plan, safe: plan != nil && plan.Safe, byTest: len(hit.tests()) > 0}
}

func (p proposal) with(other proposal) proposal {
	switch {
	case p.id == "" || p.id == other.id && other.byTest && !p.byTest:
		return other
	case p.id != other.id || p.byTest && !other.byTest:
		return p
	case p.plan != nil && (other.plan == nil || !p.plan.Same(other.plan)):
		p.plan = nil
	}
	p.safe = p.safe && other.safe
	return p
}

// repairOf gives a merged report's repair, or nil.
func (s *Session) repairOf(r *report) *finding.Repair {
	// The repair of a lesser pattern at the same place would look like the cure for a P0.
	if r.proposal.plan == nil || r.proposal.id != r.ID && r.Severity == finding.P0 {
		return nil
	}
	repair := r.proposal.plan.Repair(r.proposal.id)
	if repair != nil {
		// Not all the callers of a helper outside the scope have been seen.
		repair.Safe = r.proposal.safe && r.waiver == nil && s.inScope(r.File)
	}
	return repair
}
