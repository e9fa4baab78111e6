package flow

import "e2e-review/scanner/model"

// heap is the memory of a unit's most numerous objects. Handing it from one unit to the next spares the garbage
// collector most of a scan's work.
type heap struct {
	values    slab[value]
	derived   slab[derivedValue]
	functions slab[functionValue]
	steps     slab[step]
	variables slab[variable]
	scopes    slab[scope]
	arguments slab[*value]
	members   slab[model.Members]
	fields    slab[model.Field]
}

// derivedValue has room for the operands of most values.
type derivedValue struct {
	value
	operands [3]*value
}

type functionValue struct {
	value
	closure
}

// spareHeaps is the heaps that no unit uses. A sync.Pool would keep them for two collections after the last analysis.
type spareHeaps chan *heap

func (s spareHeaps) take() *heap {
	select {
	case spare := <-s:
		return spare
	default:
		return &heap{}
	}
}

// recycle makes a used heap ready for the next unit. Tests replace it.
var recycle = (*heap).reset

func (s spareHeaps) put(used *heap) {
	recycle(used)
	select {
	case s <- used:
	default:
	}
}

// FreeSpareMemory drops the spare heaps, for when most units have been analysed.
func (p *Project) FreeSpareMemory() {
	for range len(p.heaps) {
		p.heaps.take()
	}
}

func (h *heap) reset() {
	h.values.reset()
	h.derived.reset()
	h.functions.reset()
	h.steps.reset()
	h.variables.reset()
	h.scopes.reset()
	h.arguments.reset()
	h.members.reset()
	h.fields.reset()
}

// A slab is bounded, because it keeps alive even the objects that its unit no longer needs.
const chunkSize, maxChunks = 128, 2048

type slab[T any] struct {
	chunks []*[chunkSize]T
	used   int
}

// take gives a zero T.
func (s *slab[T]) take() *T { return &s.room(1)[:1][0] }

// room gives an empty slice with a capacity.
func (s *slab[T]) room(count int) []T {
	if count == 0 {
		return nil
	} else if count > chunkSize || s.used+count > chunkSize*maxChunks {
		return make([]T, 0, count)
	}
	chunk, at := s.used/chunkSize, s.used%chunkSize
	if at+count > chunkSize {
		chunk, at = chunk+1, 0
	}
	if chunk == len(s.chunks) {
		s.chunks = append(s.chunks, new([chunkSize]T))
		clear(s.chunks[chunk][:]) // a fresh page that is read before it is written faults twice
	}
	s.used = chunk*chunkSize + at + count
	return s.chunks[chunk][at : at : at+count]
}

func (s *slab[T]) reset() {
	for i := 0; i*chunkSize < s.used; i++ {
		clear(s.chunks[i][:min(chunkSize, s.used-i*chunkSize)])
	}
	s.used = 0
}
