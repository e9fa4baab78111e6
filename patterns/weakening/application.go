package weakening

import (
	"path"
	"slices"
	"strings"
	"sync"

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
}

func applicationOf(c *attribute.Comparison) application {
	var app application
	var files []git.FileChange
	for _, file := range c.Files() {
		if !slices.Contains(c.Changed(), file) && !isProse(file.Path()) {
			files = append(files, file)
			app.touched = app.touched || !c.Head.Suite.IsAmongTests(file.Path()) && !isUnitTest(file.Path())
		}
	}
	app.texts = sync.OnceValues(func() (string, string) {
		var before, after []string
		for _, file := range files {
			before, after = append(before, textOf(c.Base.Files, file.Old)), append(after, textOf(c.Head.Files, file.New))
		}
		return strings.ToLower(strings.Join(before, "\n")), strings.ToLower(strings.Join(after, "\n"))
	})
	return app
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
	if file == "" {
		return ""
	}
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
