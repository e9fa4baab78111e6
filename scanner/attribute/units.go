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

// A change that affects at most fewFiles may keep four times as much, since that cannot grow with the suite.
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

// keep adds a unit to the side's recent ones, and drops the oldest, with their syntax trees, past the limit.
func (s *Side) keep(unit *model.Unit) {
	s.declared.Get(unit.Module.Path(), func() []*declaration { return declarationsIn(unit) })
	r := &s.recent
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.units, r.steps = append(r.units, unit), r.steps+stepsIn(unit)
	for r.steps > r.limit && len(r.units) > 1 {
		s.Release(r.units[0].Module.Path())
		r.steps -= stepsIn(r.units[0])
		r.units = slices.Delete(r.units, 0, 1)
	}
}

// Unit gives the analysis of a file, or nil if the review has had none. It analyses the file again if it has to.
func (s *Side) Unit(file string) *model.Unit {
	unit := s.recent.find(file)
	if unit == nil && s.HasResult(file) {
		// The review already names a file whose analysis fails.
		if work.Guard(new([]finding.Limitation), "", "", func() { unit, _ = s.Analyze(file) }); unit != nil {
			s.keep(unit)
		}
	}
	return unit
}
