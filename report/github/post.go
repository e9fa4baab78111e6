package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"

	"e2e-review/report"
)

// Reasons why a review is not posted.
var (
	ErrReadOnly  = errors.New("the token may not comment, as on a pull request from a fork or without `pull-requests: write`")
	ErrOtherHead = errors.New("the reviewed commit is not the pull request's head")
)

// Plan reads the pull request's comments, and gives the writes that would bring ours up to date.
func (c *Client) Plan(ctx context.Context, pull PullRequest, review Review) (*Plan, error) {
	current, err := c.Current(ctx, pull)
	if err != nil {
		return nil, asReadOnly(err)
	}
	if current.Head != review.Change.HeadCommit {
		return nil, fmt.Errorf("%w, which is %s", ErrOtherHead, report.Plain(current.Head))
	}
	login, err := c.login(ctx)
	if err != nil {
		return nil, asReadOnly(err)
	}
	own := map[string][]postedComment{}
	for _, kind := range []string{"issues", "pulls"} {
		all, err := c.comments(ctx, pull.path(kind, "/comments"))
		if err != nil {
			return nil, asReadOnly(err)
		}
		own[kind] = slices.DeleteFunc(all, func(comment postedComment) bool { return comment.User.Login != login })
	}
	return review.plan(own["issues"], own["pulls"]), nil
}

func asReadOnly(err error) error {
	if refused(err, http.StatusForbidden) {
		return fmt.Errorf("%w (%w)", ErrReadOnly, err)
	}
	return err
}

// Outcome counts the inline comments of a run.
type Outcome struct{ Posted, Updated, Rejected int }

// Post carries out a plan. The summary, which holds every finding, goes first: nothing after it can lose the review.
func (c *Client) Post(ctx context.Context, pull PullRequest, plan *Plan) (Outcome, error) {
	var outcome Outcome
	if err := c.postSummary(ctx, pull, plan.summary); err != nil {
		return outcome, asReadOnly(err)
	}
	if err := c.postInline(ctx, pull, plan, &outcome); err != nil {
		return outcome, asReadOnly(err)
	}
	for _, comment := range plan.edited {
		switch err := c.edit(ctx, pull, "pulls", comment); {
		case err == nil:
			outcome.Updated++
		case !refused(err, http.StatusNotFound): // somebody deleted it meanwhile
			return outcome, asReadOnly(err)
		}
	}
	return outcome, nil
}

func (c *Client) postSummary(ctx context.Context, pull PullRequest, summary *postedComment) error {
	switch {
	case summary == nil:
		return nil
	case summary.ID != 0:
		return c.edit(ctx, pull, "issues", *summary)
	}
	return c.write(ctx, http.MethodPost, pull.path("issues", "/comments"), map[string]string{"body": summary.Body})
}

func (c *Client) edit(ctx context.Context, pull PullRequest, kind string, comment postedComment) error {
	path := fmt.Sprintf("/repos/%s/%s/comments/%d", pull.Repository, kind, comment.ID)
	return c.write(ctx, http.MethodPatch, path, map[string]string{"body": comment.Body})
}

// postInline sends one review, and so one notification. GitHub rejects all of it for one bad anchor, and does not
// say which, so then each comment is tried by itself.
func (c *Client) postInline(ctx context.Context, pull PullRequest, plan *Plan, outcome *Outcome) error {
	if len(plan.added) == 0 {
		return nil
	}
	err := c.write(ctx, http.MethodPost, pull.path("pulls", "/reviews"), map[string]any{
		"commit_id": plan.commit, "event": "COMMENT", "comments": plan.added,
		"body": "e2e-review has new findings on these lines. Its summary comment holds the whole review.",
	})
	if err == nil {
		outcome.Posted = len(plan.added)
	}
	if !refused(err, http.StatusUnprocessableEntity) {
		return err
	}
	for _, comment := range plan.added {
		comment.CommitID = plan.commit
		switch err := c.write(ctx, http.MethodPost, pull.path("pulls", "/comments"), comment); {
		case err == nil:
			outcome.Posted++
		case refused(err, http.StatusUnprocessableEntity):
			outcome.Rejected++
		default:
			return err
		}
	}
	return nil
}

const stepSummaryLimit = 1 << 20

// AppendStepSummary adds the review to the job's page. Outside GitHub Actions it does nothing.
func (r Review) AppendStepSummary() error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	used, seekErr := file.Seek(0, io.SeekEnd)
	contract := *r.Report
	contract.MaxBytes, contract.Posted = max(stepSummaryLimit-int(used), 1), true
	return errors.Join(seekErr, report.Markdown(file, &contract), file.Close())
}
