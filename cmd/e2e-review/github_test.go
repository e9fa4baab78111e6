package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"e2e-review/report/github/githubtest"
)

// github stands for GitHub in a script. The pull request merges topic into main, in the repository $WORK/origin.
//
//	github event      sets the environment of a pull_request job, for the branches as they are now
//	github comments   prints every comment, and how many writes were tried since the last time
func github(ts *testscript.TestScript, _ bool, args []string) {
	server, _ := ts.Value(serverKey{}).(func() *githubtest.Server)
	switch strings.Join(args, " ") {
	case "event":
		ts.Check(ts.Exec("git", "-C", ts.Getenv("WORK")+"/origin", "rev-parse", "main", "topic"))
		commits := strings.Fields(ts.ReadFile("stdout"))
		for name, value := range map[string]string{
			"GITHUB_API_URL": server().API, "GITHUB_SERVER_URL": strings.TrimSuffix(server().API, "/api/v3"),
			"GITHUB_REPOSITORY": githubtest.Repository, "GITHUB_TOKEN": githubtest.Token, "READ_ONLY_TOKEN": githubtest.ReadOnlyToken,
			"GITHUB_EVENT_PATH": ts.Getenv("WORK") + "/event.json", "GITHUB_STEP_SUMMARY": ts.Getenv("WORK") + "/step.md",
			"BASE": commits[0], "HEAD": commits[1], "NUMBER": strconv.Itoa(githubtest.Number),
		} {
			ts.Setenv(name, value)
		}
		event := `{"pull_request": {"number": $NUMBER, "base": {"sha": "$BASE"}, "head": {"sha": "$HEAD"}}}`
		ts.Check(os.WriteFile(ts.Getenv("GITHUB_EVENT_PATH"), []byte(os.Expand(event, ts.Getenv)), 0o600))
	case "comments":
		_, err := fmt.Fprint(ts.Stdout(), server().Transcript())
		ts.Check(err)
	default:
		ts.Fatalf("usage: github event|comments")
	}
}

type serverKey struct{}

// setUpGitHub gives a script the action's scripts in $ACTION, and a server that starts when it is first used.
func setUpGitHub(env *testscript.Env) error {
	env.Values[serverKey{}] = sync.OnceValue(func() *githubtest.Server {
		return githubtest.New(filepath.Join(env.WorkDir, "origin"), env.Defer)
	})
	action, err := filepath.Abs("../../packaging/action")
	env.Setenv("ACTION", action)
	return err
}
