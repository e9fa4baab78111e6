package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"e2e-review/browser/task"
	"e2e-review/browser/verify"
	"e2e-review/cmd/internal/review"
	"e2e-review/report"
	"e2e-review/scanner/suggest"
)

const taskWarning = `This command RUNS THE PROJECT'S CODE: its config, web server, setup projects and fixtures.
Use it only on code that you trust. It works in a disposable copy, but a page's writes reach the app for real.`

// taskOptions are the flags of run, generate and doctor.
type taskOptions struct {
	review.TaskRequest
	modelFlags
	browser     review.VerifyRequest
	url, format string
}

func (a *App) runCommand() *cobra.Command {
	var options taskOptions
	cmd := &cobra.Command{
		Use:   "run TASK.json... | --url URL GOAL",
		Short: "Do a task in a real browser, and keep the evidence",
		Long: `Do a task in a real browser: its steps, its goal, its checks and its clean-up. Nothing is written into the project.
Explicit steps need no model. A goal in words needs --model.

` + taskWarning + `

Exit status: 0 passed or done (it has no checks), 1 failed, 2 blocked.`,
		Example: `  e2e-review run tasks/add-task.json
  e2e-review run --url /settings "Change the name to Ida" --model anthropic:NAME`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.doTasks(cmd, args, &options, a.Service.RunTasks)
		},
	}
	options.declareForTasks(cmd)
	return cmd
}

func (a *App) generateCommand() *cobra.Command {
	var options taskOptions
	cmd := &cobra.Command{
		Use:   "generate --output SPEC TASK.json... | --url URL GOAL",
		Short: "Write a Playwright test for a task, proven able to fail",
		Long: `Do a task as run does, and write it as a Playwright spec in the project's style. Where the task has no check, the
test asserts what its last action changed. The spec is written only if it has no P0 or P1, stays green, and passes verify.

` + taskWarning + `

Exit status: 0 the spec is written, 1 the task failed or no spec passed the gates, 2 blocked.`,
		Example: `  e2e-review generate tasks/add-task.json --output tests/add-task.spec.ts`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.Output == "" {
				return errors.New("name the new spec with --output, such as `--output tests/add-task.spec.ts`")
			} else if options.Attempts < 1 {
				return errors.New("--attempts needs a number of at least 1")
			}
			return a.doTasks(cmd, args, &options, a.generate)
		},
	}
	cmd.Flags().StringVar(&options.Output, "output", "", "the new spec's `FILE`")
	cmd.Flags().IntVar(&options.Attempts, "attempts", task.DefaultAttempts, "try at most `N` specs")
	options.declareForTasks(cmd)
	return cmd
}

var plainFormats = []string{"text", "json"}

// declareForBrowser leaves out the flags of verify that have no meaning for a task.
func (o *taskOptions) declareForBrowser(cmd *cobra.Command, more ...string) {
	flags, all := cmd.Flags(), &cobra.Command{}
	flags.SortFlags = false
	flags.StringVar(&o.Like, "like", "", "take the fixtures, style and Playwright project of this `SPEC` (default: the most fitting)")
	flags.DurationVar(&o.browser.Budget, "timeout", task.DefaultBudget, "the `TIME` budget of the whole run")
	declareRunFlags(all, &o.browser)
	for _, name := range append([]string{"project", "chromium", "allow-remote", "allow-host"}, more...) {
		flags.AddFlag(all.Flags().Lookup(name))
	}
	flags.StringVar(&o.format, "format", "text", "the `FORMAT`: text, json")
	completeFlag(cmd, "format", oneOf(plainFormats))
}

func (o *taskOptions) declareForTasks(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&o.url, "url", "", "start at this `URL` or path, and take the argument as a goal in words")
	flags.StringVar(&o.StorageState, "storage-state", "", "start signed in, with the cookies and storage in this `FILE`")
	o.declare(cmd)
	flags.Lookup("model").Usage = "send a goal and its pages to a model: `SPEC` is as for scan"
	flags.IntVar(&o.MaxActions, "max-actions", task.DefaultActions, "take at most `N` actions in all")
	o.declareForBrowser(cmd, "workers")
}

// prepare checks the flags. The context that it gives lets a run end its processes, also when the terminal closes.
func (a *App) prepare(cmd *cobra.Command, o *taskOptions) (context.Context, context.CancelFunc, error) {
	o.browser.Checks, o.browser.Repeat = verify.DefaultChecks(), 2
	if err := cmp.Or(refuseEmptyFlags(cmd), completeVerifyRequest(&o.browser, nil)); err != nil {
		return nil, nil, err
	} else if o.browser.Budget <= 0 {
		return nil, nil, errors.New("--timeout needs a time above zero, such as 5m")
	} else if o.format = strings.ToLower(o.format); !slices.Contains(plainFormats, o.format) {
		return nil, nil, suggest.Unknown("format", o.format, plainFormats)
	}
	o.Options.Options = o.browser.Options
	o.Progress = func(step string) { a.tell("%s", step) }
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	return ctx, stop, nil
}

func readTasks(args []string, address string) (tasks []task.Task, err error) {
	if address != "" && len(args) == 1 {
		t := task.Task{URL: address, Goal: args[0]}
		return []task.Task{t}, t.Validate()
	} else if address != "" || len(args) == 0 {
		return nil, errors.New("name a task's file, or give --url and one goal in quotes")
	}
	for _, name := range args {
		saved, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		t, err := task.Parse(name, saved)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, t)
	}
	return tasks, nil
}

func (a *App) doTasks(cmd *cobra.Command, args []string, o *taskOptions, do func(context.Context, review.TaskRequest) (task.Report, error)) error {
	ctx, stop, err := a.prepare(cmd, o)
	if err != nil {
		return err
	}
	defer stop()
	if o.MaxActions < 1 {
		return errors.New("--max-actions needs a number of at least 1")
	} else if o.Tasks, err = readTasks(args, o.url); err != nil {
		return err
	}
	judging, err := o.judging(a.logProgress())
	if err != nil {
		return err
	} else if judging != nil {
		o.Model = judging.Client
	}
	result, err := do(ctx, o.TaskRequest)
	a.tellUsage(judging)
	if result.Verdict != "" {
		err = errors.Join(err, a.show(o.format, result, describeTasks(result)))
	}
	return cmp.Or(err, map[task.Verdict]error{task.Failed: statusFindings, task.Blocked: statusNotDone}[result.Verdict])
}

func (a *App) generate(ctx context.Context, request review.TaskRequest) (task.Report, error) {
	result, err := a.Service.Generate(ctx, request)
	if err != nil || result.Spec == "" {
		return result, err
	}
	if err := os.MkdirAll(filepath.Dir(request.Output), 0o777); err != nil {
		return result, err
	}
	file, err := os.OpenFile(request.Output, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return result, err
	}
	_, err = file.WriteString(result.Spec)
	if err = errors.Join(err, file.Close()); err == nil {
		result.Written = request.Output
	}
	return result, err
}

// show prints a value as JSON, or else some lines.
func (a *App) show(format string, value any, lines []string) error {
	if format == "json" {
		encoder := json.NewEncoder(a.Stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(report.Plain(line) + "\n")
	}
	_, err := io.WriteString(a.Stdout, text.String())
	return err
}

func describeTasks(r task.Report) (lines []string) {
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, t := range r.Tasks {
		add("[%s] %s", t.Verdict, t.Name)
		for i, step := range t.Steps {
			add("  %d. %s%s", i+1, strings.TrimPrefix(step.Code, "await "), map[bool]string{false: "  <- did not hold"}[step.Held])
		}
		for _, name := range slices.Sorted(maps.Keys(t.Extracted)) {
			add("  %s = %q", name, t.Extracted[name])
		}
		for _, note := range append([]string{t.Reason}, t.Notes...) {
			if note != "" {
				add("  %s", note)
			}
		}
		add("")
	}
	for i, attempt := range r.Attempts {
		add("Attempt %d: %s", i+1, attempt.Outcome)
	}
	if r.Spec != "" {
		lines = slices.Concat(lines, []string{""}, strings.Split(r.Spec, "\n"))
	}
	if r.Evidence != "" {
		add("Evidence: %s", r.Evidence)
	}
	switch {
	case r.Written != "":
		add("Wrote %s", r.Written)
	case r.Reason != "":
		add("No spec was written (%s). %s", r.Verdict, r.Reason)
	default:
		add("Verdict: %s", r.Verdict)
	}
	return lines
}
