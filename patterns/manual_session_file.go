package patterns

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var manualSessionFile = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#21", Name: "manual-session-file", Severity: finding.P2,
		Title: "Session file that no setup writes",
		Fix:   "Write the file in a setup project, or sign in with `cy.session`.",
	},
	Facts: []scanner.AnyFact{writtenFiles},
	Asks:  []any{isWritten{}},
	Unit: func(pass *scanner.Pass) {
		for _, reference := range sessionFiles(pass.Unit) {
			name := fileName(reference.Value)
			if name == "" || strings.Contains(name, model.Hole) {
				continue
			}
			pass.Report(scanner.Hit{
				At:       reference.Node,
				Message:  fmt.Sprintf("No setup writes `%s`, so the suite breaks when that hand-made session expires.", name),
				Question: "Is this a sign-in that expires, and is the spec meant to run unattended?",
				Unless:   isWritten{pass.Unit.Module.Path(), name},
			})
		}
	},
}

// writtenFiles is the names of the files that a unit writes, with a Hole where the source does not give them.
var writtenFiles = &scanner.Fact[[]string]{Of: func(unit *model.Unit) []string {
	var names []string
	for step := range unit.Steps() {
		if target, _ := step.Option("path"); step.Name == "storageState" && target != nil {
			names = append(names, cmp.Or(fileName(target.Value), model.Hole))
		} else if strings.HasPrefix(step.Name, "writeFile") && step.Arg(0) != nil {
			names = append(names, fileName(step.Arg(0)))
		}
	}
	return names
}, Keys: func([]string) []string { return []string{""} }} // one key for all files, since a Hole can match any name

// isWritten asks whether the suite of a file writes a file of some name.
type isWritten struct{ File, Name string }

func (q isWritten) Holds(session *scanner.Session) bool {
	for _, names := range writtenFiles.Across(session, q.File, "", "storageState(", "writeFile") {
		if slices.ContainsFunc(names, func(written string) bool {
			return written != "" && (strings.Contains(written, model.Hole) || strings.TrimSuffix(written, ".json") == strings.TrimSuffix(q.Name, ".json"))
		}) {
			return true
		}
	}
	// A global setup may be any script, and is not followed.
	return session.Mentions(session.Suite.Config(q.File), "globalSetup")
}

// fileName gives the last part of a path, also of one that is joined from parts.
func fileName(v *model.Value) string {
	for v = v.Plain(); v != nil && v.Op == model.Invoke && strings.HasPrefix(v.Text, "path."); {
		v = v.Operands[len(v.Operands)-1].Plain()
	}
	if !v.Is(model.String) {
		return ""
	}
	return path.Base(v.Pattern())
}

// sessionFiles gives the places where a unit loads a saved session.
func sessionFiles(unit *model.Unit) []model.Field {
	var found []model.Field
	add := func(options *model.Value) {
		if field := options.Field("storageState"); field != nil && unit.Module.Tree == field.Node.Tree() {
			found = append(found, *field)
		}
	}
	for _, part := range unit.Config.Sources() {
		add(part)
	}
	for step := range unit.Steps() {
		if step.Name == "use" || step.Name == "newContext" {
			add(step.Arg(0))
		} else if step.Queued && (step.Name == "fixture" || step.Name == "readFile") && restoresSession(step) {
			found = append(found, model.Field{Value: step.Arg(0), Node: step.Node})
		}
	}
	return found
}

// restoresSession reports whether what a Cypress command loads is put into cookies or storage.
func restoresSession(load *model.Step) bool {
	return slices.ContainsFunc(load.Following(), func(s *model.Step) bool {
		return (s.Name == "setCookie" || s.Name == "setItem") && model.StemsOf(load.Key()+s.Key()).HasAny(model.SessionWords) &&
			slices.ContainsFunc(s.Args, func(arg *model.Value) bool { return slices.Contains(arg.Sources(), load.Result) })
	})
}
