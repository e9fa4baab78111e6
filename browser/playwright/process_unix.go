//go:build unix

package playwright

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// isolate gives the command a process group of its own. Cancelling it is then like Ctrl-C in a terminal, on which
// Playwright runs its teardown.
func isolate(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGINT) }
}

// killLeftovers ends what a run has left: its process groups and, where /proc shows them, processes that left those groups
// but still have the run's mark in their environment. Failing to kill only means that one has ended already.
func killLeftovers(groups []int, mark string) {
	for _, group := range groups {
		if group > 1 {
			_ = syscall.Kill(-group, syscall.SIGKILL)
		}
	}
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		environment, _ := os.ReadFile(file)
		pid, err := strconv.Atoi(filepath.Base(filepath.Dir(file)))
		if err == nil && bytes.Contains(environment, []byte(mark+"\x00")) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}
