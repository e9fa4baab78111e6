package playwright

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// How long Playwright may take over its teardown once it is told to stop.
const grace = 5 * time.Second

// runner is the project's own Playwright, under one config, in the disposable copy.
type runner struct {
	*Session
	node, cli   string
	dir, config string
}

// settings is the typedef of the same name in runtime/session.cjs.
type settings struct {
	Overlay       map[string]string `json:"overlay"`
	PluginScript  string            `json:"pluginScript"`
	Plugin        any               `json:"plugin"`
	AllowRemote   bool              `json:"allowRemote"`
	Hosts         []string          `json:"hosts"`
	Chromium      string            `json:"chromium"`
	SpareChromium string            `json:"spareChromium"`
}

// output is what one start of Playwright left.
type output struct {
	Events
	folder string
	log    string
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
	r.cli, err = filepath.EvalSymlinks(cli)
	return r, err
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

func (r *runner) start(ctx context.Context, options RunOptions, targets []string, arguments ...string) (output, error) {
	folder, err := os.MkdirTemp(r.work.scratch, "run-")
	if err != nil {
		return output{}, err
	}
	if err := r.writeSettings(folder, options, targets); err != nil {
		return output{}, err
	}
	log, err := os.Create(filepath.Join(folder, "log"))
	if err != nil {
		return output{}, err
	}
	defer func() { _ = log.Close() }() // only Playwright writes to it

	mark := "E2E_REVIEW_RUN=" + folder
	command := r.newCommand(ctx, append(arguments, "--output="+filepath.Join(folder, "results")))
	command.Env = append(command.Env, mark)
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		return output{}, errors.Join(context.Cause(ctx), err)
	}
	_ = command.Wait() // a red test, no test and a busy port all exit 1: the events tell them apart
	out := r.readOutput(folder)
	killLeftovers(append(out.groups(), command.Process.Pid), mark)
	return out, context.Cause(ctx)
}

func (r *runner) newCommand(ctx context.Context, arguments []string) *exec.Cmd {
	script := func(name string) string { return filepath.Join(r.work.scratch, "playwright", "runtime", name) }
	// Unlike NODE_OPTIONS, this reaches Playwright's workers and not the app's server.
	command := exec.CommandContext(ctx, r.node, "--require", script("preload.cjs"), r.cli, "test")
	command.Args = append(append(command.Args, arguments...), "--reporter=list,"+script("reporter.cjs"))
	if r.config != "" {
		command.Args = append(command.Args, "--config="+r.config)
	}
	var programs []string
	for _, folder := range ancestors(r.dir) {
		if within(r.work.scratch, folder) {
			programs = append(programs, filepath.Join(folder, "node_modules", ".bin"))
		}
	}
	command.Dir, command.WaitDelay = r.dir, grace
	command.Env = append(command.Environ(),
		"PATH="+strings.Join(append(programs, os.Getenv("PATH")), string(os.PathListSeparator)),
		"INIT_CWD="+r.dir, "FORCE_COLOR=0", "PWDEBUG=", "PW_TEST_REPORTER=",
		"PW_EXPERIMENTAL_SERVICE_WORKER_NETWORK_EVENTS=1", // older versions hide those requests from routes
		"PWTEST_CACHE_DIR="+filepath.Join(r.work.scratch, "cache"),
		"E2E_REVIEW_PLAYWRIGHT="+r.cli)
	isolate(command)
	return command
}

func (r *runner) writeSettings(folder string, options RunOptions, targets []string) error {
	s := settings{
		Overlay: map[string]string{}, PluginScript: r.pluginScript, Plugin: options.Plugin, AllowRemote: r.options.AllowRemote,
		Hosts: append(targets, r.options.AllowHosts...), Chromium: r.options.Chromium, SpareChromium: spareChromium(),
	}
	for file, text := range options.Overlay {
		// An installed package that imports a workspace package finds the original.
		for _, root := range []string{r.work.root, r.work.original} {
			resolved, err := filepath.EvalSymlinks(filepath.Join(root, file))
			if errors.Is(err, fs.ErrNotExist) && root == r.work.original {
				continue // an edit has added it to the copy
			} else if err != nil {
				return err
			}
			s.Overlay[resolved] = text
		}
	}
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "settings.json"), text, 0o600)
}

func spareChromium() string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if program, err := exec.LookPath(name); err == nil {
			return program
		}
	}
	return ""
}

// readOutput gives paths as the scanner names them, and text that is fit to show. Missing files read as empty,
// which callers report as a run that did not happen.
func (r *runner) readOutput(folder string) output {
	lines, _ := os.ReadFile(filepath.Join(folder, "events.jsonl"))
	log, _ := os.ReadFile(filepath.Join(folder, "log"))
	all := parseEvents(lines)
	for _, e := range all.Of("secrets") {
		r.addSecrets(e.Values...)
	}
	place := func(test *Test) { test.File, test.Spec = r.work.relative(test.File), r.work.relative(test.Spec) }
	for i := range all {
		e := &all[i]
		place(&e.Test)
		for j := range e.Tests {
			place(&e.Tests[j])
		}
		for j, each := range e.Errors {
			e.Errors[j].Message = r.Clean(each.Message)
			for k, f := range each.Frames {
				each.Frames[k].File = r.work.relative(f.File)
			}
		}
	}
	return output{all, folder, r.Clean(string(log))}
}

// firstError gives the first line of the first thing that went wrong.
func (out output) firstError() string {
	for _, e := range out.Events {
		if len(e.Errors) > 0 {
			return firstLine(e.Errors[0].Message)
		}
	}
	return firstLine(out.log)
}

func firstLine(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSuffix(strings.TrimPrefix(line, "Error: "), ".")
}
