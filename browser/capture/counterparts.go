package capture

import (
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// Comparison pairs the elements of a page with those that it has after a change of the app.
type Comparison struct {
	Old, New *Page
	marks    map[*Element]map[string]float64
	around   map[*Element][]*Element
}

// Compare takes the same moment of a test on two versions of its app.
func Compare(old, now *Page) *Comparison {
	c := &Comparison{Old: old, New: now, marks: map[*Element]map[string]float64{}, around: map[*Element][]*Element{}}
	for _, p := range []*Page{old, now} {
		lastChild := map[int]*Element{}
		for _, e := range p.Elements {
			c.marks[e], c.around[e] = p.marksOf(e), make([]*Element, len(nearness))
			copy(c.around[e][parent:], p.Ancestors(e))
			if sibling := lastChild[e.Parent]; sibling != nil {
				c.around[e][previous], c.around[sibling][next] = sibling, e
			}
			lastChild[e.Parent] = e
		}
	}
	return c
}

// The places around an element, and how much each says of which one it is.
const (
	previous = iota
	next
	parent
)

var nearness = []float64{previous: 0.15, next: 0.15, parent: 0.25, 0.15, 0.1}

var serialNumber = source.Regexp(`(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\d{5,}`)

// steady leaves out the parts of a text that differ between runs, and its white space, which follows the markup.
func steady(text string) string {
	return strings.ReplaceAll(serialNumber().ReplaceAllString(text, "0"), " ", "")
}

// Names gives the texts, other than its content, that tell which element it is.
func (p *Page) Names(e *Element) []string {
	names := []string{e.Label}
	for _, attribute := range []string{"id", p.TestIDAttribute, "name", "placeholder", "title", "alt", "href"} {
		names = append(names, e.Attributes[attribute])
	}
	return filter(names, func(name string) bool { return name != "" && name != "#" })
}

func (p *Page) marksOf(e *Element) map[string]float64 {
	marks := map[string]float64{"tag " + e.Tag: 1, "role " + e.Role: 1}
	for name, value := range e.Attributes {
		marks["attribute "+name+"="+steady(value)] = 0.5
	}
	for _, class := range e.Classes() {
		marks["class "+class] = 1.5 / float64(len(e.Classes()))
	}
	for _, name := range p.Names(e) {
		marks["name "+steady(name)] = 2
	}
	if e.Text != "" {
		marks["text "+steady(e.Text)] = 3
	}
	if e.HasOwnText {
		marks["own text"] = 1
	}
	return marks
}

// likeness gives the share of their marks that two elements have in common. Two that are missing are alike.
func (c *Comparison) likeness(a, b *Element) float64 {
	if a == b {
		return 1
	}
	var shared, all float64
	for mark, weight := range c.marks[a] {
		shared, all = shared+min(weight, c.marks[b][mark]), all+weight
	}
	for _, weight := range c.marks[b] {
		all += weight
	}
	return 2 * shared / all
}

// closest gives the element that is most like one, in itself and in what is around it, or nil if two are equally so.
func (c *Comparison) closest(e *Element, among []*Element) (closest *Element) {
	const margin = 0.001
	best := 0.0
	for _, other := range among {
		score := c.likeness(e, other)
		for place, weight := range nearness {
			score += weight * c.likeness(c.around[e][place], c.around[other][place])
		}
		if score > best+margin {
			closest, best = other, score
		} else if score > best-margin {
			closest = nil
		}
	}
	return closest
}

// Counterpart gives what an old element has most likely become, or nil. An element that the old page had too stands
// for no other.
func (c *Comparison) Counterpart(old *Element) *Element {
	for _, way := range c.Old.Locators([]*Element{old}, c.Old.Elements, false) {
		if same := c.New.Find(way, c.New.Elements); way.TestID+way.CSS != "" && len(same) == 1 {
			return same[0] // an id settles it, however much else has changed
		}
	}
	if now := c.closest(old, c.New.Elements); now != nil && c.closest(now, c.Old.Elements) == old {
		return now
	}
	return nil
}

// KeepsName reports whether an element still has one of its Names.
func (c *Comparison) KeepsName(old, now *Element) bool {
	return slices.ContainsFunc(c.Old.Names(old), func(name string) bool { return c.marks[now]["name "+steady(name)] > 0 })
}

// KeepsText reports whether an element still shows the same, and not nothing.
func (c *Comparison) KeepsText(old, now *Element) bool {
	return old.Text != "" && steady(old.Text) == steady(now.Text)
}

// KeepsPlace reports whether an element still lies in its old parent, or in a new wrapper there.
func (c *Comparison) KeepsPlace(old, now *Element) bool {
	if c.around[old][parent] == nil {
		return false
	}
	holder := c.Counterpart(c.around[old][parent])
	return holder != nil && slices.Contains(c.around[now][parent:parent+2], holder)
}
