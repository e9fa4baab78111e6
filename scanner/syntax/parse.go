// Package syntax turns JavaScript and TypeScript into a compact, immutable tree. It holds the project's only cgo.
package syntax

/*
#include <stdlib.h>
#include "flatten.h"
*/
import "C"

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"e2e-review/scanner/source"
)

var (
	useLibcAllocator  = sync.OnceFunc(func() { C.use_libc_allocator() })
	typeScriptGrammar = sync.OnceValue(func() C.Grammar { return describe(typescript.LanguageTypescript()) })
	tsxGrammar        = sync.OnceValue(func() C.Grammar { return describe(typescript.LanguageTSX()) })
)

// Parse reads a file. A syntax error costs only its own region, which Tree.Errors names.
func Parse(file *source.File) (*Tree, error) {
	return parseText(file, file.Text), nil
}

// parseText parses text, which has the length and layout of the file's own.
func parseText(file *source.File, text string) *Tree {
	useLibcAllocator()
	grammar := tsxGrammar // it reads JavaScript too
	if strings.HasSuffix(path.Ext(file.Path), "ts") {
		grammar = typeScriptGrammar
	}
	flat := C.flatten(grammar(), (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.uint32_t(len(text)))
	defer C.free(unsafe.Pointer(flat.records))
	records := unsafe.Slice((*record)(unsafe.Pointer(flat.records)), flat.nodes+flat.comments)
	tree := &Tree{File: file, records: slices.Clone(records[:flat.nodes])}
	for _, comment := range slices.Backward(records[flat.nodes:]) {
		tree.Comments = append(tree.Comments, comment.span())
	}
	return tree
}

// describe tells the C side what each symbol and field of a grammar becomes. Its tables live as long as the process.
func describe(raw unsafe.Pointer) C.Grammar {
	language := sitter.NewLanguage(raw)
	kinds := map[string]Kind{}
	for kind, names := range kindNames {
		for name := range strings.FieldsSeq(names) {
			kinds[name] = Kind(kind)
		}
	}
	symbols := allocate[C.Symbol](language.NodeKindCount())
	for id := range symbols {
		name := language.NodeKindForId(uint16(id))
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
	return C.Grammar{
		language: raw, symbols: &symbols[0], symbol_count: C.uint32_t(len(symbols)), fields: &fields[0],
		error_kind: C.uint8_t(Error), comment_kind: C.uint8_t(Comment),
	}
}

func allocate[T any](count uint32) []T {
	var element T
	return unsafe.Slice((*T)(C.calloc(C.size_t(count), C.size_t(unsafe.Sizeof(element)))), count)
}
