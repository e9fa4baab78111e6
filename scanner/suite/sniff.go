package suite

import (
	"bytes"
	"errors"
	"io/fs"
	"strings"
)

// mayBeE2E is a quick test that spares nearly all of an application's files from being kept, decoded and cut into tokens.
func (s *Suite) mayBeE2E(file string) bool {
	return s.sniffed.Get(file, func() bool {
		saved, err := s.files.Read(file)
		if err != nil {
			return !errors.Is(err, fs.ErrNotExist)
		}
		if isWide := bytes.IndexByte(saved[:min(len(saved), 64)], 0) >= 0; isWide || namesFramework(saved) {
			return true
		}
		// The search goes by a word's rarest letter, which "test" lacks.
		bindsTest := occurs(saved, "x", func(before, after []byte) bool { return isImported(before, "e", after, "pect") }) ||
			(isSpecName(file) || s.placeOf(file).testFolder) &&
				occurs(saved, "test", func(before, after []byte) bool { return isImported(before, "", after, "") })
		return bindsTest && !occurs(saved, "vitest", isSpecifier)
	})
}

// namesFramework finds playwright, Cypress and cy in one pass, by the letter that they share.
func namesFramework(saved []byte) bool {
	return occurs(saved, "y", func(before, after []byte) bool {
		return bytes.HasPrefix(after, []byte("wright")) || bytes.HasPrefix(after, []byte("press")) ||
			endsInName(before, "c") && bytes.HasPrefix(bytes.TrimLeft(after, whitespace), []byte("."))
	})
}

const whitespace = " \t\r\n"

func occurs(text []byte, part string, accept func(before, after []byte) bool) bool {
	for from, sought := 0, []byte(part); ; {
		found := bytes.Index(text[from:], sought)
		if found < 0 {
			return false
		}
		from += found + len(part)
		if accept(text[:from-len(part)], text[from:]) {
			return true
		}
	}
}

// isImported reports whether a word, which runs from head to tail, stands as it would in an import and not in a call.
func isImported(before []byte, head string, after []byte, tail string) bool {
	rest, found := bytes.CutPrefix(after, []byte(tail))
	return found && endsInName(before, head) && len(rest) > 0 && strings.IndexByte(whitespace+",:}", rest[0]) >= 0
}

func isSpecifier(before, after []byte) bool {
	return len(after) > 0 && isQuote(after[0]) && bytes.HasSuffix(before, []byte("from "+string(after[:1])))
}

// endsInName reports whether text ends in head, and a name starts there.
func endsInName(text []byte, head string) bool {
	rest, found := bytes.CutSuffix(text, []byte(head))
	return found && (len(rest) == 0 || rest[len(rest)-1] >= 0x80 || !wordChars[rest[len(rest)-1]])
}

// isMinified reports whether text is a bundle: long lines, with hardly a space in them.
func isMinified(text string) bool {
	const leastSize, lineLength, wordLength = 2000, 300, 15
	return len(text) > leastSize && strings.Count(text, "\n") < len(text)/lineLength &&
		strings.Count(text, " ") < len(text)/wordLength && strings.Count(text, "(") > len(text)/lineLength
}
