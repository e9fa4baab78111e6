package app

import (
	"path"
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/suite"
	"e2e-review/scanner/syntax"
)

// Runner is what a Playwright or Cypress config says. It is read, and never run.
type Runner struct {
	BaseURLs  []string // every address that the source gives it, with a Hole for a part that it does not
	BaseURLAt Place
	WebServer bool
	SignsIn   bool // it may: by a saved session, credentials, a setup project or a global setup, or the config cannot be read
	CleansUp  bool // it has a global teardown or a teardown project
}

// RunnerOf reads the config that governs a test file.
func (a *App) RunnerOf(testFile string) Runner {
	file := a.project.Suite.Config(testFile)
	return a.ask([]any{"runner", file}, func(a *App) answer { return answer{Runner: a.readRunner(file)} }).Runner
}

func (a *App) readRunner(file string) (runner Runner) {
	if file == "" {
		return runner
	}
	a.consult(file)
	if path.Ext(file) == ".json" {
		url := setting(a.open(file).root().First().First(), "baseUrl")
		return Runner{BaseURLs: []string{url.StringValue()}, BaseURLAt: placeOf(url)}
	}
	reader := a.project.NewReader()
	unit, err := reader.Analyze(file)
	for question := range reader.Answers() {
		a.noteRead(question.File)
	}
	var written []*model.Value
	if err == nil { // a plugin may wrap the settings
		written = slices.DeleteFunc(unit.Config.Sources(), func(v *model.Value) bool { return !v.Is(model.Object) })
	}
	if len(written) == 0 {
		return Runner{SignsIn: a.project.Suite.Framework(file) == suite.Playwright}
	}
	runner.read(written[0], 0)
	runner.SignsIn = runner.SignsIn || a.setsUpSession(written[0].Field("globalSetup"))
	return runner
}

func (r *Runner) read(settings *model.Value, depth int) {
	const deepest = 5 // a choice of projects, a list, a project, its use
	if settings == nil || depth > deepest {
		return
	}
	if settings.Op == model.Either {
		for _, each := range settings.Operands {
			r.read(each, depth+1)
		}
	}
	if settings.Members == nil {
		return
	}
	for _, each := range settings.Members.Items {
		r.read(each, depth+1)
	}
	for _, field := range settings.Members.Fields {
		given := field.Value
		switch isSet := !given.IsNullish() && !isEmptyList(given); field.Name {
		case "use", "projects", "e2e":
			r.read(given, depth+1)
		case "baseURL", "baseUrl":
			for _, url := range given.Sources() {
				if !strings.Contains(url.Literal(), "://") {
					continue
				}
				r.BaseURLs, r.BaseURLAt = append(r.BaseURLs, url.Literal()), placeOf(field.Node)
			}
		case "webServer":
			r.WebServer = r.WebServer || isSet
		case "storageState", "httpCredentials", "extraHTTPHeaders", "dependencies":
			r.SignsIn = r.SignsIn || isSet && (!isEmptyList(given.Get("cookies")) || !isEmptyList(given.Get("origins")))
		case "globalTeardown", "teardown":
			r.CleansUp = r.CleansUp || isSet
		}
	}
}

func isEmptyList(v *model.Value) bool {
	return v.Is(model.Array) && v.Members != nil && len(v.Members.Items) == 0 && !v.Members.Open
}

// setsUpSession reports whether a global setup may sign in. One that cannot be found may.
func (a *App) setsUpSession(globalSetup *model.Field) bool {
	if globalSetup == nil {
		return false
	}
	var specifier syntax.Node
	for _, part := range globalSetup.Value.Sources() {
		if part.Is(model.String) && part.Node.Is(syntax.String) {
			specifier = part.Node
		}
	}
	script := a.imported(globalSetup.Node.Path(), "./"+specifier.StringValue())
	return script == "" || slices.ContainsFunc(append([]string{script}, a.project.Suite.Imports(script)...), func(file string) bool {
		return a.mentions(file, "storageState", "addCookies")
	})
}
