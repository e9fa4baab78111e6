// Package playwright runs a project's own Playwright tests in a disposable copy of the project. It stops writes to
// other hosts, masks secrets, keeps evidence of each run, and ends every process that a run has started.
package playwright

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

//go:embed runtime/*.cjs
var scripts embed.FS

// Options apply to every run of a session.
type Options struct {
	Root     string // the project's folder, which all other paths are relative to
	Project  string // the Playwright project; empty for the first that runs a test in Chromium
	Chromium string // a browser to use instead of the project's
	// Edits are the contents of files in the copy, where they differ from the project's. Nil content deletes a file.
	Edits map[string][]byte

	AllowRemote bool     // the app under test may be on another machine
	AllowHosts  []string // further hosts that may receive writes

	Mask     func(string) string // hides the credentials that are written in the source
	Progress func(step string)
}

// Session is a disposable copy of a project, in which tests are listed and run one at a time.
type Session struct {
	// Evidence is the folder that holds every run's evidence. It is empty until a test has run.
	Evidence string

	options      Options
	command      string
	pluginScript string // empty if there is no plugin
	work         *workspace
	secrets      []string
	listings     map[string][]Test // by spec
}

// Open copies the project. The evidence goes to a cache folder named for the command.
//
// The plugin may be nil. Otherwise its runtime/plugin.cjs, a Plugin of runtime/browser.cjs, is loaded into each of
// Playwright's processes. It finds this package's scripts in ../../playwright/runtime.
func Open(ctx context.Context, command string, options Options, plugin fs.FS) (*Session, error) {
	work, err := newWorkspace(options.Root)
	if err != nil {
		return nil, err
	}
	s := &Session{options: options, command: command, work: work, listings: map[string][]Test{}}
	options.Progress("Copying the project")
	err = os.CopyFS(filepath.Join(work.scratch, "playwright"), scripts)
	if plugin != nil {
		s.pluginScript = filepath.Join(work.scratch, "plugin", "runtime", "plugin.cjs")
		err = cmp.Or(err, os.CopyFS(filepath.Join(work.scratch, "plugin"), plugin))
	}
	if err = cmp.Or(err, work.fill(ctx), work.edit(options.Edits)); err != nil {
		return nil, errors.Join(fmt.Errorf("the project could not be copied: %w", err), work.remove())
	}
	return s, nil
}

// Close removes the copy. The evidence stays.
func (s *Session) Close() error { return s.work.remove() }

// Test is a test as Playwright knows it: in one project, with its title worked out.
type Test struct {
	Frame            // its declaration, which may be in a helper
	Spec    string   // the file that Playwright loads for it
	Titles  []string // of its suites, and then its own
	Project string
	Browser string
	Version string // Playwright's

	Host     string // of its baseURL
	Admitted bool   // that host is this machine, or allowed by name

	runner *runner
}

// Title gives the test's own title.
func (t Test) Title() string { return t.Titles[len(t.Titles)-1] }

// sameAs ignores the project.
func (t Test) sameAs(other Test) bool {
	return t.Frame == other.Frame && t.Spec == other.Spec && slices.Equal(t.Titles, other.Titles)
}

// Tests gives the tests of a spec, each in one project. It loads the config, which may be "", and the spec, and runs
// nothing else.
func (s *Session) Tests(ctx context.Context, spec, config string) ([]Test, error) {
	if tests, known := s.listings[spec]; known {
		return tests, nil
	}
	runner, err := s.findRunner(spec, config)
	if err != nil {
		return nil, err
	}
	s.options.Progress("Loading " + spec)
	out, err := runner.start(ctx, RunOptions{}, nil, "--list", "--pass-with-no-tests", fileFilter(spec))
	if err != nil {
		return nil, err
	}
	listed := out.Of("listed")
	if len(listed) == 0 || out.Has("error") {
		return nil, fmt.Errorf("the spec could not be loaded: %s", out.firstError())
	}
	var tests []Test
	for _, test := range listed[0].Tests {
		if test.Spec != spec || s.options.Project != "" && test.Project != s.options.Project {
			continue
		}
		test.Version, test.runner = listed[0].Version, runner
		switch index := slices.IndexFunc(tests, test.sameAs); {
		case index < 0:
			tests = append(tests, test)
		case tests[index].Browser != "chromium" && test.Browser == "chromium":
			tests[index] = test
		}
	}
	s.listings[spec] = tests
	return tests, nil
}
