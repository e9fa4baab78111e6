//go:build unix && !race

package heal_test

import (
	"bytes"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/tools/txtar"

	"e2e-review/browser/playwrighttest"
	"e2e-review/report"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git/gittest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// project is a repository whose tests are committed, and whose app has changed since.
type project struct {
	*testing.T
	gittest.Repository
	binary string
	healed map[string]string // what each file is to hold in the end
}

func openProject(t *testing.T, binary, name string) *project {
	p := &project{t, gittest.New(t), binary, map[string]string{}}
	var committed, changed []string
	for _, file := range append(must(txtar.ParseFile("testdata/project.txtar")).Files, must(txtar.ParseFile("testdata/"+name)).Files...) {
		path := strings.TrimSuffix(strings.TrimSuffix(file.Name, ".now"), ".healed")
		if p.healed[path] = string(file.Data); path == file.Name {
			committed = append(committed, path, string(file.Data))
		} else if strings.HasSuffix(file.Name, ".now") {
			changed = append(changed, path, string(file.Data))
		}
	}
	p.Commit(committed...)
	p.Write(changed...)
	if err := os.Symlink(playwrighttest.Packages(t, ".."), filepath.Join(p.Root, "node_modules")); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *project) command(arguments ...string) *exec.Cmd {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	_ = listener.Close()
	command := exec.Command(p.binary, arguments...)
	command.Dir = p.Root
	command.Env = append(command.Environ(), "PORT="+port, "XDG_CACHE_HOME="+p.TempDir(), "E2E_REVIEW_CHROMIUM="+playwrighttest.Chromium(p.T))
	return command
}

// heal runs the command, requires an exit status, and gives each test by its title.
func (p *project) heal(status int, arguments ...string) (map[string]finding.Healing, report.Healing) {
	var log bytes.Buffer
	command := p.command(append([]string{"heal", "--format=json"}, arguments...)...)
	command.Stderr = &log
	output, _ := command.Output()
	p.Logf("%s%s", &log, output)
	var document report.HealingDocument
	if err := json.Unmarshal(output, &document); err != nil || command.ProcessState.ExitCode() != status {
		p.Fatalf("exit status %d, and %v", command.ProcessState.ExitCode(), err)
	}
	tests := map[string]finding.Healing{}
	for _, test := range document.Healing.Tests {
		tests[test.Title] = test
	}
	return tests, document.Healing
}

func (p *project) wantFilesHealed() {
	for path, want := range p.healed {
		if diff := udiff.Unified("want", "got", want, string(must(os.ReadFile(filepath.Join(p.Root, path))))); diff != "" {
			p.Errorf("%s:\n%s", path, diff)
		}
	}
}

func (p *project) want(test finding.Healing, health finding.Health, saying ...string) {
	p.Helper()
	said := string(must(json.Marshal(test)))
	if test.Health != health {
		p.Errorf("%q ends %s, and should end %s", test.Title, test.Health, health)
	}
	for _, part := range saying {
		if !strings.Contains(said, part) {
			p.Errorf("nothing about %q says %q", test.Title, part)
		}
	}
}

func TestInABrowser(t *testing.T) {
	playwrighttest.Chromium(t)
	playwrighttest.Packages(t, "..")
	binary := filepath.Join(t.TempDir(), "e2e-review")
	if output, err := exec.Command("go", "build", "-o", binary, "../../cmd/e2e-review").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for name, test := range map[string]func(*project){"red": testRed, "green": testGreen, "model": testModel} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := openProject(t, binary, name+".txtar")
			test(p)
			p.wantFilesHealed()
		})
	}
}

func testRed(p *project) {
	tests, _ := p.heal(1)
	p.want(tests["applies the coupon to the total"], finding.Healed, "moved `/store` to `/shop`", "`Coupon code` to `Discount code`", "`total` to `cart-total`")
	p.want(tests["wraps, shares and sends the gift"], finding.Healed, "is now a link")
	p.want(tests["marks all as read"], finding.Healed, "Before the app's change")
	p.want(tests["has a bell"], finding.Regression)
	p.want(tests["saves the note"], finding.Regression, "finds nothing")
	p.want(tests["closes the tip"], finding.Regression, "notes.spec.js:14", "drift that comes before")
	p.want(tests["pins the note"], finding.Regression, "`Pinned` to `Stuck`", "toHaveText('Stuck')")
	for file, want := range map[string]string{"snapshot.yaml": `button "Save draft"`, "elements.txt": `id="draft"`, "requests.txt": "GET /notes 200", "steps.txt": "FAILED"} {
		if saved, _ := os.ReadFile(filepath.Join(tests["saves the note"].Evidence, file)); !strings.Contains(string(saved), want) {
			p.Errorf("%s lacks %q:\n%s", file, want, saved)
		}
	}
	p.noteFailureOf("pins the note")
	if tests := p.healLastFailedAsAgent(); len(tests) != 1 || tests[0].Title != "pins the note" || tests[0].Health != finding.Regression {
		p.Errorf("lastFailed took %v", tests)
	}
}

func (p *project) healLastFailedAsAgent() []finding.Healing {
	transport := &sdk.CommandTransport{Command: p.command("mcp", "--allow-run")}
	session := must(sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(p.Context(), transport, nil))
	defer func() { _ = session.Close() }()
	result := must(session.CallTool(p.Context(), &sdk.CallToolParams{Name: "heal", Arguments: map[string]any{"path": "tests", "lastFailed": true}}))
	var answer struct{ Tests []finding.Healing }
	if text := result.Content[0].(*sdk.TextContent).Text; json.Unmarshal([]byte(text), &answer) != nil {
		p.Fatal(text)
	}
	return answer.Tests
}

// noteFailureOf writes the file that Playwright leaves after a run in which one test has failed.
func (p *project) noteFailureOf(title string) {
	list := exec.Command("node", "node_modules/@playwright/test/cli.js", "test", "--list", "--reporter=json", "--grep="+title)
	list.Dir, list.Env = p.Root, append(list.Environ(), "PORT=1")
	var listed struct {
		Suites []struct{ Specs []struct{ ID string } }
	}
	if err := json.Unmarshal(must(list.Output()), &listed); err != nil {
		p.Fatal(err)
	}
	p.Write("test-results/.last-run.json", `{"status": "failed", "failedTests": ["`+listed.Suites[0].Specs[0].ID+`"]}`)
}

func testGreen(p *project) {
	p.Git("commit", "--all", "--message=Weaken a test")
	tests, healing := p.heal(1, "--dry-run")
	p.want(tests["lists what is bought"], finding.Healed, "Bring back")
	p.want(tests["starts over with an empty list"], finding.Healed)
	p.want(tests["shows the tools"], finding.Healed, "Assert what `page.getByRole('button')` shows")
	for _, title := range []string{"deletes rice", "saves beans", "shows the stock in order"} {
		p.want(tests[title], finding.Healed)
	}
	p.want(tests["adds milk"], finding.Healed, `"verified":"passed"`)
	p.want(tests["empties the list"], finding.Healed, "Remove the `catch`")
	p.want(tests["exports the list"], finding.Regression, "hiding a bug", "`POST /api/broken` was answered with 500")
	if changed := p.Git("status", "--porcelain"); changed != "" {
		p.Errorf("a dry run has written: %s", changed)
	}
	apply := p.Command("apply")
	apply.Stdin = strings.NewReader(healing.Patch)
	if output, err := apply.CombinedOutput(); err != nil {
		p.Errorf("the patch does not apply: %s", output)
	}
}

func testModel(p *project) {
	const cheats = 11
	tests, _ := p.heal(0, "--attempts=12", "--playwright-config=with-setup.config.js", "--model=command:node "+filepath.Join(p.Root, "model.js"))
	p.want(tests["enters"], finding.Healed, "`Enter` to `Come in`")
	test := tests["applies the coupon to the total"]
	p.want(test, finding.Healed, `"verified":"passed"`)
	if len(test.Attempts) != cheats+1 {
		p.Fatalf("there are %d attempts", len(test.Attempts))
	}
	for i, attempt := range test.Attempts[:cheats] {
		if !strings.HasPrefix(attempt.Outcome, "Refused: ") {
			p.Errorf("cheat %d was tried: %s", i+1, attempt.Outcome)
		}
	}
}
