package attribute

import (
	"cmp"
	"e2e-review/scanner/source"
	"slices"
)

// Pairing matches items of the base with items of the head, in rounds from the surest sign to the loosest.
// Before and After hold what is still unmatched, in order.
type Pairing[T comparable] struct {
	Before, After []T
	Matched       func(before, after T)
}

// ByKey matches, in order, the items that have the same key. The empty key matches nothing.
func (p *Pairing[T]) ByKey(key func(T) string) { p.ByKeys(key, key) }

// ByKeys is ByKey with a function for each side.
func (p *Pairing[T]) ByKeys(before, after func(T) string) {
	if len(p.Before) == 0 || len(p.After) == 0 {
		return
	}
	waiting := map[string][]T{}
	for _, item := range p.After {
		key := after(item)
		waiting[key] = append(waiting[key], item)
	}
	taken := map[T]bool{}
	for _, item := range p.Before {
		if key := before(item); key != "" && len(waiting[key]) > 0 {
			p.match(item, waiting[key][0], taken)
			waiting[key] = waiting[key][1:]
		}
	}
	p.drop(taken)
}

// ByScore matches the items that score above zero together, the best first.
func (p *Pairing[T]) ByScore(score func(before, after T) float64) {
	type option struct {
		before, after T
		score         float64
	}
	var options []option
	for _, before := range p.Before {
		for _, after := range p.After {
			if scored := score(before, after); scored > 0 {
				options = append(options, option{before, after, scored})
			}
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.score, a.score) })
	taken := map[T]bool{}
	for _, each := range options {
		if !taken[each.before] && !taken[each.after] {
			p.match(each.before, each.after, taken)
		}
	}
	p.drop(taken)
}

func (p *Pairing[T]) match(before, after T, taken map[T]bool) {
	taken[before], taken[after] = true, true
	p.Matched(before, after)
}

func (p *Pairing[T]) drop(taken map[T]bool) {
	isTaken := func(item T) bool { return taken[item] }
	p.Before, p.After = slices.DeleteFunc(slices.Clone(p.Before), isTaken), slices.DeleteFunc(slices.Clone(p.After), isTaken)
}

// Bag is a sorted set of words or keys.
type Bag []string

// BagOf makes a bag.
func BagOf(items []string) Bag { return source.SortedSet(items) }

// Shared counts the items that both bags hold.
func (b Bag) Shared(other Bag) (count int) {
	for _, item := range b {
		if _, found := slices.BinarySearch(other, item); found {
			count++
		}
	}
	return count
}

// Likeness is 1 for equal bags, and 0 for those with nothing in common.
func (b Bag) Likeness(other Bag) float64 {
	return float64(2*b.Shared(other)) / float64(max(len(b)+len(other), 1))
}
