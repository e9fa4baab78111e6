package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(ownCache{m}, map[string]func(){"e2e-review": main, "fake-model": fakeModel})
}

// cacheVariables give the user's cache folder on each system.
var cacheVariables = []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"}

// ownCache runs the tests with a cache folder of their own.
type ownCache struct{ *testing.M }

func (m ownCache) Run() int {
	folder, err := os.MkdirTemp("", "e2e-review-cache")
	for _, name := range cacheVariables {
		err = errors.Join(err, os.Setenv(name, folder))
	}
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	return m.M.Run()
}

// TestScripts runs testdata/*.txtar against the real program. Each script starts with the specs of testdata/specs
// in $SPECS, and can say `exits N ARGS...` to run e2e-review and require that exit status.
func TestScripts(t *testing.T) {
	specs, err := filepath.Abs(filepath.Join("testdata", "specs"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("SPECS", specs)
			for _, name := range cacheVariables {
				env.Setenv(name, os.Getenv(name))
			}
			env.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return setUpGitHub(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "github": github, "provider": provider},
	})
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: exits STATUS ARGS...")
	}
	status := 0
	err := ts.Exec("e2e-review", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
