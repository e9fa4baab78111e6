package weakening

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/config"
	"e2e-review/scanner/git"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// application is what a change does outside its tests.
type application struct {
	touched bool
	// texts gives the changed files of the application and the tests' data, joined, before and after.
	texts func() (before, after string)
	// changes gives what is edited in each file of the application, apart from comments and layout.
	changes func() []appChange
}

// appChange is the edit of one file of the application, in lower case.
type appChange struct {
	file    string // its path, and its text on both sides
	lines   string // the code that is removed or added
	removed string
	words   model.Words // of its path and those lines
}

func applicationOf(c *attribute.Comparison) application {
	var app application
	var files, own []git.FileChange
	for _, file := range c.Files() {
		if !slices.Contains(c.Changed(), file) && !isProse(file.Path()) {
			files = append(files, file)
			if !c.Head.Suite.IsAmongTests(file.Path()) && !isUnitTest(file.Path()) {
				own = append(own, file)
			}
		}
	}
	app.touched = len(own) > 0
	app.changes = sync.OnceValue(func() (changes []appChange) {
		for _, file := range own {
			if change, changesCode := changeOf(c, file); changesCode {
				changes = append(changes, change)
			}
		}
		return changes
	})
	app.texts = sync.OnceValues(func() (string, string) {
		var before, after []string
		for _, file := range files {
			before, after = append(before, textOf(c.Base.Files, file.Old)), append(after, textOf(c.Head.Files, file.New))
		}
		return strings.ToLower(strings.Join(before, "\n")), strings.ToLower(strings.Join(after, "\n"))
	})
	return app
}

func changeOf(c *attribute.Comparison, file git.FileChange) (change appChange, changesCode bool) {
	before, after := textOf(c.Base.Files, file.Old), textOf(c.Head.Files, file.New)
	oldLines, newLines := source.SplitLines(before), source.SplitLines(after)
	var removed, added []string
	for _, hunk := range c.Hunks(file) {
		removed, added = append(removed, codeIn(oldLines, hunk.Old)...), append(added, codeIn(newLines, hunk.New)...)
	}
	lines := strings.Join(slices.Concat(removed, added), " ")
	change = appChange{strings.ToLower(file.Path() + before + after), strings.ToLower(lines), strings.ToLower(strings.Join(removed, " ")), model.Words(wordsOf(file.Path(), lines))}
	return change, strings.Join(removed, "") != strings.Join(added, "")
}

var comment = source.Regexp(`(^|\s)(//|/\*|<!--|# ).*|^\s*\*(\s|/|$).*`)

// codeIn gives the words of some lines, without comments in any common language.
func codeIn(text []string, lines git.Lines) (words []string) {
	for _, line := range text[min(lines.Start-1, len(text)):min(lines.End-1, len(text))] {
		words = append(words, strings.Fields(comment().ReplaceAllString(line, ""))...)
	}
	return words
}

// appMayExplain reports whether the diff edits code of the application that has to do with a check: lines that hold
// its old or new value, a file that names its element, or code that shares a word with it or with its test's title.
func (r *reviewer) appMayExplain(t *trace, old *tracedStep) bool {
	before, after := old.requirement(), cmp.Or(old.twin, old).requirement()
	values := slices.Concat(before.expectedTexts(), after.expectedTexts())
	names := slices.Concat(textsOf(before.target.terms), textsOf(after.target.terms))
	words := slices.Concat(t.Before.Promise().Topics, model.ReadTitle(strings.Join(slices.Concat(values, names), " ")).Topics)
	return slices.ContainsFunc(r.app.changes(), func(change appChange) bool {
		return holdsAny(change.lines, values) || holdsAny(change.file, names) || change.words.HasAny(words)
	})
}

// rewritesElement reports whether the change edits lines that hold some texts, in a file that names a check's element.
func (a application) rewritesElement(d *requirement, texts []string) bool {
	return slices.ContainsFunc(a.changes(), func(change appChange) bool {
		return holdsAny(change.removed, texts) && holdsAny(change.file, textsOf(d.target.terms))
	})
}

// editsLinesWith reports whether the change edits lines of the application that hold one of some words or names.
func (a application) editsLinesWith(texts []string) bool {
	const shortest = 6 // a shorter one is found by chance
	texts = slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return len(text) < shortest })
	return slices.ContainsFunc(a.changes(), func(change appChange) bool { return holdsAny(change.removed, texts) })
}

// holdsAny reports whether some code has a text, or else the number that the text spells.
func holdsAny(code string, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		if text = strings.ToLower(strings.Trim(text, model.Hole+" ^$")); strings.ContainsFunc(text, unicode.IsLetter) {
			return strings.Contains(code, text)
		}
		return attribute.BagOf(numbersIn(text)).Shared(attribute.BagOf(numbersIn(code))) > 0
	})
}

// isProse reports whether a file is documentation or a tool's setting, which changes nothing that a test sees.
func isProse(file string) bool {
	name := path.Base(file)
	return path.Ext(name) == ".md" || strings.HasPrefix(name, strings.TrimSuffix(config.FileName, ".json")) ||
		strings.HasPrefix(file, ".") && !strings.HasPrefix(name, ".env")
}

func isUnitTest(file string) bool {
	return strings.Contains(path.Base(file), ".test.") || strings.Contains(path.Base(file), ".spec.")
}

// textOf gives "" for a file that is missing or cannot be read.
func textOf(files *source.Files, file string) string {
	opened, err := files.Open(file)
	if err != nil {
		return ""
	}
	return opened.Text
}

// drops reports whether the change takes any of some texts out of the application or the tests' data.
func (a application) drops(texts []string) bool {
	return a.counts(texts, func(before, after int) bool { return before > after })
}

// edits reports whether the change touches a file of the application that has any of some texts.
func (a application) edits(texts []string) bool {
	return a.touched && (len(texts) == 0 || a.counts(texts, func(before, _ int) bool { return before > 0 }))
}

func (a application) counts(texts []string, are func(before, after int) bool) bool {
	const shortest = 3
	for _, text := range texts {
		for part := range strings.SplitSeq(strings.ToLower(text), model.Hole) {
			if part = strings.Trim(part, " ^$'"); len(part) >= shortest && strings.Trim(part, "0123456789") != "" {
				if before, after := a.texts(); are(strings.Count(before, part), strings.Count(after, part)) {
					return true
				}
			}
		}
	}
	return false
}
