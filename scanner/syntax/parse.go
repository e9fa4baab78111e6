// Package syntax turns JavaScript and TypeScript into a compact, immutable tree. It holds the project's only cgo.
package syntax

/*
#cgo windows LDFLAGS: -static -lpthread
#include <stdlib.h>
#include "flatten.h"
*/
import "C"

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"e2e-review/scanner/source"
)

var (
	typeScriptGrammar = sync.OnceValue(func() *grammar { return describe(typescript.LanguageTypescript()) })
	tsxGrammar        = sync.OnceValue(func() *grammar { return describe(typescript.LanguageTSX()) })
)

func init() { C.use_default_allocator() }

// MaxDepth is how deep a file's tree may be. A chain of calls takes two levels for each.
const MaxDepth = 10_000

// All the parsing of one file may take this much CPU time, which is over ten times what real code needs.
const (
	baseBudget    = 2 * time.Second
	budgetPerByte = 3 * time.Microsecond
)

// Parse reads a file. A syntax error costs only its own region, which Tree.Errors names.
// A file that is nested too deeply, or that ties the parser up, gives a *source.LimitError.
func Parse(file *source.File) (*Tree, error) {
	return parseWithin(file, baseBudget+time.Duration(len(file.Text))*budgetPerByte)
}

func parseWithin(file *source.File, budget time.Duration) (*Tree, error) {
	p := newParser(file, budget)
	first, ok := p.parse(joinCommentRuns(file.Text))
	if !ok {
		return nil, &source.LimitError{Path: file.Path, Limit: fmt.Sprintf("parsing time limit of %v", budget.Round(time.Second))}
	}
	best := first
	if first.depth <= MaxDepth {
		best = p.mend(first)
	}
	if best.depth > MaxDepth {
		return nil, &source.LimitError{Path: file.Path, Limit: fmt.Sprintf("nesting limit of %d levels", MaxDepth)}
	}
	return best.finish(), nil
}

// parser parses versions of one file's text.
type parser struct {
	file    *source.File
	grammar *grammar
	budget  time.Duration // what is left
}

type grammar struct {
	tables   C.Grammar
	keywords map[string]bool // every keyword, among the other names of its symbols
	shapes   shapeCache
}

func newParser(file *source.File, budget time.Duration) *parser {
	if strings.HasSuffix(path.Ext(file.Path), "ts") {
		return &parser{file, typeScriptGrammar(), budget}
	}
	return &parser{file, tsxGrammar(), budget} // it reads JavaScript too
}

// draft is the tree of a file's text, or of a copy that was edited to make it parse.
type draft struct {
	*Tree
	text    string
	depth   int
	errors  []Node
	blanked []source.Span // broken regions that were replaced with spaces in text
}

// parse fails once the budget is spent. Node.Text is right only if text has the same offsets as the file.
func (p *parser) parse(text string) (draft, bool) {
	if stitched, ok := p.stitch(text); ok {
		return stitched, true
	}
	return p.parseWhole(text, p.grammar)
}

func (p *parser) parseWhole(text string, g *grammar) (draft, bool) {
	if p.budget <= 0 {
		return draft{}, false
	}
	flat := C.flatten(g.tables, (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.uint32_t(len(text)), C.int64_t(p.budget))
	p.budget -= time.Duration(flat.spent)
	if flat.records == nil {
		return draft{}, false
	}
	defer C.free(unsafe.Pointer(flat.records))
	records := unsafe.Slice((*record)(unsafe.Pointer(flat.records)), flat.nodes+flat.comments)
	tree := &Tree{File: p.file, records: slices.Clone(records[:flat.nodes])}
	for _, comment := range slices.Backward(records[flat.nodes:]) {
		tree.Comments = append(tree.Comments, comment.span())
	}
	d := draft{Tree: tree, text: text, depth: int(flat.depth), errors: tree.outermost(Error)}
	if len(d.errors) == 0 && len(d.Comments) > 0 {
		d.trimTrailingComments()
	}
	return d, true
}

// trimTrailingComments ends each node at its last token. The grammar counts the comment after a statement that has
// no semicolon as part of it.
func (d draft) trimTrailingComments() {
	codeEnds := make(map[uint32]uint32, len(d.Comments)) // by the end of a comment
	for _, comment := range d.Comments {
		before := uint32(len(strings.TrimRightFunc(d.text[:comment.Start], unicode.IsSpace)))
		codeEnds[uint32(comment.End)] = cmp.Or(codeEnds[before], before)
	}
	for i := 1; i < len(d.records); i++ {
		if end := codeEnds[d.records[i].end]; end > d.records[i].start {
			d.records[i].end = end
		}
	}
}

func isTypeScript(file string) bool { return strings.Contains(path.Ext(file), "ts") }

// describe tells the C side what each symbol and field of a grammar becomes. Its tables live as long as the process.
func describe(raw unsafe.Pointer) *grammar {
	language := sitter.NewLanguage(raw)
	kinds := map[string]Kind{}
	for kind, names := range kindNames {
		for name := range strings.FieldsSeq(names) {
			kinds[name] = Kind(kind)
		}
	}
	symbols := allocate[C.Symbol](language.NodeKindCount())
	keywords := map[string]bool{}
	for id := range symbols {
		name := language.NodeKindForId(uint16(id))
		for word := range strings.FieldsSeq(name) {
			keywords[word] = true
		}
		if language.NodeKindIsNamed(uint16(id)) {
			kind := max(kinds[name], Other)
			symbols[id] = C.Symbol{kind: C.uint8_t(kind), leaf: kind == String || kind == Regex}
		} else {
			symbols[id] = C.Symbol{op: C.uint8_t(max(slices.Index(operators, name), 0)), flag: C.uint16_t(flagTokens[name])}
		}
	}
	fields := allocate[C.uint8_t](language.FieldCount() + 1)
	for field, name := range fieldNames[1:] {
		fields[language.FieldIdForName(name)] = C.uint8_t(field + 1)
	}
	return &grammar{keywords: keywords, tables: C.Grammar{
		language: raw, symbols: &symbols[0], symbol_count: C.uint32_t(len(symbols)), fields: &fields[0],
		error_kind: C.uint8_t(Error), comment_kind: C.uint8_t(Comment),
	}}
}

func allocate[T any](count uint32) []T {
	var element T
	return unsafe.Slice((*T)(C.calloc(C.size_t(count), C.size_t(unsafe.Sizeof(element)))), count)
}
