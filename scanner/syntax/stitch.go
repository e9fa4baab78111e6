package syntax

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// stitcher builds a file's tree from the trees of the pieces of its outline, so that tree-sitter reads each shape of
// statement once for all files. A piece is an item of a list, such as a block, with its own lists left empty.
type stitcher struct {
	*parser
	outline
	records []record
	depth   int

	shape []byte // the text of the latest piece
	// These are stacks, with a part for each piece that is being added.
	offsets []uint32 // where in the file each byte of a shape starts
	holes   []hole
}

// hole is a pair of brackets that was left empty in a shape.
type hole struct {
	mark   int
	offset uint32
}

// section is a part of an outline, with the marks in it.
type section struct{ start, end, firstMark, pastMark int }

// wrapper is the code around a piece that makes it a program, and the index of the record that then holds it.
type wrapper struct {
	before, after string
	holder        uint32
}

func wrapperOf(list Kind) (around wrapper, isList bool) {
	switch list {
	case ClassBody:
		return wrapper{before: "class a{", after: "}", holder: 3}, true
	case Object:
		return wrapper{before: "({", after: "})", holder: 3}, true
	case Array:
		return wrapper{before: "[", after: "]", holder: 2}, true
	}
	return wrapper{}, list == Block
}

// holdsAll reports whether the piece has stayed inside the wrapper's brackets.
func (s wrapper) holdsAll(records []record, length int) bool {
	return len(records) > int(s.holder) && (s.holder == 0 || int(records[s.holder].end) == length-len(s.after)+1)
}

var stitchers = sync.Pool{New: func() any { return new(stitcher) }}

// stitch fails wherever the tree might differ from that of a whole parse, which includes all code with an error.
func (p *parser) stitch(code string) (draft, bool) {
	s, _ := stitchers.Get().(*stitcher)
	defer stitchers.Put(s)
	if !s.read(code, p.grammar.keywords) {
		return draft{}, false
	}
	start := len(code) - len(strings.TrimLeftFunc(code, unicode.IsSpace))
	s.parser, s.depth, s.offsets, s.holes = p, 0, s.offsets[:0], s.holes[:0]
	s.records = append(s.records[:0], record{start: uint32(start), end: uint32(len(code)), kind: Program})
	if !s.addList(section{0, len(s.text), 0, len(s.marks)}, 0, 0) {
		return draft{}, false
	}
	s.records[0].after = uint32(len(s.records))
	return draft{Tree: &Tree{File: p.file, Comments: s.comments, records: slices.Clone(s.records)}, text: code, depth: s.depth}, true
}

// addList adds the items of a list as the children of a record.
func (s *stitcher) addList(list section, parent uint32, depth int) bool {
	kind := s.records[parent].kind
	around, _ := wrapperOf(kind)
	for i := list.firstMark; i < list.pastMark; i = s.marks[i].after {
		if cut := s.marks[i]; cut.closed == 0 && cut.atComma == (kind == Object || kind == Array) {
			if !s.addPiece(section{list.start, cut.open, list.firstMark, i}, around, parent, depth) {
				return false
			}
			list.start, list.firstMark = cut.open, i+1
		}
	}
	return s.addPiece(list, around, parent, depth)
}

// maxGuesses is how often a piece is tried with other holes, before it is parsed without any.
const maxGuesses = 3

func (s *stitcher) addPiece(part section, around wrapper, parent uint32, depth int) bool {
	offsets, holes := len(s.offsets), len(s.holes)
	defer func() { s.offsets, s.holes = s.offsets[:offsets], s.holes[:holes] }()
	for guesses := 0; ; guesses++ {
		if guesses == maxGuesses {
			part.pastMark = part.firstMark
		}
		s.offsets, s.holes = s.offsets[:offsets], s.holes[:holes]
		s.buildShape(part, around)
		p := piece{records: s.grammar.shapes.treeOf(s.shape, s.parser), offsets: s.offsets[offsets:], holes: s.holes[holes:]}
		if !around.holdsAll(p.records, len(s.shape)) {
			return false
		}
		if s.confirmHoles(p) {
			return s.addChildren(&p, around.holder, parent, depth)
		}
	}
}

// piece is the tree of a shape, with the offsets and holes of one occurrence in the file.
type piece struct {
	records []record
	offsets []uint32
	holes   []hole // those that are still to be filled
}

// buildShape sets the shape of a piece, and pushes its offsets and holes.
func (s *stitcher) buildShape(part section, around wrapper) {
	text := s.text[part.start:part.end]
	from := part.end - len(bytes.TrimLeft(text, " \n"))
	end := max(from, part.start+len(bytes.TrimRight(text, " \n")))
	s.shape = append(s.shape[:0], around.before...)
	s.offsets = append(s.offsets, make([]uint32, len(around.before))...)
	for i := part.firstMark; i < part.pastMark; i++ {
		if braces := s.marks[i]; braces.closed > braces.open && !braces.isPlain {
			s.shape, s.offsets = append(s.shape, s.text[from:braces.open]...), append(s.offsets, s.origins[from:braces.open]...)
			s.holes = append(s.holes, hole{i, uint32(len(s.shape) - 1)})
			from, i = braces.closed, braces.after-1
		}
	}
	s.shape, s.offsets = append(append(s.shape, s.text[from:end]...), around.after...), append(s.offsets, s.origins[from:end+1]...)
}

// confirmHoles reports whether each hole is a list. The others will be parsed with their contents next time.
func (s *stitcher) confirmHoles(p piece) bool {
	confirmed, records := true, p.records
	for _, each := range p.holes {
		for len(records) > 0 && records[0].start <= each.offset && !each.isList(records[0]) {
			records = records[1:]
		}
		if len(records) == 0 || !each.isList(records[0]) {
			confirmed, s.marks[each.mark].isPlain = false, true
		}
	}
	return confirmed
}

func (h hole) isList(r record) bool {
	_, isList := wrapperOf(r.kind)
	return isList && r.start == h.offset
}

func (s *stitcher) addChildren(p *piece, of, parent uint32, depth int) bool {
	for i := of + 1; i < p.records[of].after; i = p.records[i].after {
		if s.depth = max(s.depth, depth+1); depth >= MaxDepth {
			return false
		}
		child, index := p.records[i], uint32(len(s.records))
		isHole := len(p.holes) > 0 && p.holes[0].isList(child)
		child.start, child.end, child.parent = p.offsets[child.start], p.offsets[child.end], parent
		if s.records = append(s.records, child); isHole {
			at := p.holes[0].mark
			braces := s.marks[at]
			if p.holes = p.holes[1:]; !s.addList(section{braces.open, braces.closed, at + 1, braces.after}, index, depth+1) {
				return false
			}
		} else if child.after > i+1 && !s.addChildren(p, i, index, depth+1) {
			return false
		}
		s.records[index].after = uint32(len(s.records))
	}
	return true
}

// shapeCache holds the records of the shapes that one grammar has parsed.
type shapeCache struct {
	mutex sync.RWMutex
	known map[string][]record
	size  int
}

// A longer shape seldom recurs. Past maxCachedBytes of shapes all are dropped, which bounds a server's memory.
const maxShape, maxCachedBytes = 400, 1 << 20

// treeOf gives nil for a shape that has an error, or whose tokens were misread.
func (t *shapeCache) treeOf(shape []byte, p *parser) []record {
	t.mutex.RLock()
	records := t.known[string(shape)]
	t.mutex.RUnlock()
	if records != nil {
		return records
	}
	parsed, ok := p.parseWhole(string(shape))
	if !ok || len(parsed.errors) > 0 || parsed.contradictsTokens() {
		return nil
	}
	if len(shape) <= maxShape {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		if t.size += len(shape); t.known == nil || t.size > maxCachedBytes {
			t.known, t.size = map[string][]record{}, len(shape)
		}
		t.known[parsed.text] = parsed.records
	}
	return parsed.records
}

// contradictsTokens reports whether the grammar found in a shape what the lexer did not: a comment, JSX or a regular
// expression.
func (d draft) contradictsTokens() bool {
	return len(d.Comments) > 0 || slices.ContainsFunc(d.records, func(r record) bool {
		return r.kind == JSXElement || r.kind == JSXSelfClosing || r.kind == Regex && !strings.HasPrefix(d.text[r.start:], anyRegex)
	})
}
