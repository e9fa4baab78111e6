package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"e2e-review/browser/verify"
	"e2e-review/cmd/internal/review"
	"e2e-review/report"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

func (a *App) verifyCommand() *cobra.Command {
	var request review.VerifyRequest
	var output outputFlags
	var shard string
	cmd := &cobra.Command{
		Use:   "verify [SPEC[:LINE]...]",
		Short: "Run Playwright tests against faults, to see whether they can fail",
		Long: `Run Playwright tests, first as they are and then against faults, and report which faults each noticed.
With no path, it verifies the whole suite.

This command RUNS THE PROJECT'S CODE: its config, web server, setup projects and tests.
Use it only on code that you trust. It works in a disposable copy, but the tests' writes reach the app for real.

  V2  each check is followed by its negation
  V3  the action that the title is about is left out
  V4  the writes of that action fail, or are never sent
  V5  the test runs alone, several times (only on request)
  V6  the data or the content that the test looks at is taken away

Exit status: 0 passed or unproven, 1 failed (a fault went unnoticed), 2 blocked (a test could not be tried).`,
		Example: `  e2e-review verify tests/tasks.spec.ts:8
  e2e-review verify tests/tasks.spec.ts --checks V3,V5
  e2e-review verify --diff origin/main --format markdown
  e2e-review verify --shard 1/4 --format json --output shard-1.json`,
		RunE: func(cmd *cobra.Command, specs []string) error {
			if err := refuseEmptyFlags(cmd); err != nil {
				return err
			}
			if cmd.Flags().Changed("timeout") && request.Budget <= 0 {
				return errors.New("--timeout needs a time above zero, such as 5m")
			}
			if err := cmp.Or(parseShard(shard, &request.Shard), completeVerifyRequest(&request, specs)); err != nil {
				return err
			}
			return a.verify(cmd.Context(), request, &output)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&request.Checks, "checks", verify.DefaultChecks(), "the `CHECKS` to make")
	flags.StringVar(&request.Diff, "diff", "", "verify the tests that `BASE` or BASE..HEAD adds or alters")
	flags.IntVar(&request.Repeat, "repeat", 5, "V5 runs a test `N` times")
	flags.DurationVar(&request.Budget, "timeout", 0, "the `TIME` budget of the whole run (default: 10m, and 1m for each test)")
	flags.StringVar(&shard, "shard", "", "verify only part `I/N` of the tests, for merge to join")
	declareRunFlags(cmd, &request)
	output.declare(cmd)
	completeFlag(cmd, "checks", oneOf(verify.CheckIDs()))
	return cmd
}

// declareRunFlags declares the flags of any command that runs a project's tests.
func declareRunFlags(cmd *cobra.Command, request *review.VerifyRequest) {
	flags := cmd.Flags()
	flags.StringVar(&request.Workers, "workers", "", "run `N` tests at once, or a share of the cores such as 50% (default: the project's)")
	flags.StringVar(&request.Project, "project", "", "the Playwright project's `NAME` (default: the first that uses Chromium)")
	flags.StringVar(&request.Config, "playwright-config", "", "the Playwright config `FILE` (default: the one that governs the spec)")
	flags.StringVar(&request.Chromium, "chromium", "", "run this Chromium `PROGRAM` (default: $E2E_REVIEW_CHROMIUM, else the project's)")
	flags.BoolVar(&request.AllowRemote, "allow-remote", false, "allow an app that is not on this machine")
	flags.StringSliceVar(&request.AllowHosts, "allow-host", nil, "let writes reach these `HOSTS` too")
	flags.StringArrayVar(&request.IgnoreWrites, "ignore-write", nil, "V4 passes over writes whose method and path hold `TEXT`")
}

var (
	specWithLine = source.Regexp(`^(.+?):([1-9]\d{0,8})(:\d+)?$`) // a column, as reports print it, is accepted and ignored
	shardOfTotal = source.Regexp(`^([1-9]\d{0,5})/([1-9]\d{0,5})$`)
	workerCount  = source.Regexp(`^([1-9]\d{0,3}%?)?$`)
)

func parseShard(text string, shard *finding.Shard) error {
	if match := shardOfTotal().FindStringSubmatch(text); match != nil {
		shard.Index, _ = strconv.Atoi(match[1]) // the pattern admits only numbers that fit
		shard.Total, _ = strconv.Atoi(match[2])
	}
	if text != "" && (shard.Total == 0 || shard.Index > shard.Total) {
		return fmt.Errorf("--shard takes a part from 1 up to their number, such as 2/4, not %q", text)
	}
	return nil
}

func targetsOf(specs []string) (targets []review.Target) {
	for _, spec := range specs {
		target := review.Target{Path: spec}
		if match := specWithLine().FindStringSubmatch(spec); match != nil {
			target.Path = match[1]
			target.Line, _ = strconv.Atoi(match[2]) // the pattern admits only numbers that fit
		}
		targets = append(targets, target)
	}
	return targets
}

// completeVerifyRequest adds the arguments to the flags, and checks both.
func completeVerifyRequest(request *review.VerifyRequest, specs []string) (err error) {
	request.Targets = targetsOf(specs)
	for i, check := range request.Checks {
		if request.Checks[i] = strings.ToUpper(strings.TrimSpace(check)); !slices.Contains(verify.CheckIDs(), request.Checks[i]) {
			return fmt.Errorf("unknown check %q; --checks takes %s", check, strings.Join(verify.CheckIDs(), ", "))
		}
	}
	for _, host := range request.AllowHosts {
		if strings.Contains(host, "/") || strings.Count(host, ":") == 1 {
			return fmt.Errorf("--allow-host takes a host's name or address without scheme or port, not %q", host)
		}
	}
	switch {
	case !workerCount().MatchString(request.Workers):
		return fmt.Errorf("--workers takes a number or a percentage, not %q", request.Workers)
	case len(request.Checks) == 0:
		return errors.New("--checks needs a value")
	case request.Repeat < 2:
		return errors.New("--repeat needs a number of at least 2")
	}
	request.Chromium, err = findChromium(request.Chromium)
	return err
}

// findChromium gives the path of the browser that a flag or the environment names, or "" if neither does.
func findChromium(name string) (string, error) {
	if name = cmp.Or(name, os.Getenv("E2E_REVIEW_CHROMIUM")); name == "" {
		return "", nil
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("there is no Chromium to run at %q", name)
	}
	return filepath.Abs(path)
}

func (a *App) verify(ctx context.Context, request review.VerifyRequest, output *outputFlags) error {
	out, err := output.destination()
	if err != nil {
		return err
	}
	// The run must end its processes first, also on a second Ctrl-C or when the terminal closes.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	request.WithSources = out.format.ShowsSources()
	request.Progress = func(step string) { a.tell("%s", step) }
	result, err := a.Service.Verify(ctx, request)
	if err != nil {
		return err
	}
	return a.writeVerdicts(out, &result.Report)
}

// writeVerdicts reports what ran, and gives the exit status.
func (a *App) writeVerdicts(out destination, result *report.Report) error {
	if err := a.write(out, result); err != nil {
		return err
	}
	if out.file != "" || out.format.Name != "text" {
		a.tell("%s", result.Runtime.Line())
	}
	if result.Incomplete() {
		return statusNotDone
	}
	return map[finding.Status]error{finding.Failed: statusFindings, finding.Blocked: statusNotDone}[result.Runtime.Verdict]
}
