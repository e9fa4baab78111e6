package verify

import (
	"os/exec"
	"strconv"
)

// isolate makes cancelling the command end its whole process tree.
func isolate(command *exec.Cmd) {
	command.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run()
	}
}

// sweep has nothing to do: Playwright detaches no process on Windows.
func sweep([]int, string) {}
