package report

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// runCommands gives the commands, to be typed in Dir, that run the tests in scope.
func (r *Report) runCommands() []string {
	var commands []string
	for _, framework := range r.Frameworks {
		name := strings.ToLower(framework)
		configs := filter(r.Runners, func(config string) bool { return strings.HasPrefix(path.Base(config), name) })
		if len(configs) == 0 {
			configs = []string{""}
		}
		for _, config := range configs {
			words := r.playwrightCommand(config)
			if name == "cypress" {
				words = r.cypressCommand(config)
			}
			commands = append(commands, strings.Join(each(words, ShellWord), " "))
		}
	}
	return commands
}

func (r *Report) playwrightCommand(config string) []string {
	words := []string{"npx", "playwright", "test"}
	if path.Dir(r.Path(config)) != "." {
		words = append(words, "--config", r.Path(config))
	}
	for _, scope := range r.scopeBelow(config) {
		// Playwright reads these as regular expressions, and looks for them in each spec's absolute path.
		if shown := r.Path(scope); !strings.HasPrefix(shown, ".") {
			scope = shown
		}
		words = append(words, strings.ReplaceAll(regexp.QuoteMeta(scope), `\.`, "."))
	}
	return words
}

func (r *Report) cypressCommand(config string) []string {
	words := []string{"npx", "cypress", "run"}
	if project := path.Dir(r.Path(config)); project != "." {
		words = append(words, "--project", project)
	}
	specs := each(r.scopeBelow(config), func(scope string) string {
		if slices.Contains(r.Files, scope) {
			return r.Path(scope)
		}
		return path.Join(r.Path(scope), "**/*")
	})
	if len(specs) > 0 {
		words = append(words, "--spec", strings.Join(specs, ","))
	}
	return words
}

// scopeBelow gives the few paths that narrow a config's run. None means running all of it.
func (r *Report) scopeBelow(config string) []string {
	if r.Tests == 0 || len(r.Scope) > listShown {
		return nil
	}
	folder := path.Dir(config)
	return filter(r.Scope, func(scope string) bool {
		return scope != folder && source.Within(folder, scope)
	})
}

var bareWord = source.Regexp(`^[\w@%+=:,./-]+$`)

// ShellWord quotes a word for a POSIX shell, if it has to.
func ShellWord(word string) string {
	if bareWord().MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
