package flow

// heap is the memory of a unit's most numerous objects. Handing it from one unit to the next spares the garbage
// collector most of a scan's work.
type heap struct {
	values    slab[value]
	derived   slab[derivedValue]
	functions slab[functionValue]
	steps     slab[step]
	variables slab[variable]
	scopes    slab[scope]
	arguments slab[[2]*value]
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
}

// A slab is bounded, because it keeps alive even the objects that its unit no longer needs.
const chunkSize, maxChunks = 128, 2048

type slab[T any] struct {
	chunks []*[chunkSize]T
	used   int
}

// take gives a zero T.
func (s *slab[T]) take() *T {
	if s.used == chunkSize*maxChunks {
		return new(T)
	} else if s.used == len(s.chunks)*chunkSize {
		s.chunks = append(s.chunks, new([chunkSize]T))
		clear(s.chunks[len(s.chunks)-1][:]) // a fresh page that is read before it is written faults twice
	}
	s.used++
	return &s.chunks[(s.used-1)/chunkSize][(s.used-1)%chunkSize]
}

func (s *slab[T]) reset() {
	for i := 0; i*chunkSize < s.used; i++ {
		clear(s.chunks[i][:min(chunkSize, s.used-i*chunkSize)])
	}
	s.used = 0
}
