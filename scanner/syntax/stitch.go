package syntax

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode"

	"e2e-review/scanner/source"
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
	offsets []origin // of each byte of a shape
	holes   []hole
}

// hole is a pair of brackets or tags that was left empty in a shape.
type hole struct {
	mark   int
	offset uint32 // of what closes it
	list   uint32 // the record that it lies in
}

// section is a part of an outline, with the marks in it.
type section struct{ start, end, firstMark, pastMark int }

// wrapper is the code around a piece that makes it a program, and the index of the record that then holds it.
type wrapper struct {
	before, after string
	holder        uint32
	hasCommas     bool
}

// wrappers has the kinds of list.
var wrappers = [...]*wrapper{
	Program:        {},
	Block:          {},
	ClassBody:      {"class a{", "}", 3, false},
	Object:         {"({", "})", 3, true},
	Array:          {"[", "]", 2, true},
	ObjectPattern:  {"let{", "}=a", 3, true},
	ObjectType:     {"type a={", "}", 3, false},
	NamedImports:   {"import{", "}from''", 3, true},
	ExportClause:   {"export{", "}", 2, true},
	Arguments:      {"a(", ")", 4, true},
	Parameters:     {"function a(", "){}", 3, true},
	JSXElement:     {"<>", "</>", 2, false},
	JSXOpening:     {"<a ", "/>", 2, false},
	JSXSelfClosing: {"<a ", "/>", 2, false},
}

func (k Kind) isList() bool { return int(k) < len(wrappers) && wrappers[k] != nil }

// holdsAll reports whether the piece has stayed inside the wrapper's brackets.
func (s *wrapper) holdsAll(records []record, length int) bool {
	return len(records) > int(s.holder) && (s.holder == 0 || int(records[s.holder].end) > length-len(s.after))
}

var stitchers = sync.Pool{New: func() any { return new(stitcher) }}

// stitch fails wherever the tree might differ from that of a whole parse, which includes all code with an error.
func (p *parser) stitch(code string) (draft, bool) {
	s, _ := stitchers.Get().(*stitcher)
	defer stitchers.Put(s)
	if !s.read(code, p.grammar) {
		return draft{}, false
	}
	start := len(code) - len(strings.TrimLeftFunc(code, unicode.IsSpace))
	s.parser, s.depth, s.offsets, s.holes = p, 0, s.offsets[:0], s.holes[:0]
	s.records = append(source.Emptied(s.records, len(s.plain)/2), record{start: uint32(start), end: uint32(len(code)), kind: Program})
	if !s.addList(section{0, len(s.plain), 0, len(s.marks)}, 0, 0) {
		return draft{}, false
	}
	s.records[0].after = uint32(len(s.records))
	return draft{Tree: &Tree{File: p.file, Comments: s.comments, records: slices.Clone(s.records)}, text: code, depth: s.depth}, true
}

// addList adds the items of a list as the children of a record.
func (s *stitcher) addList(list section, parent uint32, depth int) bool {
	around := wrappers[s.records[parent].kind]
	for i := list.firstMark; i < list.pastMark; i = s.marks[i].after {
		if cut := s.marks[i]; cut.closed == 0 && cut.atComma == around.hasCommas {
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

func (s *stitcher) addPiece(part section, around *wrapper, parent uint32, depth int) bool {
	for part.start < part.end && isSpace(s.plain[part.start]) {
		part.start++
	}
	for part.start < part.end && isSpace(s.plain[part.end-1]) {
		part.end--
	}
	if part.start == part.end {
		return true
	} else if s.plain[part.start] == ',' && around != wrappers[Array] { // the grammar allows that in some lists of one piece
		return false
	}
	offsets, holes := len(s.offsets), len(s.holes)
	defer func() { s.offsets, s.holes = s.offsets[:offsets], s.holes[:holes] }()
	for guesses := 0; ; guesses++ {
		if guesses == maxGuesses {
			part.pastMark = part.firstMark
		}
		s.offsets, s.holes = s.offsets[:offsets], s.holes[:holes]
		s.buildShape(part, around)
		p := piece{records: s.grammarOf(s.shape).treeOf(s.shape, s.parser), offsets: s.offsets[offsets:], holes: s.holes[holes:]}
		if !around.holdsAll(p.records, len(s.shape)) {
			return false
		}
		if s.confirmHoles(p) {
			p.start, p.end = uint32(len(around.before)), uint32(len(s.shape)-len(around.after))
			return s.addChildren(&p, around.holder, parent, depth)
		}
	}
}

func isSpace(char byte) bool { return char == ' ' || char == '\n' }

// piece is the tree of a shape, with the offsets and holes of one occurrence in the file.
type piece struct {
	records    []record
	offsets    []origin
	holes      []hole // those that are still to be filled
	start, end uint32 // without the wrapper
}

// buildShape sets the shape of a piece, and pushes its offsets and holes.
func (s *stitcher) buildShape(part section, around *wrapper) {
	from, end := part.start, part.end
	s.shape = append(s.shape[:0], around.before...)
	s.offsets = append(s.offsets, make([]origin, len(around.before))...)
	for i := part.firstMark; i < part.pastMark; i++ {
		if braces := s.marks[i]; braces.closed > braces.open && !braces.isPlain {
			s.shape, s.offsets = append(s.shape, s.plain[from:braces.open]...), append(s.offsets, s.origins[from:braces.open]...)
			s.holes = append(s.holes, hole{mark: i, offset: uint32(len(s.shape))})
			from, i = braces.closed, braces.after-1
		}
	}
	s.shape, s.offsets = append(append(s.shape, s.plain[from:end]...), around.after...), append(s.offsets, s.origins[from:end]...)
}

// confirmHoles reports whether each hole is a list. The others will be parsed with their contents next time.
func (s *stitcher) confirmHoles(p piece) bool {
	confirmed, last := true, 0 // the last record that starts before the hole
	for i := range p.holes {
		each := &p.holes[i]
		for last+1 < len(p.records) && p.records[last+1].start < each.offset {
			last++
		}
		for each.list = uint32(last); each.list > 0 && p.records[each.list].end <= each.offset; {
			each.list = p.records[each.list].parent
		}
		if each.list == 0 || !p.records[each.list].kind.isList() {
			confirmed, s.marks[each.mark].isPlain = false, true
		}
	}
	return confirmed
}

func (s *stitcher) addChildren(p *piece, of, parent uint32, depth int) bool {
	for i, past := of+1, p.records[of].after; depth < MaxDepth; i = p.records[i].after {
		if len(p.holes) > 0 && p.holes[0].list == of && (i == past || p.holes[0].offset <= p.records[i].start) {
			at := p.holes[0].mark
			braces := s.marks[at]
			if p.holes = p.holes[1:]; !s.addList(section{braces.open, braces.closed, at + 1, braces.after}, parent, depth) {
				return false
			}
		}
		if i == past {
			return true
		}
		child, index := p.records[i], uint32(len(s.records))
		if child.start < p.start || child.end > p.end {
			continue
		}
		child.start, child.end, child.parent = p.offsets[child.start].start, p.offsets[child.end-1].end, parent
		s.records, s.depth = append(s.records, child), max(s.depth, depth+1)
		if (child.after > i+1 || child.kind.isList()) && !s.addChildren(p, i, index, depth+1) {
			return false
		}
		s.records[index].after = uint32(len(s.records))
	}
	return false
}

// grammarOf lets all files share the shapes without a <, which the two grammars read alike.
func (p *parser) grammarOf(shape []byte) *grammar {
	if bytes.IndexByte(shape, '<') < 0 {
		return typeScriptGrammar()
	}
	return p.grammar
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
func (g *grammar) treeOf(shape []byte, p *parser) []record {
	t := &g.shapes
	t.mutex.RLock()
	records := t.known[string(shape)]
	t.mutex.RUnlock()
	if records != nil {
		return records
	}
	parsed, ok := p.parseWhole(string(shape), g)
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

// contradictsTokens reports whether the grammar found in a shape what the lexer did not: a comment or a regular expression.
func (d draft) contradictsTokens() bool {
	return len(d.Comments) > 0 || slices.ContainsFunc(d.records, func(r record) bool {
		return r.kind == Regex && !strings.HasPrefix(d.text[r.start:], anyRegex)
	})
}
