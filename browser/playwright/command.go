package playwright

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// How long Playwright may take over its teardown once it is told to stop.
const grace = 5 * time.Second

// launch says what one start of Playwright does.
type launch struct {
	arguments   []string
	isOriginal  bool                // the project's config is used as it is
	hold        bool                // see the typedef Settings in runtime/session.cjs
	titles      map[string][]string // likewise
	hosts       []string            // of the app under test
	cases       []Case
	overlay     map[string]string
	environment []string
}

// settings is the typedef of the same name in runtime/session.cjs.
type settings struct {
	Overlay       map[string]string       `json:"overlay"`
	PluginScript  string                  `json:"pluginScript"`
	Cases         map[string]caseSettings `json:"cases"`
	Titles        map[string][]string     `json:"titles"`
	Hold          bool                    `json:"hold"`
	AllowRemote   bool                    `json:"allowRemote"`
	Hosts         []string                `json:"hosts"`
	Chromium      string                  `json:"chromium"`
	SpareChromium string                  `json:"spareChromium"`
	Secrets       []string                `json:"secretVariables"`
}

type caseSettings struct {
	Plugin     any  `json:"plugin"`
	Screenshot bool `json:"screenshot"`
}

// output is what one start of Playwright left.
type output struct {
	Events
	log string
}

// process is one start of Playwright.
type process struct {
	session   *Session
	folder    string // for its settings and its output
	pid       int
	interrupt func()
	exited    chan struct{}
}

func (r *runner) run(ctx context.Context, l launch) (output, error) {
	started, err := r.start(ctx, l)
	if err != nil {
		return output{}, err
	}
	return started.wait(), context.Cause(ctx)
}

func (r *runner) start(ctx context.Context, l launch) (*process, error) {
	folder, err := os.MkdirTemp(r.work.scratch, "run-")
	if err != nil {
		return nil, err
	}
	config, err := r.writeSettings(folder, l)
	if err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(folder, "log"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }() // only Playwright writes to it

	ctx, interrupt := context.WithCancel(ctx)
	p := &process{session: r.Session, folder: folder, interrupt: interrupt, exited: make(chan struct{})}
	if !l.isOriginal { // a listing writes nothing there, and reads the last run's failures from the project's own
		l.arguments = append(l.arguments, "--output="+filepath.Join(folder, "results"))
	}
	command := r.newCommand(ctx, config, l.arguments)
	command.Env = slices.Concat(command.Env, l.environment, []string{p.mark()})
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		defer interrupt()
		return nil, errors.Join(context.Cause(ctx), err)
	}
	p.pid = command.Process.Pid
	go func() {
		_ = command.Wait() // a red test, no test and a busy port all exit 1: the events tell them apart
		interrupt()
		close(p.exited)
	}()
	return p, nil
}

func (p *process) mark() string { return "E2E_REVIEW_RUN=" + p.folder }

// wait also ends whatever the process has left running.
func (p *process) wait() output {
	<-p.exited
	out := p.read()
	killLeftovers(append(out.groups(), p.pid), p.mark())
	return out
}

func (r *runner) newCommand(ctx context.Context, config string, arguments []string) *exec.Cmd {
	// Unlike NODE_OPTIONS, this reaches Playwright's workers and not the app's server.
	command := exec.CommandContext(ctx, r.node, "--require", r.script("preload.cjs"), r.cli, "test")
	command.Args = append(append(command.Args, arguments...), "--reporter=list,"+r.script("reporter.cjs"))
	if config != "" {
		command.Args = append(command.Args, "--config="+config)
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

// writeSettings also gives the config to run with, or "" for none.
func (r *runner) writeSettings(folder string, l launch) (config string, err error) {
	s := settings{
		PluginScript: r.pluginScript, Cases: map[string]caseSettings{}, Titles: l.titles, Hold: l.hold,
		AllowRemote: r.options.AllowRemote, Hosts: slices.Concat(l.hosts, r.options.AllowHosts),
		Chromium: r.options.Chromium, SpareChromium: spareChromium(), Secrets: r.options.SecretVariables,
	}
	for _, c := range l.cases {
		s.Cases[c.ID] = caseSettings{c.Plugin, c.Screenshot}
	}
	if s.Overlay, err = r.byRealPath(l.overlay); err != nil {
		return "", err
	}
	if config = r.config; !l.isOriginal {
		var text string
		if config, text, err = r.adaptedConfig(); err != nil {
			return "", err
		}
		s.Overlay[config] = text
	}
	text, err := json.Marshal(s)
	if err != nil {
		return "", err
	}
	return config, os.WriteFile(filepath.Join(folder, "settings.json"), text, 0o600)
}

func (r *runner) byRealPath(overlay map[string]string) (map[string]string, error) {
	texts := map[string]string{}
	for file, text := range overlay {
		// An installed package that imports a workspace package finds the original.
		for _, root := range []string{r.work.root, r.work.original} {
			resolved, err := filepath.EvalSymlinks(filepath.Join(root, file))
			if errors.Is(err, fs.ErrNotExist) && root == r.work.original {
				continue // an edit has added it to the copy
			} else if err != nil {
				return nil, err
			}
			texts[resolved] = text
		}
	}
	return texts, nil
}

// readEvents reads a missing file as empty, which callers report as a run that did not happen.
func readEvents(folder string) Events {
	lines, _ := os.ReadFile(filepath.Join(folder, "events.jsonl"))
	return parseEvents(lines)
}

// MakeRelative gives the files of some frames the names by which the scanner knows them.
func (s *Session) MakeRelative(frames []Frame) {
	for i, f := range frames {
		frames[i].File = s.work.relative(f.File)
	}
}

// read gives paths as the scanner names them, and text that is fit to show.
func (p *process) read() output {
	s, all := p.session, readEvents(p.folder)
	for _, e := range all.Of("secrets") {
		s.addSecrets(e.Values...)
	}
	for _, e := range all {
		for i, test := range e.Tests {
			e.Tests[i].File, e.Tests[i].Spec = s.work.relative(test.File), s.work.relative(test.Spec)
		}
		for i, each := range e.Errors {
			e.Errors[i].Message = s.Clean(each.Message)
			s.MakeRelative(each.Frames)
		}
	}
	log, _ := os.ReadFile(filepath.Join(p.folder, "log"))
	return output{all, s.Clean(string(log))}
}
