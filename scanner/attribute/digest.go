package attribute

import (
	"encoding/binary"
	"hash/maphash"
	"math"

	"e2e-review/scanner/model"
)

var seed = maphash.MakeSeed()

// digest hashes a unit's steps and values. Values are numbered as they are met, so each is hashed once.
type digest struct {
	text    []byte // of the step at hand
	numbers map[*model.Value]int
	waiting []*model.Value
}

// digestOf is the same for two analyses that run the same code on the same values, wherever that code stands.
func digestOf(unit *model.Unit) uint64 {
	d := &digest{numbers: map[*model.Value]int{nil: 0}}
	var hash maphash.Hash
	hash.SetSeed(seed)
	d.add(unit.Module.Path()+string(unit.Framework), len(unit.Gaps), d.number(unit.Config))
	for _, test := range unit.Tests {
		d.add(test.Title, count(test.Skipped), count(test.MustFail), len(test.Before), len(test.After))
	}
	for step := range unit.Steps() {
		d.addStep(step)
		for len(d.waiting) > 0 {
			last := len(d.waiting) - 1
			next := d.waiting[last]
			d.waiting = d.waiting[:last]
			d.addValue(next)
		}
		_, _ = hash.Write(d.text) // it never fails
		d.text = d.text[:0]
	}
	return hash.Sum64()
}

func (d *digest) addStep(s *model.Step) {
	if s.Kind < model.Call && s.Kind != model.Declare { // the others hold code that may not run
		d.add(s.Node.Text())
	}
	d.add(s.Name, int(s.Kind), int(s.Check), int(s.Context), int(s.Fate), count(s.Negated), count(s.Soft), count(s.Polled), count(s.Raced))
	d.add("", s.End, s.AwaitedAt, place(s.Previous), place(s.Handler), place(s.SkippedBy), d.number(s.Subject), d.number(s.Result), len(s.Args))
	for _, arg := range s.Args {
		d.add("", d.number(arg))
	}
}

func (d *digest) addValue(v *model.Value) {
	d.add(v.Text, int(v.Kind), int(v.Op), int(v.Origin), int(v.Use), count(v.Known), place(v.Step), len(v.Operands))
	d.text = binary.AppendUvarint(d.text, math.Float64bits(v.Number))
	for part := range v.Parts {
		d.add("", d.number(part))
	}
	if v.Members != nil && v.Members.Class == nil {
		for _, field := range v.Members.Fields {
			d.add(field.Name)
		}
	}
}

func (d *digest) add(text string, numbers ...int) {
	d.text = append(append(d.text, text...), 0)
	for _, number := range numbers {
		d.text = binary.AppendVarint(d.text, int64(number))
	}
}

func (d *digest) number(v *model.Value) int {
	number, known := d.numbers[v]
	if !known {
		number = len(d.numbers)
		d.numbers[v], d.waiting = number, append(d.waiting, v)
	}
	return number
}

func place(s *model.Step) int {
	if s == nil {
		return -1
	}
	return s.Index
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
