package suite

import (
	"bytes"
	"slices"
	"strings"

	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// isWorthLexing takes the files of a runner's own folders on trust, and looks for a sign of a framework in others.
func (s *Suite) isWorthLexing(file string) bool {
	return s.inTestPlace(file, false) && !s.isAmongUnitTests(file) || s.isSelected(file) || s.mayBeE2E(file)
}

// isAmongUnitTests guesses that the test folders which no runner config names hold unit tests, where there are configs.
func (s *Suite) isAmongUnitTests(file string) bool {
	isClaimed := func(c *config) bool { return c.file == file || c.folderOf(file) != "" }
	return len(s.namedConfigs()) > 0 && !slices.ContainsFunc(s.configsAround(file), isClaimed) && !hasWord(file, e2eWords)
}

// mayBeE2E is a quick test that spares nearly all of an application's files from being kept, decoded and cut into tokens.
func (s *Suite) mayBeE2E(file string) bool {
	if hasJSX(file) && !s.mayBeRun(file) { // a component
		return false
	}
	return s.sniffed.Get(file, func() bool {
		found := false
		err := s.files.Peek(file, func(saved []byte) {
			isUTF16 := bytes.IndexByte(saved[:min(len(saved), 64)], 0) >= 0
			found = isUTF16 || namesFramework(saved) || s.importsTestWords(file, saved)
		})
		return found || err != nil && !source.IsAbsent(err)
	})
}

// importsTestWords reports whether a file may take expect, test or a BDD keyword from a file of the project.
func (s *Suite) importsTestWords(file string, saved []byte) bool {
	// The search goes by a word's rarest letter, which "test" lacks.
	imports := func(word string) bool {
		return occurs(saved, word, func(before, after []byte) bool { return isImported(before, "", after, "") })
	}
	importsExpect := occurs(saved, "x", func(before, after []byte) bool { return isImported(before, "e", after, "pect") })
	importsTest := (isSpecName(file) || s.placeOf(file).testFolder) && imports("test")
	found := importsExpect || importsTest || strings.Contains(file, "step") && slices.ContainsFunc(stepKeywords, imports)
	return found && !occurs(saved, "vitest", endsSpecifier) && !occurs(saved, ":test", endsSpecifier)
}

// namesFramework finds playwright, Cypress and cy in one pass, by the letter that they share.
func namesFramework(saved []byte) bool {
	return occurs(saved, "y", func(before, after []byte) bool {
		return bytes.HasPrefix(after, []byte("wright")) || bytes.HasPrefix(after, []byte("press")) ||
			endsInName(before, "c") && bytes.HasPrefix(bytes.TrimLeft(after, whitespace), []byte("."))
	})
}

var stepKeywords = []string{"Given", "When", "Then"}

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

// endsSpecifier reports whether a word is the last part of what a statement imports from.
func endsSpecifier(before, after []byte) bool {
	if len(after) == 0 || !isQuote(after[0]) {
		return false
	}
	line := before[max(len(before)-40, 0):]
	return bytes.HasSuffix(line[:max(bytes.LastIndexByte(line, after[0]), 0)], []byte("} from "))
}

// endsInName reports whether text ends in head, and a name starts there.
func endsInName(text []byte, head string) bool {
	rest, found := bytes.CutSuffix(text, []byte(head))
	return found && (len(rest) == 0 || rest[len(rest)-1] >= 0x80 || !syntax.IsWordByte(rest[len(rest)-1]))
}
