//go:build unix && !race

package verify_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"e2e-review/browser/playwrighttest"
	"e2e-review/report"
)

// The folders that hold a Playwright once `npm ci` has run in them.
const newest, older = "..", "testdata/older"

var binaryFolder string

func TestMain(m *testing.M) {
	m.Run()
	_ = os.RemoveAll(binaryFolder)
}

var buildBinary = sync.OnceValues(func() (binary string, err error) {
	if binaryFolder, err = os.MkdirTemp("", "verify-test-"); err != nil {
		return "", err
	}
	binary = filepath.Join(binaryFolder, "e2e-review")
	if output, err := exec.Command("go", "build", "-o", binary, "../../cmd/e2e-review").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return binary, nil
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// shop is a copy of testdata/project to run e2e-review in.
type shop struct {
	*testing.T
	dir string
	env []string
	log string // the project notes here what it starts and stops
}

// openShop skips the test when Playwright or Chromium is missing, except where CI insists on them.
func openShop(t *testing.T, playwright string) *shop {
	t.Helper()
	playwrighttest.Chromium(t)
	packages := playwrighttest.Packages(t, playwright)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	s := &shop{T: t, dir: t.TempDir(), env: []string{"PORT=" + port, "XDG_CACHE_HOME=" + t.TempDir()}}
	s.log = filepath.Join(t.TempDir(), "journal")
	s.env = append(s.env, "JOURNAL="+s.log)
	s.check(listener.Close())
	s.check(os.CopyFS(s.dir, os.DirFS("testdata/project")))
	s.check(os.Symlink(packages, filepath.Join(s.dir, "node_modules")))
	return s
}

func (s *shop) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shop) journal() string { return strings.TrimSpace(string(must(os.ReadFile(s.log)))) }

func (s *shop) files() map[string]string {
	files := map[string]string{}
	s.check(filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if files[path] = ""; err == nil && entry.Type().IsRegular() {
			files[path] = string(must(os.ReadFile(path)))
		}
		return err
	}))
	return files
}

// outcome is what the command printed in JSON, and its exit status.
type outcome struct {
	report.Document
	status   int
	progress string
}

// start runs a command of e2e-review. Waiting for it also checks that the project is as it was.
func (s *shop) start(name string, arguments ...string) (process *os.Process, wait func() outcome) {
	before := s.files()
	var stdout, stderr bytes.Buffer
	command := exec.Command(must(buildBinary()), append([]string{name, "--format=json"}, arguments...)...)
	command.Dir, command.Env, command.Stdout, command.Stderr = s.dir, append(os.Environ(), s.env...), &stdout, &stderr
	s.check(command.Start())
	return command.Process, func() outcome {
		s.Helper()
		_ = command.Wait()
		result := outcome{status: command.ProcessState.ExitCode(), progress: stderr.String()}
		if err := json.Unmarshal(stdout.Bytes(), &result.Document); err != nil {
			s.Fatalf("exit status %d, and no report: %v\n%s", result.status, err, &stderr)
		}
		if !maps.Equal(before, s.files()) {
			s.Error("the project's files have changed")
		}
		return result
	}
}

func (s *shop) verify(arguments ...string) outcome {
	s.Helper()
	_, wait := s.start("verify", arguments...)
	return wait()
}
