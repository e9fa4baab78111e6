package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"e2e-review/scanner/source"
)

const hookPurpose = "the commit hook"

// hookManager is a tool that installs git's hooks from a config that the team shares.
type hookManager struct {
	configs []string
	sign    string // what the hook that it installs holds, in its text or its path
	add     func(p *planner, config string)
}

var hookManagers = []hookManager{
	{[]string{".husky"}, "husky", (*planner).addToHusky},
	{[]string{"lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml", ".config/lefthook.yml"}, "lefthook", (*planner).addToLefthook},
	{[]string{".pre-commit-config.yaml"}, ".pre-commit-config.yaml", (*planner).addToPreCommit},
}

// planHook adds the review to the manager that runs this clone's hook. Where none does, a commit must still be
// checked, so git's own hook gets it too.
func (p *planner) planHook() error {
	folder, err := p.gitPath("--git-path", "hooks")
	if err != nil {
		return err
	}
	hook := filepath.Join(folder, "pre-commit")
	configured := slices.DeleteFunc(slices.Clone(hookManagers), func(m hookManager) bool { return p.configOf(m) == "" })
	for _, m := range configured {
		if p.firstOf(hook) != "" && strings.Contains(p.shown(hook)+"\n"+p.text(hook), m.sign) {
			m.add(p, p.configOf(m))
			return nil
		}
	}
	if len(configured) > 0 {
		configured[0].add(p, p.configOf(configured[0]))
	}
	p.addToGitHook(hook)
	return nil
}

// configOf looks at the root, and beside the npm package.
func (p *planner) configOf(m hookManager) string {
	for _, config := range m.configs {
		if found := p.firstOf(config, filepath.Join(p.program.npmPackage, config)); found != "" {
			return found
		}
	}
	return ""
}

func (p *planner) addToGitHook(hook string) {
	command := p.program.local
	if !isInside(p.gitDir, resolved(hook)) {
		command = p.program.shared
	}
	if info, err := os.Stat(hook); err == nil && info.Mode()&0o100 == 0 && runtime.GOOS != "windows" {
		p.note("Git ignores %s, which is not executable. To have commits checked, run `chmod +x` on it.", p.shown(hook))
	}
	p.addToScript(hook, command)
}

func (p *planner) addToHusky(folder string) {
	p.addToScript(filepath.Join(folder, "pre-commit"), p.program.shared)
}

var (
	shellShebang = source.Regexp(`\A#!.*\b(ba|da|z|k)?sh\b`)
	// The lines that get a script ready, as long as each is plainly whole.
	preamble = source.Regexp(`\A(([ \t]*(#.*)?|(\.|source|export|set) ([\w $./=:~+-]|"[^"\n]*"|'[^'\n]*')*)\n)*`)
)

// addToScript puts the review before a script's own commands. At the end it might never be reached, or hide their status.
func (p *planner) addToScript(file string, command []string) {
	line := shellLine(command, "scan --staged || exit $?")
	p.edit(Change{Path: file, Purpose: hookPurpose, executable: true}, func(text string) (string, error) {
		switch {
		case text == "":
			text = "#!/bin/sh\n"
		case strings.ContainsRune(text, 0), strings.HasPrefix(text, "#!") && !shellShebang().MatchString(text):
			return "", fmt.Errorf("it is no shell script; have it run `%s`", shellLine(command, "scan --staged"))
		}
		start := preamble().FindString(endedLine(text))
		return start + line + "\n" + text[min(len(start), len(text)):], nil
	})
}

func (p *planner) addToLefthook(config string) {
	job := name + ":\n  run: " + yamlString(shellLine(p.program.shared, "scan --staged")) + "\n"
	p.edit(Change{Path: config, Purpose: hookPurpose}, func(text string) (string, error) {
		return insertYAML(text, job, "pre-commit", "commands")
	})
}

func (p *planner) addToPreCommit(config string) {
	repository := `- repo: local
  hooks:
    - id: e2e-review
      name: e2e-review
      language: system
      entry: ` + yamlString(shellLine(p.program.shared, "pre-commit")) + `
      files: \.[cm]?[jt]sx?$
      always_run: true
      require_serial: true
`
	p.edit(Change{Path: config, Purpose: hookPurpose}, func(text string) (string, error) { return insertYAML(text, repository, "repos") })
}

var plainYAML = source.Regexp(`^[\w.][\w ./-]*$`)

func yamlString(text string) string {
	if plainYAML().MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}
