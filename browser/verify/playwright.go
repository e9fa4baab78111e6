package verify

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

//go:embed runtime/*.cjs
var scripts embed.FS

// How long Playwright may take over its teardown once it is told to stop.
const grace = 5 * time.Second

// playwright is the project's own test runner, under one config, in the disposable copy.
type playwright struct {
	*session
	node, cli   string
	dir, config string
}

// settings is the typedef of the same name in runtime/session.cjs.
type settings struct {
	Overlay       map[string]string `json:"overlay"`
	Fault         string            `json:"fault"`
	Callers       int               `json:"callers"`
	Write         string            `json:"write"`
	Answer        json.RawMessage   `json:"answer"`
	AllowRemote   bool              `json:"allowRemote"`
	Hosts         []string          `json:"hosts"`
	Chromium      string            `json:"chromium"`
	SpareChromium string            `json:"spareChromium"`
}

// output is what one start of Playwright left.
type output struct {
	events
	folder string
	log    string
}

func (s *session) findPlaywright(plan *Plan) (*playwright, error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return nil, errors.New("`node` is not on PATH, and Playwright needs it")
	}
	p := &playwright{session: s, node: node, dir: filepath.Join(s.work.root, path.Dir(plan.Spec))}
	if plan.Config != "" {
		p.config = filepath.Join(s.work.root, plan.Config)
		p.dir = filepath.Dir(p.config)
	}
	if manifest := nearest(p.dir, "package.json"); within(s.work.root, manifest) {
		p.dir = filepath.Dir(manifest) // where npm would run a script
	}
	cli := nearest(p.dir, "node_modules/@playwright/test/cli.js", "node_modules/playwright/cli.js")
	if cli == "" {
		return nil, errors.New("`@playwright/test` is not installed in this project: install its dependencies first")
	}
	p.cli, err = filepath.EvalSymlinks(cli)
	return p, err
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

// list gives Playwright's version and the tests of a spec. It loads the config and the spec, and runs nothing else.
func (p *playwright) list(ctx context.Context, spec string) (event, error) {
	out, err := p.start(ctx, fault{}, nil, "--list", "--pass-with-no-tests", fileFilter(spec))
	if err != nil {
		return event{}, err
	}
	listed := out.of("listed")
	if len(listed) == 0 || out.has("error") {
		return event{}, fmt.Errorf("the spec could not be loaded: %s", out.complaint())
	}
	return listed[0], nil
}

// test runs one test, and the projects that it depends on.
func (p *playwright) test(ctx context.Context, test testCase, f fault) (output, error) {
	const tags = `( @\S+)*`
	titles := []string{regexp.QuoteMeta(path.Base(test.Spec))}
	for _, title := range test.Titles {
		titles = append(titles, strings.ReplaceAll(regexp.QuoteMeta(title), "\n", `\n`))
	}
	return p.start(ctx, f, []string{test.Host}, fileFilter(test.Spec),
		"--grep=/"+strings.Join(titles, tags+" ")+tags+"$/", "--project="+test.Project,
		"--workers=1", "--retries=0", fmt.Sprintf("--repeat-each=%d", max(f.repeat, 1)), "--max-failures=0", "--trace=off")
}

// fileFilter gives the regular expression that Playwright matches against absolute paths.
func fileFilter(file string) string { return `[/\\]` + regexp.QuoteMeta(file) + "$" }

func (p *playwright) start(ctx context.Context, f fault, targets []string, arguments ...string) (output, error) {
	folder, err := os.MkdirTemp(p.work.scratch, "run-")
	if err != nil {
		return output{}, err
	}
	if err := p.writeSettings(folder, f, targets); err != nil {
		return output{}, err
	}
	log, err := os.Create(filepath.Join(folder, "log"))
	if err != nil {
		return output{}, err
	}
	defer func() { _ = log.Close() }() // only Playwright writes to it

	mark := "E2E_REVIEW_RUN=" + folder
	command := p.command(ctx, append(arguments, "--output="+filepath.Join(folder, "results")))
	command.Env = append(command.Env, mark)
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		return output{}, errors.Join(context.Cause(ctx), err)
	}
	_ = command.Wait() // a red test, no test and a busy port all exit 1: the events tell them apart
	out := p.readOutput(folder)
	sweep(append(out.groups(), command.Process.Pid), mark)
	return out, context.Cause(ctx)
}

func (p *playwright) command(ctx context.Context, arguments []string) *exec.Cmd {
	script := func(name string) string { return filepath.Join(p.work.scratch, "runtime", name) }
	// Unlike NODE_OPTIONS, this reaches Playwright's workers and not the app's server.
	command := exec.CommandContext(ctx, p.node, "--require", script("preload.cjs"), p.cli, "test")
	command.Args = append(append(command.Args, arguments...), "--reporter=list,"+script("reporter.cjs"))
	if p.config != "" {
		command.Args = append(command.Args, "--config="+p.config)
	}
	var programs []string
	for _, folder := range ancestors(p.dir) {
		if within(p.work.scratch, folder) {
			programs = append(programs, filepath.Join(folder, "node_modules", ".bin"))
		}
	}
	command.Dir, command.WaitDelay = p.dir, grace
	command.Env = append(command.Environ(),
		"PATH="+strings.Join(append(programs, os.Getenv("PATH")), string(os.PathListSeparator)),
		"INIT_CWD="+p.dir, "FORCE_COLOR=0", "PWDEBUG=", "PW_TEST_REPORTER=",
		"PW_EXPERIMENTAL_SERVICE_WORKER_NETWORK_EVENTS=1", // older versions hide those requests from routes
		"PWTEST_CACHE_DIR="+filepath.Join(p.work.scratch, "cache"),
		"E2E_REVIEW_PLAYWRIGHT="+p.cli)
	isolate(command)
	return command
}

func (p *playwright) writeSettings(folder string, f fault, targets []string) error {
	s := settings{
		Overlay: map[string]string{}, Fault: f.kind, Callers: f.callers, Write: f.write, Answer: f.answer,
		AllowRemote: p.AllowRemote, Hosts: append(targets, p.AllowHosts...), Chromium: p.Chromium, SpareChromium: spareChromium(),
	}
	for _, file := range f.files() {
		// An installed package that imports a workspace package finds the original.
		for _, root := range []string{p.work.root, p.work.original} {
			resolved, err := filepath.EvalSymlinks(filepath.Join(root, file.Path))
			if err != nil {
				return err
			}
			s.Overlay[resolved] = f.patched(file)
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
func (p *playwright) readOutput(folder string) output {
	lines, _ := os.ReadFile(filepath.Join(folder, "events.jsonl"))
	log, _ := os.ReadFile(filepath.Join(folder, "log"))
	all := parseEvents(lines)
	for _, e := range all.of("secrets") {
		p.secrets.add(e.Values...)
	}
	place := func(test *testCase) { test.File, test.Spec = p.work.relative(test.File), p.work.relative(test.Spec) }
	for i := range all {
		e := &all[i]
		place(&e.Test)
		for j := range e.Tests {
			place(&e.Tests[j])
		}
		for j, each := range e.Errors {
			e.Errors[j].Message = p.clean(each.Message)
			for k, f := range each.Frames {
				each.Frames[k].File = p.work.relative(f.File)
			}
		}
	}
	return output{all, folder, p.clean(string(log))}
}

// complaint gives the gist of the first thing that went wrong.
func (out output) complaint() string {
	for _, e := range out.events {
		if len(e.Errors) > 0 {
			return gist(e.Errors[0].Message)
		}
	}
	return gist(out.log)
}

func gist(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSuffix(strings.TrimPrefix(line, "Error: "), ".")
}
