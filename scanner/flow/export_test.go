package flow

import (
	"testing"

	"e2e-review/scanner/model"
)

// PoisonReusedMemory fills each unit's steps and values with nonsense once it is done, in place of their reuse.
func PoisonReusedMemory(t *testing.T) {
	t.Helper()
	t.Cleanup(func() { recycle = (*heap).reset })
	recycle = func(used *heap) {
		bad := value{Kind: 255, Text: "POISON", Known: true}
		used.values.fill(bad)
		used.derived.fill(derivedValue{value: bad})
		used.functions.fill(functionValue{value: bad})
		used.steps.fill(step{Kind: 255, Name: "POISON", Index: -1, End: -1})
		used.variables.fill(variable{value: &bad})
		used.scopes.fill(scope{})
		used.arguments.fill(&bad)
		used.members.fill(model.Members{Class: &bad})
		used.fields.fill(model.Field{Name: "POISON", Value: &bad})
		*used = heap{}
		used.reset()
	}
}

func (s *slab[T]) fill(with T) {
	for i := range s.used {
		s.chunks[i/chunkSize][i%chunkSize] = with
	}
}
