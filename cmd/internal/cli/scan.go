package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"e2e-review/cmd/internal/review"
	"e2e-review/scanner/config"
)

// scanOptions holds the flags of scan.
type scanOptions struct {
	requestFlags
	outputFlags
	fixFlags
	changeFlags
	baselineFlags
	modelFlags
}

func (a *App) scanCommand() *cobra.Command {
	var options scanOptions
	cmd := &cobra.Command{
		Use:   "scan [PATH...]",
		Short: "Review the E2E tests in files and folders",
		Long: `Review the Playwright and Cypress tests in files and folders, by default the current one.

Exit status: 0 nothing reaches the threshold, 1 a finding does, 2 the review could not be done.`,
		Example: `  e2e-review scan tests/
  e2e-review scan --diff origin/main
  e2e-review scan --diff origin/main --model anthropic:NAME
  e2e-review scan --only p0 --all
  e2e-review scan --format html --output report.html
  e2e-review scan --format sarif --output e2e-review.sarif`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := refuseEmptyFlags(cmd); err != nil {
				return err
			}
			return a.scan(cmd.Context(), &options, paths)
		},
	}
	cmd.Flags().SortFlags = false
	options.outputFlags.declare(cmd)
	options.requestFlags.declare(a, cmd)
	options.fixFlags.declare(cmd)
	options.changeFlags.declare(cmd)
	options.baselineFlags.declare(cmd)
	options.modelFlags.declare(cmd)
	return cmd
}

func (a *App) scan(ctx context.Context, options *scanOptions, paths []string) error {
	request, err := options.request(a, paths)
	if err != nil {
		return err
	}
	if err := options.nameChange(ctx, &request, a.Stdin); err != nil {
		return err
	}
	out, err := options.destination()
	if err != nil {
		return err
	}
	if err := options.checkBaselineFlags(out); err != nil {
		return err
	}
	request.WithSources = out.format.ShowsSources()
	if options.fix || options.dryRun {
		return a.fix(ctx, options, request, out)
	}
	progress := a.startProgress()
	request.Progress = progress.update
	if request.Model, err = options.judging(progress); err != nil {
		progress.stop()
		return err
	}
	result, err := a.review(ctx, options, request)
	progress.stop()
	a.tellUsage(request.Model)
	if err != nil {
		return err
	}
	if err := a.write(out, &result.Report); err != nil {
		return err
	}
	if options.writeBaseline != "" {
		a.tellBaseline(options.writeBaseline, result)
		return nil
	}
	return verdict(result)
}

// review runs the kind of review that the flags ask for.
func (a *App) review(ctx context.Context, options *scanOptions, request review.Request) (*review.Result, error) {
	if options.writeBaseline != "" {
		return a.Service.WriteBaseline(ctx, request, options.writeBaseline, options.acceptNew)
	}
	return untilInterrupt(ctx, func() (*review.Result, error) { return a.Service.Review(ctx, request) })
}

// verdict gives the exit status of a review that has been reported.
func verdict(result *review.Result) error {
	switch {
	case result.Incomplete():
		return statusNotDone
	case result.Failed:
		return statusFindings
	}
	return nil
}

// refuseEmptyFlags catches an unset variable in a script, which would silently bring back the default.
func refuseEmptyFlags(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Value.String() == "" {
			err = fmt.Errorf("--%s needs a value", flag.Name)
		}
	})
	return err
}

// requestFlags are the flags that say which findings count. Any command that reviews can declare them.
type requestFlags struct {
	only, ignore        []string
	failOn, baseline    string
	noBaseline, noCache bool
}

func (f *requestFlags) declare(a *App, cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.failOn, "fail-on", "", "what fails the run: a `LIST` of IDs and p0, p0-candidate, p1, p2 or none (default "+string(config.DefaultThreshold)+")")
	flags.StringArrayVar(&f.only, "only", nil, "report only a `LIST` of levels and patterns, such as p0 or 4f,9")
	flags.StringArrayVar(&f.ignore, "ignore", nil, "leave out the patterns with these `IDS`")
	flags.StringVar(&f.baseline, "baseline", "", "hide the findings recorded in `FILE`")
	flags.BoolVar(&f.noBaseline, "no-baseline", false, "show the findings that the config's baseline hides")
	flags.BoolVar(&f.noCache, "no-cache", false, "analyse every file and ask a model afresh, and store nothing")
	completeFlag(cmd, "fail-on", a.completeWithLevels(config.Levels...))
	completeFlag(cmd, "only", a.completeWithLevels("p0", "p1", "p2"))
	completeFlag(cmd, "ignore", a.completeIDs)
}

func (f *requestFlags) request(a *App, paths []string) (request review.Request, err error) {
	request = review.Request{Paths: paths, Only: f.only, Ignore: f.ignore, Baseline: f.baseline, NoBaseline: f.noBaseline, NoCache: f.noCache}
	if f.failOn != "" {
		request.FailOn, err = a.Service.Rules().ParseThreshold(f.failOn)
	}
	return request, err
}
