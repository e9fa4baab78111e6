package suite

import (
	"strings"

	"e2e-review/scanner/syntax"
)

// mentionsTests is a test on raw text that spares nearly all of an application's files from being cut into tokens.
func mentionsTests(text string) bool {
	// The frameworks' names share a letter that is rare in code, so one quick search finds them all.
	return occurs(text, "y", func(before, after string) bool {
		if rest, found := strings.CutSuffix(before, "c"); found && endsOutsideName(rest) {
			return strings.HasPrefix(after, "press") || strings.HasPrefix(strings.TrimLeft(after, " \t\r\n"), ".")
		}
		return strings.HasPrefix(after, "wright") || strings.HasPrefix(after, "press") && strings.HasSuffix(before, "C")
	}) || occurs(text, "test", isCalled) || occurs(text, "x", func(before, after string) bool {
		return strings.HasPrefix(after, "pect(") && strings.HasSuffix(before, "e")
	})
}

func occurs(text, part string, accept func(before, after string) bool) bool {
	for from := 0; ; {
		found := strings.Index(text[from:], part)
		if found < 0 {
			return false
		}
		from += found + len(part)
		if accept(text[:from-len(part)], text[from:]) {
			return true
		}
	}
}

func isCalled(before, after string) bool {
	return endsOutsideName(before) && (strings.HasPrefix(after, "(") || strings.HasPrefix(after, "."))
}

func endsOutsideName(text string) bool {
	return text == "" || !wordChars[text[len(text)-1]] && text[len(text)-1] != '.'
}

// isMinified reports whether text is a bundle: long lines, with hardly a space in them.
func isMinified(text string) bool {
	const leastSize, lineLength, wordLength = 2000, 300, 15
	return len(text) > leastSize && strings.Count(text, "\n") < len(text)/lineLength &&
		strings.Count(text, " ") < len(text)/wordLength && strings.Count(text, "(") > len(text)/lineLength
}

// usesGlobalCy reports whether some cy.command lies outside the scope of every variable of that name.
func usesGlobalCy(tree *syntax.Tree) bool {
	shadowing := map[syntax.Node]bool{}
	var uses []syntax.Node
	tree.Root().Walk(func(n syntax.Node) bool {
		if (n.Is(syntax.Identifier) || n.Is(syntax.Shorthand)) && n.Text() == "cy" {
			if n.Role() == syntax.FieldObject {
				uses = append(uses, n)
			} else if declaresName(n) {
				shadowing[n.Enclosing(isScope)] = true
			}
		}
		return !n.Is(syntax.Ambient)
	})
	for _, use := range uses {
		if !use.Enclosing(func(scope syntax.Node) bool { return shadowing[scope] }).Exists() {
			return true
		}
	}
	return false
}

func declaresName(name syntax.Node) bool {
	switch name.Parent().Kind() {
	case syntax.ObjectPattern, syntax.ArrayPattern, syntax.PairPattern, syntax.RestPattern,
		syntax.ImportClause, syntax.ImportSpecifier, syntax.NamespaceImport:
		return true
	case syntax.Declarator, syntax.Parameter, syntax.DefaultPattern, syntax.ForEach, syntax.Arrow, syntax.Catch:
		return name == name.Parent().First()
	}
	return false
}

func isScope(n syntax.Node) bool { return n.IsFunction() || n.Is(syntax.Block) || n.Is(syntax.Program) }
