package playwright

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

// killLeftovers has nothing to do: Playwright detaches no process on Windows.
func killLeftovers([]int, string) {}
