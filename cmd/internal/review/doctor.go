package review

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"strings"

	"e2e-review/browser/task"
	"e2e-review/llm"
)

// Readiness is the state of one thing that the commands need.
type Readiness struct {
	Name   string `json:"name"`
	State  string `json:"state"`  // Ready, Missing or Untried
	Detail string `json:"detail"` // what was found, or what is wrong and how to mend it
}

// The states of a Readiness.
const (
	Ready   = "ready"
	Missing = "missing"
	Untried = "untried" // something that it needs is missing
)

// Doctor tries each thing for real, and so runs the project's own code. The address may be "" for the base URL.
func (s *Service) Doctor(ctx context.Context, request TaskRequest, address string) ([]Readiness, error) {
	request.Tasks = []task.Task{{Name: "opens the app", URL: cmp.Or(address, "./")}}
	if err := request.Tasks[0].Validate(); err != nil {
		return nil, err
	}
	all := []Readiness{
		programReadiness(ctx, "git", "Install git, which `scan --diff`, the hook and `heal` need."),
		programReadiness(ctx, "node", "Install Node.js, which Playwright needs."),
	}
	site, err := s.placeTasks(ctx, request)
	if err != nil {
		return append(all, Readiness{"config", Missing, err.Error()}), context.Cause(ctx)
	}
	config := Readiness{"config", Missing, "No Playwright config was found. Run `npm init playwright`, or start in the folder that has it."}
	if file := site.options.Spec.Config; file != "" {
		config = Readiness{"config", Ready, site.shown(file)}
	}
	specs := Readiness{"specs", Ready, fmt.Sprint(site.specs, " for Playwright")}
	if site.specs == 0 {
		specs = Readiness{"specs", Missing, "No Playwright spec was found. `e2e-review generate` writes one."}
	}
	report, err := task.Run(ctx, request.Tasks, site.options)
	if err != nil {
		return nil, err
	}
	return append(append(all, config, specs), stageReadiness(report, address)...), nil
}

func programReadiness(ctx context.Context, name, remedy string) Readiness {
	version, err := exec.CommandContext(ctx, name, "--version").Output()
	if err != nil {
		return Readiness{name, Missing, remedy}
	}
	return Readiness{name, Ready, strings.TrimSpace(string(version))}
}

func stageReadiness(report task.Report, address string) []Readiness {
	result := report.Tasks[0]
	playwright := Readiness{"playwright", Ready, report.Version}
	browser, app := Readiness{"browser", Untried, "It needs Playwright, and the app's setup."}, Readiness{"app", Untried, "It needs Playwright and a browser."}
	switch report.Progress {
	case task.NotLoaded:
		playwright.State, playwright.Detail = Missing, result.Reason
	case task.Loaded:
		app.State, app.Detail = Missing, result.Reason
	case task.AppStarted:
		browser.State, browser.Detail = Missing, result.Reason
	case task.PageOpened:
		browser.State, browser.Detail = Ready, strings.Join(append([]string{"It starts."}, result.Notes...), " ")
		app.State, app.Detail = Ready, cmp.Or(address, report.BaseURL)
		switch {
		case app.Detail == "":
			app.State, app.Detail = Missing, "The config has no `baseURL`. Set one, or pass `--url`."
		case report.Status >= http.StatusNotFound: // as for Playwright's `webServer`, a refusal of the visitor shows an app that runs
			app.State, app.Detail = Missing, fmt.Sprintf("%s answers with status %d. See the app's log, or name one of its pages with `--url`.", app.Detail, report.Status)
		case result.Verdict != task.Done:
			app.State, app.Detail = Missing, result.Reason+" Start the app, or set `webServer` in the config."
		}
	}
	return []Readiness{playwright, browser, app}
}

// ModelReadiness makes one real call, since a key that is set may not be valid. The prompt holds nothing of the project.
func ModelReadiness(ctx context.Context, client *llm.Client) Readiness {
	prompt := llm.Prompt{Instructions: "Answer with the word OK.", Text: "Are you there?"}
	if _, err := client.Ask(ctx, prompt, func(string) error { return nil }); err != nil {
		return Readiness{"model", Missing, err.Error()}
	}
	return Readiness{"model", Ready, client.Recipients()}
}
