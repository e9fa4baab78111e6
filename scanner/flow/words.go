package flow

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"e2e-review/scanner/syntax"
)

// Mentions reports whether a file's text holds any of some texts.
func (p *Project) Mentions(path string, texts ...string) bool {
	file, err := p.Files.Open(path)
	return err == nil && slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(file.Text, text) })
}

// HoldsWord reports whether a name stands anywhere in a file, in a comment or a string too.
func (p *Project) HoldsWord(path, name string) bool {
	words, found := p.Words(path), true
	for hash := range Hashes(name) {
		_, isThere := slices.BinarySearch(words, hash)
		found = found && isThere
	}
	return found
}

// Words gives the Hashes of a file's text, sorted and each once. A later scan need not read the file for them.
func (p *Project) Words(path string) []uint64 {
	return p.words.Get(path, func() []uint64 {
		file, err := p.Files.Open(path)
		if err != nil {
			return nil
		}
		var recent [1024]uint64 // it spares the sort most repeats
		words := make([]uint64, 0, len(recent))
		for hash := range Hashes(file.Text) {
			if slot := &recent[hash%uint64(len(recent))]; *slot != hash {
				*slot, words = hash, append(words, hash)
			}
		}
		slices.Sort(words)
		return slices.Clone(slices.Compact(words))
	})
}

// Hashes yields the FNV-1a hash of each name in a text.
func Hashes(text string) func(yield func(uint64) bool) {
	const empty, prime = 14695981039346656037, 1099511628211
	return func(yield func(uint64) bool) {
		hash := uint64(empty)
		for _, r := range text {
			if r < utf8.RuneSelf && syntax.IsWordByte(byte(r)) || isRarelyInName(r) {
				hash = (hash ^ uint64(r)) * prime
			} else if hash != empty {
				if !yield(hash) {
					return
				}
				hash = empty
			}
		}
		if hash != empty {
			yield(hash)
		}
	}
}

func isRarelyInName(r rune) bool { return r == '#' || r >= utf8.RuneSelf && isLetterOrDigit(r) }

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
