package syntax

import (
	"iter"
	"sort"

	"e2e-review/scanner/source"
)

// Tree is a parsed file.
type Tree struct {
	File         *source.File
	Comments     []source.Span
	records      []record
	commentsWith source.Memo[string, []source.Span]
	broken       []Node
}

// record mirrors Record in flatten.h.
type record struct {
	start, end    uint32
	parent, after uint32
	kind          Kind
	field         Field
	operator      uint8
	flags         Flag
}

func (r *record) span() source.Span { return source.Span{Start: int(r.start), End: int(r.end)} }

// Node is a place in a tree. It is comparable, and every method is safe on the zero Node, which stands for "absent".
type Node struct {
	tree  *Tree
	index uint32
}

var absent record

// Root gives the program node.
func (t *Tree) Root() Node { return Node{t, 0} }

// Errors gives the regions that could not be parsed.
func (t *Tree) Errors() []Node { return t.broken }

// outermost gives the nodes of a kind that lie in no other of that kind.
func (t *Tree) outermost(kind Kind) (found []Node) {
	t.Root().Walk(func(n Node) bool {
		if n.Is(kind) {
			found = append(found, n)
		}
		return !n.Is(kind)
	})
	return found
}

func spansOf(nodes []Node) []source.Span {
	spans := make([]source.Span, len(nodes))
	for i, n := range nodes {
		spans[i] = n.Span()
	}
	return spans
}

func (n Node) record() *record {
	if n.tree == nil {
		return &absent
	}
	return &n.tree.records[n.index]
}

// Exists reports whether n is not the zero Node.
func (n Node) Exists() bool { return n.tree != nil }

// Tree gives the tree that holds n.
func (n Node) Tree() *Tree { return n.tree }

// Kind gives the sort of n.
func (n Node) Kind() Kind { return n.record().kind }

// Is reports whether n has the kind.
func (n Node) Is(kind Kind) bool { return n.Kind() == kind }

// Role gives the field that n fills in its parent.
func (n Node) Role() Field { return n.record().field }

// Has reports whether one of the keywords or marks stands directly in n.
func (n Node) Has(flag Flag) bool { return n.record().flags&flag != 0 }

// Operator gives the operator of an expression, "in" or "of" for a loop, and "let" or "var" for a declaration.
func (n Node) Operator() string { return operators[n.record().operator] }

// Span gives the range of n.
func (n Node) Span() source.Span { return n.record().span() }

// Text gives the source of n.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.File.Slice(n.Span())
}

// Path gives the file of n.
func (n Node) Path() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.File.Path
}

// Line gives the line on which n starts.
func (n Node) Line() int {
	if n.tree == nil {
		return 0
	}
	return n.tree.File.Line(n.Span().Start)
}

// Parent gives the node around n.
func (n Node) Parent() Node {
	if n.index == 0 {
		return Node{}
	}
	return Node{n.tree, n.record().parent}
}

// First gives the first child.
func (n Node) First() Node {
	if n.index+1 >= n.record().after {
		return Node{}
	}
	return Node{n.tree, n.index + 1}
}

// Next gives the following sibling.
func (n Node) Next() Node {
	after := n.record().after
	if n.index == 0 || after >= n.Parent().record().after {
		return Node{}
	}
	return Node{n.tree, after}
}

// Previous gives the preceding sibling.
func (n Node) Previous() Node {
	if n.index == 0 || n.index-1 == n.record().parent {
		return Node{}
	}
	previous := Node{n.tree, n.index - 1}
	for previous.record().parent != n.record().parent {
		previous = previous.Parent()
	}
	return previous
}

// Children yields the named children; comments and punctuation are not in the tree.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, after := n.index+1, n.record().after; i < after; i = n.tree.records[i].after {
			if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Child gives the child at a position, counted from 0.
func (n Node) Child(position int) Node {
	child := n.First()
	for ; position > 0; position-- {
		child = child.Next()
	}
	return child
}

// Count gives the number of children.
func (n Node) Count() (count int) {
	for range n.Children() {
		count++
	}
	return count
}

// Field gives the first child in a role.
func (n Node) Field(field Field) Node {
	if n.tree == nil {
		return Node{}
	}
	records := n.tree.records[:n.record().after] // a plain loop, since the analysis calls nothing more often
	for i := n.index + 1; int(i) < len(records); i = records[i].after {
		if records[i].field == field {
			return Node{n.tree, i}
		}
	}
	return Node{}
}

// ChildOfKind gives the first child of a kind.
func (n Node) ChildOfKind(kind Kind) Node {
	for child := range n.Children() {
		if child.Is(kind) {
			return child
		}
	}
	return Node{}
}

// Walk visits n and its descendants in source order, and enters a node only if visit returns true.
func (n Node) Walk(visit func(Node) bool) {
	for i, after := n.index, n.record().after; i < after; {
		if visit(Node{n.tree, i}) {
			i++
		} else {
			i = n.tree.records[i].after
		}
	}
}

// Find gives the first of n and its descendants that matches.
func (n Node) Find(matches func(Node) bool) Node {
	for i, after := n.index, n.record().after; i < after; i++ {
		if matches(Node{n.tree, i}) {
			return Node{n.tree, i}
		}
	}
	return Node{}
}

// FindAll gives those of n and its descendants that match.
func (n Node) FindAll(matches func(Node) bool) (found []Node) {
	for i, after := n.index, n.record().after; i < after; i++ {
		if matches(Node{n.tree, i}) {
			found = append(found, Node{n.tree, i})
		}
	}
	return found
}

// Contains reports whether inner is n or lies below it.
func (n Node) Contains(inner Node) bool {
	return n.tree == inner.tree && n.index <= inner.index && inner.index < n.record().after
}

// Among gives those of some nodes, which are in source order, that lie within n.
func (n Node) Among(nodes []Node) []Node {
	from := func(index uint32) int {
		return sort.Search(len(nodes), func(i int) bool { return nodes[i].index >= index })
	}
	return nodes[from(n.index):from(n.record().after)]
}

// Enclosing gives the nearest node above n that matches.
func (n Node) Enclosing(matches func(Node) bool) Node {
	for n = n.Parent(); n.Exists() && !matches(n); {
		n = n.Parent()
	}
	return n
}
