//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func TestASignalStopsFixBetweenFiles(t *testing.T) {
	const count, interrupted = 1000, 130
	const spec = "import { test } from '@playwright/test';\ntest.only('a', async ({ page }) => { await page.goto('/'); });\n"
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Interrupt} {
		folder := t.TempDir()
		name := func(i int) string { return filepath.Join(folder, fmt.Sprintf("%04d.spec.ts", i)) }
		isFixed := func(i int) bool {
			text, err := os.ReadFile(name(i))
			return err != nil || string(text) != spec
		}
		for i := range count {
			if err := os.WriteFile(name(i), []byte(spec), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		command := exec.CommandContext(t.Context(), "e2e-review", "scan", "--fix", "--only", "7")
		command.Dir = folder
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- command.Wait() }()
		for !isFixed(0) {
			if len(ended) > 0 {
				t.Fatalf("nothing was fixed: %v", <-ended)
			}
		}
		_ = command.Process.Signal(signal) // it may have ended
		err := <-ended
		if left, _ := os.ReadDir(folder); len(left) != count {
			t.Errorf("%v: %d files became %d", signal, count, len(left))
		}
		if !isFixed(count-1) && command.ProcessState.ExitCode() != interrupted {
			t.Errorf("%v: ended with %v", signal, err)
		}
	}
}
