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
)

//go:embed runtime/*.cjs
var scripts embed.FS

// Options apply to every run of a session.
type Options struct {
	Root     string // the project's folder, which all other paths are relative to
	Project  string // the Playwright project; empty for the first that runs a test in Chromium
	Chromium string // a browser to use instead of the project's
	Workers  string // as for Playwright's --workers; empty for the project's own number
	// Edits are the contents of files in the copy, where they differ from the project's. Nil content deletes a file.
	Edits map[string][]byte

	AllowRemote bool     // the app under test may be on another machine
	AllowHosts  []string // further hosts that may receive writes

	SecretVariables []string // variables whose values are masked, whatever their names

	Mask     func(string) string // hides the credentials that are written in the source
	Progress func(step string)
}

// Session is a disposable copy of a project, in which tests are listed and run. Its app stays up between runs.
type Session struct {
	// Evidence is the folder that holds every run's evidence. It is empty until a test has run.
	Evidence string

	options      Options
	command      string
	pluginScript string // empty if there is no plugin
	work         *workspace
	secrets      []string
	listings     map[string]Listing // by spec
	runners      []*runner
	app          *app            // nil while none runs
	lifetime     context.Context // ends the app
}

// Open copies the project. The session lasts no longer than the context. The evidence goes to a cache folder named for the command.
//
// The plugin may be nil. Otherwise its runtime/plugin.cjs, a Plugin of runtime/browser.cjs, is loaded into each of
// Playwright's processes. It finds this package's scripts in ../../playwright/runtime.
func Open(ctx context.Context, command string, options Options, plugin fs.FS) (*Session, error) {
	work, err := newWorkspace(options.Root)
	if err != nil {
		return nil, err
	}
	s := &Session{options: options, command: command, work: work, listings: map[string]Listing{}, lifetime: ctx}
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

// AddScripts puts another package's runtime folder where the plugin finds it, in ../../NAME/runtime.
func (s *Session) AddScripts(name string, files fs.FS) error {
	return os.CopyFS(filepath.Join(s.work.scratch, name), files)
}
