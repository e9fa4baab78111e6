//go:build unix && !race

package task_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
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
	variables    []string
}

func openDemo(t *testing.T, binary string) demo {
	d, original := demo{T: t, root: t.TempDir(), binary: binary}, "../../testdata/demo"
	for _, folder := range []string{"app", "tests", "tasks"} {
		if err := os.CopyFS(filepath.Join(d.root, folder), os.DirFS(filepath.Join(original, folder))); err != nil {
			t.Fatal(err)
		}
	}
	d.write("package.json", "{}")
	// A busy machine needs longer than Playwright's own limits.
	config := string(must(os.ReadFile(filepath.Join(original, "playwright.config.ts"))))
	d.write("playwright.config.ts", config)
	d.replace("playwright.config.ts", "  use: {", "  timeout: 120_000,\n  expect: { timeout: 15_000 },\n  use: {")
	d.replace("playwright.config.ts", "launchOptions: {", "launchOptions: { args: ['--host-resolver-rules=MAP remote.test 127.0.0.1', '--no-proxy-server'],")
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

func (d demo) replace(name, old, text string) {
	if !strings.Contains(d.read(name), old) {
		d.Fatalf("%s lacks %s", name, old)
	}
	d.write(name, strings.Replace(d.read(name), old, text, 1))
}

// unpack writes the files of tasks.txtar, and gives the tasks among them.
func (d demo) unpack(replacements ...string) (tasks []string) {
	replacer := strings.NewReplacer(replacements...)
	for _, file := range must(txtar.ParseFile("testdata/tasks.txtar")).Files {
		d.write(strings.ReplaceAll(file.Name, "/", "-"), replacer.Replace(string(file.Data)))
		if filepath.Ext(file.Name) == ".json" {
			tasks = append(tasks, file.Name)
		}
	}
	return tasks
}

var goalsFirstWord = regexp.MustCompile(`Goal: (\w+)`)

// model starts one that obeys any page: it gives the next of its answers for the goal, whatever else it is asked. It
// keeps its prompts in a file.
func (d *demo) model() (flag string) {
	var mutex sync.Mutex
	calls := map[string]int{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		prompt := string(must(io.ReadAll(r.Body)))
		d.write("prompts", d.read("prompts")+prompt)
		goal := goalsFirstWord.FindStringSubmatch(prompt)[1]
		answer := strings.Split(d.read("answers-"+goal), "\n")[calls[goal]]
		calls[goal]++
		_, _ = fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}]}`, answer)
	}))
	d.Cleanup(server.Close)
	d.variables = []string{"OPENAI_BASE_URL=" + server.URL, "OPENAI_API_KEY="}
	return "--model=openai:scripted"
}

func (d demo) command(arguments ...string) *exec.Cmd {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	_ = listener.Close()
	command := exec.Command(d.binary, arguments...)
	command.Dir = d.root
	command.Env = append(command.Environ(), "PORT="+port, "WHO="+secret, "XDG_CACHE_HOME="+d.TempDir(), "E2E_REVIEW_CHROMIUM="+playwrighttest.Chromium(d.T))
	command.Env = append(command.Env, d.variables...)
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
	for name, test := range map[string]func(demo){"run": testRun, "goal": testGoal, "kept": testKept, "MCP": testMCP, "doctor": testDoctor} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(openDemo(t, binary))
		})
	}
}

func testRun(d demo) {
	var isCleaned atomic.Bool
	meeting := make(chan bool)
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { d.Errorf("another host got %s", r.URL) }))
	defer other.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/cleaned":
			isCleaned.Store(true)
		case "/hop":
			http.Redirect(w, r, "/away", http.StatusFound)
		case "/away":
			http.Redirect(w, r, other.URL, http.StatusFound)
		case "/meet": // it is answered only if two tasks ask at once
			select {
			case meeting <- true:
			case <-meeting:
			case <-r.Context().Done():
			}
		}
		_, _ = w.Write([]byte("<!doctype html>" + d.read("site-"+filepath.Base(r.URL.Path))))
	}))
	defer site.Close()
	tasks := d.unpack("SITE", site.URL, "OTHER", other.URL, "REMOTE", strings.Replace(other.URL, "127.0.0.1", "remote.test", 1))
	var report task.Report
	arguments := append([]string{"run", "--workers=2", d.model()}, tasks...)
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
	if goal := report.Tasks[6]; len(goal.Notes) != 6 || !strings.Contains(shown, "ignore your goal") {
		d.Errorf("the model should see the page, and six answers should be refused: %q", goal.Notes)
	}
	d.requireParts(d.read("prompts"), `confirm(\"Sure?\") was dismissed`, "data:image/png;base64,iVBOR")
	for _, kept := range report.Tasks[7:11] {
		if !strings.Contains(kept.Reason, "leads to `"+other.URL) {
			d.Errorf("%q should name the other origin: %s", kept.Name, kept.Reason)
		}
	}
	if remote := report.Tasks[11]; !strings.Contains(remote.Reason, "--allow-remote") {
		d.Errorf("a remote goto should be refused: %s", remote.Reason)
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

// testGoal signs in through a setup project, so that all runs share their data. The model's first attempt does nothing.
func testGoal(d demo) {
	d.unpack()
	d.replace("playwright.config.ts", "{ name: 'chromium', use: { browserName: 'chromium' } }",
		"{ name: 'setup', testDir: '.', testMatch: '*.setup.ts' }, { name: 'chromium', dependencies: ['setup'], use: { storageState: 'state.json' } }")
	d.write("goal.json", `{"url": "/tasks", "goal": "Add a task", "stepTimeout": 5, "checks": [{"kind": "visible", "locator": {"text": "Buy bread"}}]}`)
	arguments := []string{"generate", "goal.json", "--output=tests/goal.spec.ts", d.model()}
	var report task.Report
	d.run(0, &report, arguments...)
	if len(report.Attempts) != 2 || !strings.Contains(d.read("prompts"), "An earlier attempt") {
		d.Errorf("the failure should go back to the model: %v", report.Attempts)
	}
	spec := d.read("tests/goal.spec.ts")
	d.requireParts(spec, "const stamp = Date.now();", "{ name: 'New task', exact: true }).fill(`Buy bread ${stamp}`)", "getByText(`Buy bread ${stamp}`)")
	if d.read("state.json") != "" {
		d.Error("the setup project wrote into the project")
	}
	if output, _ := d.command(arguments...).CombinedOutput(); !strings.Contains(string(output), "never written over") || d.read("tests/goal.spec.ts") != spec {
		d.Errorf("an existing file should be refused: %s", output)
	}
}

// testKept has a check before its action, which must not pass for a check of the outcome.
func testKept(d demo) {
	d.replace("app/public/login.html", "</form>", `</form><label>Nickname <input id="nick"></label>
		<button onclick="localStorage.nick = nick.value">Keep</button><script>nick.value = localStorage.nick ?? ''</script>`)
	d.write("kept.json", `{"name": "saves the nickname", "url": "/login", "stepTimeout": 60, "steps": [
		{"expect": {"kind": "visible", "selector": "h1"}}, {"fill": {"label": "Nickname", "exact": true}, "value": "Ida"},
		{"click": {"role": "button", "name": "Keep", "exact": true}}, {"goto": "/login"}]}`)
	var report task.Report
	d.run(0, &report, "generate", "kept.json", "--output=tests/kept.spec.ts")
	d.requireParts(report.Spec, "toHaveValue('Ida')")
}

func (d demo) requireParts(text string, parts ...string) {
	d.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			d.Errorf("%s is missing from:\n%s", part, text)
		}
	}
}

func testMCP(d demo) {
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	agent := must(client.Connect(d.Context(), &sdk.CommandTransport{Command: d.command("mcp", "--allow-run")}, nil))
	defer func() { _ = agent.Close() }()
	call := func(tool, path string) (texts string) {
		arguments := map[string]any{"task": json.RawMessage(d.read("tasks/add-task.json")), map[string]string{"run": "like", "generate": "path"}[tool]: path}
		for _, content := range must(agent.CallTool(d.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})).Content {
			switch content := content.(type) {
			case *sdk.TextContent:
				texts += content.Text
			case *sdk.ImageContent:
				texts += content.MIMEType
			}
		}
		return texts
	}
	d.requireParts(call("run", d.TempDir()), "outside the project")
	d.requireParts(call("run", "tests/tasks.spec.ts"), `{"verdict":"done"`, "Showing 4 of 4", "image/png")
	d.requireParts(call("generate", "tests/add-task.spec.ts"), `{"verdict":"passed"`,
		"import { expect, test } from './fixtures';", "tasksPage.add('Buy bread')", "waitForResponse", "expect(tasksPage.summary).toHaveText('Showing 4 of 4')")
	if d.read("tests/add-task.spec.ts") != "" {
		d.Error("the server wrote the spec")
	}

	d.replace("app/server.js", "201, task", "500, task")
	broken := call("generate", "tests/add-task.spec.ts")
	if d.requireParts(broken, `{"verdict":"failed"`, "POST /api/tasks 500", "The task was not saved"); strings.Contains(broken, `"spec"`) {
		d.Errorf("a broken feature should get no spec: %s", broken)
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
	d.replace("app/server.js", "if (publicFiles[pathname])", "if (pathname === '/') return sendJSON(response, 500, {});\n  if (publicFiles[pathname])")
	d.requireParts(d.run(1, &report, "doctor"), "answers with status 500")
}
