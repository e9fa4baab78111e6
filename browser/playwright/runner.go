package playwright

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// runner is the project's own Playwright, under one config, in the disposable copy.
type runner struct {
	*Session
	node, cli   string
	dir, config string
}

func (s *Session) findRunner(spec, config string) (*runner, error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return nil, errors.New("`node` is not on PATH, and Playwright needs it")
	}
	r := &runner{Session: s, node: node, dir: filepath.Join(s.work.root, path.Dir(spec))}
	if config != "" {
		r.config = filepath.Join(s.work.root, config)
		r.dir = filepath.Dir(r.config)
	}
	if manifest := nearest(r.dir, "package.json"); within(s.work.root, manifest) {
		r.dir = filepath.Dir(manifest) // where npm would run a script
	}
	cli := nearest(r.dir, "node_modules/@playwright/test/cli.js", "node_modules/playwright/cli.js")
	if cli == "" {
		return nil, errors.New("`@playwright/test` is not installed in this project: install its dependencies first")
	}
	if r.cli, err = filepath.EvalSymlinks(cli); err != nil {
		return nil, err
	}
	for _, known := range s.runners {
		if *known == *r {
			return known, nil
		}
	}
	s.runners = append(s.runners, r)
	return r, nil
}

// nearest gives the first of the files that exists in a folder or above it.
func nearest(folder string, names ...string) string {
	for _, each := range ancestors(folder) {
		for _, name := range names {
			if file := filepath.Join(each, name); exists(file) {
				return file
			}
		}
	}
	return ""
}

func (r *runner) script(name string) string {
	return filepath.Join(r.work.scratch, "playwright", "runtime", name)
}

// adaptedConfig gives a config that passes the project's through runtime/config.cjs. It lies beside that one, so that
// relative paths hold. Its file stays empty, for the app's own build may check it, and the text is overlaid.
func (r *runner) adaptedConfig() (file, text string, err error) {
	const name = "e2e-review-run.config"
	file, text = filepath.Join(r.dir, name+".js"), "const config = {};\n"
	if r.config != "" {
		file = filepath.Join(filepath.Dir(r.config), name+filepath.Ext(r.config))
		specifier, _ := json.Marshal("./" + filepath.Base(r.config)) // a string always has a JSON form
		text = fmt.Sprintf("import * as loaded from %s;\nconst config = loaded.default?.default ?? loaded.default ?? loaded;\n", specifier)
	}
	folder, err := os.OpenRoot(r.work.root) // a linked folder may lead to the user's own files
	if err != nil {
		return "", "", err
	}
	defer func() { _ = folder.Close() }()
	if !exists(file) {
		err = folder.WriteFile(strings.TrimPrefix(file, r.work.root+string(filepath.Separator)), nil, 0o600)
	}
	return file, text + "export default globalThis.e2eReviewConfig(config);\n", err
}

func spareChromium() string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if program, err := exec.LookPath(name); err == nil {
			return program
		}
	}
	return ""
}
