package attribute

import (
	"slices"
	"sync"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/work"
)

// keptSteps bounds the units that a side holds on to. A change to a helper can affect every spec, and the steps of all
// would take many times the memory of a full scan. Most changes stay below it, and so analyse no file twice.
var keptSteps = 25_000

// A change that affects at most fewFiles may keep many times as much, since that cannot grow with the suite.
const fewFiles = 20

// recentUnits is the units that were analysed last.
type recentUnits struct {
	mutex        sync.Mutex
	units        []*model.Unit // oldest first
	steps, limit int
}

func stepsIn(unit *model.Unit) (count int) {
	for _, run := range unit.Runs {
		count += len(run.Steps)
	}
	return count
}

func (r *recentUnits) find(file string) *model.Unit {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if i := slices.IndexFunc(r.units, func(unit *model.Unit) bool { return unit.Module.Path() == file }); i >= 0 {
		return r.units[i]
	}
	return nil
}

// outline is what a side remembers of every unit.
type outline struct {
	tests  []declaration
	digest uint64 // 0 for a file that the change edits
}

// HasRoom implements scanner.Inspector. The first units are kept, since they are the first to be compared.
func (s *Side) HasRoom() bool {
	s.recent.mutex.Lock()
	defer s.recent.mutex.Unlock()
	return s.recent.steps < s.recent.limit
}

// Inspect implements scanner.Inspector.
func (s *Side) Inspect(unit *model.Unit, mayKeep bool) {
	file := unit.Module.Path()
	s.outlines.Get(file, func() outline {
		if s.edits.Touches(file) {
			return outline{tests: declarationsIn(unit)}
		}
		return outline{declarationsIn(unit), digestOf(unit)}
	})
	if !mayKeep {
		s.Release(file)
		return
	}
	s.recent.mutex.Lock()
	defer s.recent.mutex.Unlock()
	s.recent.units, s.recent.steps = append(s.recent.units, unit), s.recent.steps+stepsIn(unit)
}

// makeRoom drops the oldest units, with their syntax trees, while they are past the limit.
func (s *Side) makeRoom() {
	r := &s.recent
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for r.steps > r.limit {
		s.Release(r.units[0].Module.Path())
		r.steps -= stepsIn(r.units[0])
		r.units = slices.Delete(r.units, 0, 1)
	}
}

// Unit gives the analysis of a file, or nil if the review has had none. It analyses the file again if it has to.
func (s *Side) Unit(file string) *model.Unit {
	unit := s.recent.find(file)
	if unit == nil && s.HasResult(file) {
		s.makeRoom()
		// The review already names a file whose analysis fails.
		if work.Guard(new([]finding.Limitation), "", "", func() { unit, _ = s.Analyze(file) }); unit != nil {
			s.Inspect(unit, true)
		}
	}
	return unit
}

// outlineOf gives the outline of a reviewed file. A side has none of its own if it took the other's result.
func (s *Side) outlineOf(file string, other *Side) outline {
	if _, known := s.outlines.Known(file); !known {
		if shared, known := other.outlines.Known(file); known && s.SharesResult(other.Session, file) {
			return s.outlines.Get(file, func() outline { return shared })
		}
		s.Unit(file)
	}
	own, _ := s.outlines.Known(file)
	return own
}
