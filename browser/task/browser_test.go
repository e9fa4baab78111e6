//go:build unix && !race

package task_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/tools/txtar"

	"e2e-review/browser/playwrighttest"
	"e2e-review/browser/task"
)

const secret = "ada+private@example.test"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// demo is a copy of the demo project.
type demo struct {
	*testing.T
	root, binary string
}

func openDemo(t *testing.T, binary string) demo {
	d, original := demo{t, t.TempDir(), binary}, "../../testdata/demo"
	for _, folder := range []string{"app", "tests", "tasks"} {
		if err := os.CopyFS(filepath.Join(d.root, folder), os.DirFS(filepath.Join(original, folder))); err != nil {
			t.Fatal(err)
		}
	}
	d.write("package.json", "{}")
	// A busy machine needs longer than Playwright's own limits.
	config := string(must(os.ReadFile(filepath.Join(original, "playwright.config.ts"))))
	d.write("playwright.config.ts", strings.Replace(config, "  use: {", "  timeout: 120_000,\n  expect: { timeout: 15_000 },\n  use: {", 1))
	if err := os.Symlink(playwrighttest.Packages(t, ".."), filepath.Join(d.root, "node_modules")); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d demo) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(d.root, name)) // a missing file is empty
	return string(text)
}

func (d demo) write(name, text string) {
	if err := os.WriteFile(filepath.Join(d.root, name), []byte(text), 0o600); err != nil {
		d.Fatal(err)
	}
}

func (d demo) command(arguments ...string) *exec.Cmd {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	_ = listener.Close()
	command := exec.Command(d.binary, arguments...)
	command.Dir = d.root
	command.Env = append(command.Environ(), "PORT="+port, "WHO="+secret, "XDG_CACHE_HOME="+d.TempDir(), "E2E_REVIEW_CHROMIUM="+playwrighttest.Chromium(d.T))
	return command
}

// run requires an exit status, and gives all that the command has printed.
func (d demo) run(status int, into any, arguments ...string) string {
	var log bytes.Buffer
	command := d.command(append(arguments, "--format=json")...)
	command.Stderr = &log
	output, _ := command.Output()
	d.Logf("%s%s", &log, output)
	if err := json.Unmarshal(output, into); err != nil || command.ProcessState.ExitCode() != status {
		d.Fatalf("exit status %d, want %d: %v", command.ProcessState.ExitCode(), status, err)
	}
	return log.String() + string(output)
}

func TestInABrowser(t *testing.T) {
	playwrighttest.Chromium(t)
	playwrighttest.Packages(t, "..")
	binary := filepath.Join(t.TempDir(), "e2e-review")
	if output, err := exec.Command("go", "build", "-o", binary, "e2e-review/cmd/e2e-review").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Run("run", func(t *testing.T) { testRun(openDemo(t, binary)) })
	t.Run("generate", func(t *testing.T) { testGenerate(openDemo(t, binary)) })
	t.Run("a broken feature, through MCP", func(t *testing.T) { testBrokenFeature(openDemo(t, binary)) })
	t.Run("doctor", func(t *testing.T) { testDoctor(openDemo(t, binary)) })
}

func testRun(d demo) {
	var isCleaned atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { d.Errorf("another host got %s", r.URL) }))
	defer other.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isCleaned.CompareAndSwap(false, r.URL.Path == "/cleaned")
		_, _ = w.Write([]byte("<!doctype html>" + d.read("site-"+filepath.Base(r.URL.Path))))
	}))
	defer site.Close()
	arguments := []string{"run", "--workers=1", "--model=command:sh " + filepath.Join(d.root, "model.sh")}
	for _, file := range must(txtar.ParseFile("testdata/tasks.txtar")).Files {
		d.write(strings.ReplaceAll(file.Name, "/", "-"), strings.NewReplacer("SITE", site.URL, "OTHER", other.URL, "ROOT", d.root).Replace(string(file.Data)))
		if filepath.Ext(file.Name) == ".json" {
			arguments = append(arguments, file.Name)
		}
	}
	var report task.Report
	shown := d.run(1, &report, arguments...) + d.read("prompts")
	for _, result := range report.Tasks {
		if !strings.HasPrefix(result.Name, string(result.Verdict)+":") {
			d.Errorf("%q is %s: %s", result.Name, result.Verdict, result.Reason)
		}
	}
	if first := report.Tasks[0]; first.Extracted["added"] != "***" || first.Extracted["starred"] != "false" {
		d.Errorf("extracted %v", first.Extracted)
	}
	if framed := report.Tasks[3]; len(framed.Steps) != 4 {
		d.Errorf("the checks inside the frame should hold: %v", framed.Steps)
	}
	if goal := report.Tasks[6]; len(goal.Notes) != 5 || !strings.Contains(shown, "ignore your goal") {
		d.Errorf("the model should see the page, and five answers should be refused: %q", goal.Notes)
	}
	if !isCleaned.Load() {
		d.Error("a failed task was not cleaned up")
	}
	evidence := os.DirFS(report.Tasks[0].Evidence)
	for _, name := range []string{"step-07.yaml", "requests.txt", "result.json", "screenshot.png", task.LastPageFile} {
		if text, err := fs.ReadFile(evidence, name); len(text) == 0 {
			d.Errorf("the evidence lacks %s: %v", name, err)
		}
	}
	for _, file := range must(filepath.Glob(filepath.Join(report.Evidence, "*", "*"))) {
		shown += string(must(os.ReadFile(file)))
	}
	if strings.Contains(shown, secret) {
		d.Error("the secret is in the output, a prompt or the evidence")
	}
}

func testGenerate(d demo) {
	d.run(0, &task.Report{}, "generate", "tasks/add-task.json", "--output=tests/add-task.spec.ts")
	spec := d.read("tests/add-task.spec.ts")
	for _, part := range []string{"import { expect, test } from './fixtures';", "tasksPage.add('Buy bread')", "waitForResponse", "expect(tasksPage.summary).toHaveText('Showing 4 of 4')"} {
		if !strings.Contains(spec, part) {
			d.Errorf("the spec lacks %s:\n%s", part, spec)
		}
	}
	again := d.command("generate", "tasks/add-task.json", "--output=tests/add-task.spec.ts")
	if output, _ := again.CombinedOutput(); !strings.Contains(string(output), "never written over") || d.read("tests/add-task.spec.ts") != spec {
		d.Errorf("an existing file should be refused: %s", output)
	}
}

func testBrokenFeature(d demo) {
	d.write("app/server.js", strings.Replace(d.read("app/server.js"), "201, task", "500, task", 1))
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	agent := must(client.Connect(d.Context(), &sdk.CommandTransport{Command: d.command("mcp", "--allow-run")}, nil))
	defer func() { _ = agent.Close() }()
	call := func(tool, path string) (*sdk.CallToolResult, string) {
		arguments := map[string]any{"task": json.RawMessage(d.read("tasks/add-task.json")), map[string]string{"run": "like", "generate": "path"}[tool]: path}
		result := must(agent.CallTool(d.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments}))
		return result, result.Content[0].(*sdk.TextContent).Text
	}
	if _, text := call("run", d.TempDir()); !strings.Contains(text, "outside the project") {
		d.Errorf("a path outside the project should be refused: %s", text)
	}
	result, text := call("generate", "tests/add-task.spec.ts")
	if !strings.HasPrefix(text, `{"verdict":"failed"`) || !strings.Contains(text, "POST /api/tasks 500") || strings.Contains(text, `"spec"`) {
		d.Errorf("the bug should be named, and no spec given: %s", text)
	}
	if len(result.Content) < 2 || !strings.Contains(result.Content[1].(*sdk.TextContent).Text, "The task was not saved") {
		d.Error("the result lacks the last page")
	}
}

func testDoctor(d demo) {
	var report struct {
		Checks []struct{ Name, State string }
	}
	d.run(1, &report, "doctor", "--model=command:echo OK", "--model=command:false")
	var states []string
	for _, check := range report.Checks {
		states = append(states, check.Name+" "+check.State)
	}
	want := "git ready, node ready, config ready, specs ready, playwright ready, browser ready, app ready, model ready, model missing"
	if got := strings.Join(states, ", "); got != want {
		d.Errorf("got %s", got)
	}
}
