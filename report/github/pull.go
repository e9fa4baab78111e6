package github

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"

	"e2e-review/scanner/source"
)

// PullRequest names a pull request and its commits.
type PullRequest struct {
	Repository string // OWNER/NAME
	Number     int
	Base, Head string
}

type pullPayload struct {
	Number     int
	Base, Head struct{ SHA string }
}

// FromActions reads what a GitHub Actions job knows of its pull request. Elsewhere, that is nothing.
// Head is the branch's own commit, never the merge commit that the job has checked out.
func FromActions() (PullRequest, error) {
	var event struct {
		Pull  pullPayload `json:"pull_request"`
		Issue struct {
			Number int
			Pull   *struct{} `json:"pull_request"`
		}
	}
	if path := os.Getenv("GITHUB_EVENT_PATH"); path != "" {
		saved, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(saved, &event)
		}
		if err != nil {
			return PullRequest{}, fmt.Errorf("cannot read the event in GITHUB_EVENT_PATH: %w", err)
		}
	}
	if event.Issue.Pull != nil {
		event.Pull.Number = cmp.Or(event.Pull.Number, event.Issue.Number)
	}
	return PullRequest{os.Getenv("GITHUB_REPOSITORY"), event.Pull.Number, event.Pull.Base.SHA, event.Pull.Head.SHA}, nil
}

var repositoryName = source.Regexp(`^\w[\w-]*/\.*[\w-][\w.-]*$`)

// Current gives the pull request with the commits that GitHub has for it now.
func (c *Client) Current(ctx context.Context, pull PullRequest) (PullRequest, error) {
	if !repositoryName().MatchString(pull.Repository) {
		return pull, fmt.Errorf("the repository %q is not of the form OWNER/NAME", pull.Repository)
	}
	var answer pullPayload
	_, err := c.call(ctx, request{method: http.MethodGet, address: c.api + pull.path("pulls", ""), answer: &answer})
	pull.Base, pull.Head = answer.Base.SHA, answer.Head.SHA
	return pull, err
}

// Home gives the address of the repository's page on the server of a REST API, or "" if the repository is not known.
func (p PullRequest) Home(api string) string {
	if !repositoryName().MatchString(p.Repository) {
		return ""
	}
	// An Enterprise Server has its API under a path, and the others on a host of its own.
	server, underPath := strings.CutSuffix(strings.TrimSuffix(api, "/"), "/api/v3")
	if !underPath {
		server = strings.Replace(server, "://api.", "://", 1)
	}
	return server + "/" + p.Repository
}

// path gives the pull request's address among the "pulls" or the "issues".
func (p PullRequest) path(kind, rest string) string {
	return fmt.Sprintf("/repos/%s/%s/%d%s", p.Repository, kind, p.Number, rest)
}
