package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"e2e-review/report"
	"e2e-review/report/github"
)

// commentOptions holds the flags of comment.
type commentOptions struct {
	requestFlags
	modelFlags
	pull   github.PullRequest
	apiURL string
	dryRun bool
}

func (a *App) commentCommand() *cobra.Command {
	var options commentOptions
	cmd := &cobra.Command{
		Use:   "comment [PATH...]",
		Short: "Review a GitHub pull request and comment on it",
		Long: `Review what a GitHub pull request changes, keep one summary comment up to date, and comment on the lines.

In GitHub Actions it needs no flags. The token comes from GITHUB_TOKEN or GH_TOKEN. The exit status is that of scan.`,
		Example: `  e2e-review comment --repo OWNER/NAME --pr 12
  e2e-review comment --dry-run --base origin/main`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := refuseEmptyFlags(cmd); err != nil {
				return err
			}
			return a.comment(cmd.Context(), &options, paths)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.pull.Repository, "repo", "", "the repository, as `OWNER/NAME`")
	flags.IntVar(&options.pull.Number, "pr", 0, "the pull request's `NUMBER`")
	flags.StringVar(&options.pull.Base, "base", "", "the `REF` that it merges into")
	flags.StringVar(&options.pull.Head, "head", "", "the `REF` of its last commit")
	flags.StringVar(&options.apiURL, "api-url", "", "the REST API's `URL`, for GitHub Enterprise")
	flags.BoolVar(&options.dryRun, "dry-run", false, "print what would be posted, and post nothing")
	options.requestFlags.declare(a, cmd)
	options.modelFlags.declare(cmd)
	return cmd
}

func (a *App) comment(ctx context.Context, options *commentOptions, paths []string) error {
	request, err := options.request(a, paths)
	if err != nil {
		return err
	}
	if request.Model, err = options.judging(a.logProgress()); err != nil {
		return err
	}
	client, pull, err := options.connect(ctx, a.Stderr)
	if err != nil {
		return err
	}
	request.Diff = pull.Base + "..." + pull.Head
	project, err := a.Service.Open(request)
	if err != nil {
		return err
	}
	change, err := project.OpenChange(ctx)
	if err != nil {
		return err
	}
	defer change.Close()
	result, err := project.ReviewChange(ctx, change)
	a.tellUsage(request.Model)
	if err != nil {
		return err
	}
	result.Dir = result.Root // GitHub's paths start there
	commented := github.Review{Report: &result.Report, Change: change, Scope: project.Scope, Home: pull.Home(options.api())}
	if err := a.deliver(ctx, options, client, pull, commented); err != nil {
		return err
	}
	a.tell("%s", report.Summarize(result.Review).Line())
	a.tellGap(&result.Report)
	return verdict(result)
}

func (a *App) deliver(ctx context.Context, options *commentOptions, client *github.Client, pull github.PullRequest, commented github.Review) (err error) {
	if options.dryRun {
		err = a.preview(ctx, client, pull, commented)
	} else {
		err = a.post(ctx, client, pull, commented)
	}
	switch {
	case errors.Is(err, github.ErrOtherHead) && options.pull.Head == "":
		a.tell("Nothing is posted: %v.", err) // the newer commit has its own run
		return nil
	case errors.Is(err, github.ErrReadOnly):
		a.tell("Showing annotations instead: %v.", err)
		return report.GitHub(a.Stdout, commented.Report)
	}
	return err
}

// connect completes the pull request from the flags, the job's event and GitHub, in that order.
// The client is nil for a dry run that has no pull request to read.
func (o *commentOptions) connect(ctx context.Context, log io.Writer) (*github.Client, github.PullRequest, error) {
	pull, err := o.named()
	if err != nil {
		return nil, pull, err
	}
	token := strings.TrimSpace(cmp.Or(os.Getenv("GITHUB_TOKEN"), os.Getenv("GH_TOKEN")))
	named := pull.Repository != "" && pull.Number > 0
	switch {
	case o.dryRun && pull.Base != "" && (!named || token == ""):
		return nil, pull, nil
	case !named:
		return nil, pull, errors.New("no pull request is known: run this on a pull_request event, name one with --repo and --pr, " +
			"or try --dry-run --base REF")
	case token == "":
		return nil, pull, errors.New("set GITHUB_TOKEN to a token that may write to pull requests")
	}
	client, err := github.NewClient(o.api(), token, log)
	if err != nil || pull.Base != "" && pull.Head != "" {
		return client, pull, err
	}
	current, err := client.Current(ctx, pull)
	pull.Base, pull.Head = cmp.Or(pull.Base, current.Base), cmp.Or(pull.Head, current.Head)
	return client, pull, err
}

func (o *commentOptions) api() string {
	return cmp.Or(o.apiURL, os.Getenv("GITHUB_API_URL"), "https://api.github.com")
}

func (o *commentOptions) named() (github.PullRequest, error) {
	job, err := github.FromActions()
	pull := o.pull
	pull.Repository, pull.Number = cmp.Or(pull.Repository, job.Repository), cmp.Or(pull.Number, job.Number)
	if pull.Repository == job.Repository && pull.Number == job.Number {
		pull.Base, pull.Head = cmp.Or(pull.Base, job.Base), cmp.Or(pull.Head, job.Head)
	}
	return pull, err
}

func (a *App) preview(ctx context.Context, client *github.Client, pull github.PullRequest, commented github.Review) (err error) {
	plan := commented.FirstPlan()
	if client != nil {
		plan, err = client.Plan(ctx, pull, commented)
	}
	if err == nil {
		_, err = fmt.Fprint(a.Stdout, plan)
	}
	return err
}

func (a *App) post(ctx context.Context, client *github.Client, pull github.PullRequest, commented github.Review) error {
	if err := commented.AppendStepSummary(); err != nil {
		a.tell("Cannot write the job's summary page: %v.", err)
	}
	plan, err := client.Plan(ctx, pull, commented)
	if err != nil {
		return err
	}
	outcome, err := client.Post(ctx, pull, plan)
	if err != nil {
		return err
	}
	a.tell("%s#%d is up to date: %d inline comment(s) posted, %d updated.", pull.Repository, pull.Number, outcome.Posted, outcome.Updated)
	if outcome.Rejected > 0 {
		a.tell("GitHub rejected %d inline comment(s); their findings are in the summary.", outcome.Rejected)
	}
	return nil
}
