package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"e2e-review/browser/verify"
	"e2e-review/cmd/internal/review"
	"e2e-review/report"
	"e2e-review/scanner/finding"
)

type healOptions struct {
	review.HealRequest
	outputFlags
	modelFlags
	dryRun bool
}

func (a *App) healCommand() *cobra.Command {
	options := healOptions{outputFlags: outputFlags{formats: report.HealingFormats}}
	cmd := &cobra.Command{
		Use:   "heal [SPEC[:LINE]...]",
		Short: "Repair Playwright tests that have drifted or cannot fail, and never hide a bug",
		Long: `Run Playwright tests, and repair those that are red only because they have drifted from the app, and those that
are green and cannot fail. A test that is red because the app is broken is left as it is. With no path, it takes the
whole suite.

A repair is written only if it weakens nothing, the test is green twice, verify does not fail it, and the other tests
that it alters stay green.

This command RUNS THE PROJECT'S CODE: its config, web server, setup projects and tests.
Use it only on code that you trust. It works in a disposable copy, but the tests' writes reach the app for real.

Exit status: 0 all are healthy or healed, 1 a regression or an unhealed test, 2 a test could not be tried.`,
		Example: `  e2e-review heal tests/tasks.spec.ts:8
  e2e-review heal --last-failed --dry-run > repairs.patch
  e2e-review heal --model anthropic:NAME`,
		RunE: func(cmd *cobra.Command, specs []string) error {
			if err := refuseEmptyFlags(cmd); err != nil {
				return err
			}
			switch {
			case cmd.Flags().Changed("timeout") && options.Budget <= 0:
				return errors.New("--timeout needs a time above zero, such as 5m")
			case options.Attempts < 1:
				return errors.New("--attempts needs a number of at least 1")
			}
			options.Checks, options.Repeat = verify.DefaultChecks(), 2
			if err := completeVerifyRequest(&options.VerifyRequest, specs); err != nil {
				return err
			}
			return a.heal(cmd.Context(), &options)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&options.LastFailed, "last-failed", false, "take only the tests that failed in Playwright's last run")
	flags.BoolVar(&options.dryRun, "dry-run", false, "print the repairs as a patch, and change nothing")
	options.modelFlags.declare(cmd)
	flags.Lookup("model").Usage = "send what the rules cannot mend, with its page, to a model: `SPEC` is as for scan"
	flags.IntVar(&options.Attempts, "attempts", 3, "ask a model about one test at most `N` times")
	flags.DurationVar(&options.Budget, "timeout", 0, "the `TIME` budget of the whole run (default: 10m, and 3m for each test)")
	declareRunFlags(cmd, &options.VerifyRequest)
	options.outputFlags.declare(cmd)
	return cmd
}

func (a *App) heal(ctx context.Context, options *healOptions) error {
	out, err := options.destination()
	if err != nil {
		return err
	}
	judging, err := options.judging(a.logProgress())
	if err != nil {
		return err
	} else if judging != nil {
		options.Model = judging.Client
	}
	// The run must end its processes first, also on a second Ctrl-C or when the terminal closes.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	options.WithSources = out.format.ShowsSources()
	options.Progress = func(step string) { a.tell("%s", step) }
	healing, err := a.Service.Heal(ctx, options.HealRequest)
	a.tellUsage(judging)
	if err != nil {
		return err
	}
	var notSaved error
	if !options.dryRun {
		notSaved = healing.Save()
	}
	if err := errors.Join(a.writeHealing(out, healing, options.dryRun), notSaved); err != nil {
		return err
	}
	switch h := healing.Healing; {
	case h.Count(finding.Regression)+h.Count(finding.Unhealed) > 0:
		return statusFindings
	case h.Count(finding.Untried) > 0:
		return statusNotDone
	case len(h.Tests) == 0:
		return errors.New("there is no Playwright test to run")
	}
	return nil
}

// writeHealing keeps stdout for the patch of a dry run, unless that is asked to hold a report which has the patch.
func (a *App) writeHealing(out destination, healing *review.Healing, dryRun bool) error {
	r, reader := &healing.Report, a.Stdout
	r.All = out.all
	isText := out.format.Name == report.HealingFormats[0].Name
	if dryRun && (isText || out.file != "") {
		if err := a.writePatch(healing); err != nil {
			return err
		}
		reader = a.Stderr
	}
	if out.file != "" || !isText {
		a.tell("%s", r.Healing.Line())
	}
	if out.file != "" {
		return writeFile(out, r)
	}
	screen := terminalFor(reader)
	r.Color, r.Width = screen.Color, screen.Width
	return out.format.Write(reader, r)
}

func (a *App) writePatch(healing *review.Healing) error {
	patch := healing.Healing.Patch
	if _, isScreen := screenWidth(a.Stdout); isScreen {
		patch = plainLines(patch)
	}
	if healing.ShowsSecret {
		a.tell("The patch has a credential masked, so it will not apply. Without --dry-run, the repair is written.")
	}
	_, err := io.WriteString(a.Stdout, patch)
	return err
}
