package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// fenced gives the first code block of a language.
func fenced(t *testing.T, page, language string) string {
	t.Helper()
	_, rest, found := strings.Cut(page, "```"+language+"\n")
	if !found {
		t.Fatalf("the README has no %s block", language)
	}
	block, _, _ := strings.Cut(rest, "```")
	return block
}

func TestReadmeShowsTheRealOutput(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	project := t.TempDir()
	if err := os.Mkdir(filepath.Join(project, "tests"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(project, "tests", "cart.spec.ts"), []byte(fenced(t, string(readme), "ts")), 0o644); err != nil {
		t.Fatal(err)
	}
	line, want, _ := strings.Cut(fenced(t, string(readme), "console"), "\n")
	words := strings.Fields(strings.TrimPrefix(line, "$ "))
	command := exec.Command(words[0], words[1:]...)
	command.Dir = project
	got, _ := command.Output()
	if string(got) != want || command.ProcessState.ExitCode() != 1 {
		t.Errorf("exit status %d, output:\n%s\nthe README shows:\n%s", command.ProcessState.ExitCode(), got, want)
	}
}

func TestReadmeDemoPasses(t *testing.T) {
	output, err := exec.Command("e2e-review", "scan", "../../testdata/demo").CombinedOutput()
	if err != nil || !strings.Contains(string(output), "[P1]") {
		t.Errorf("the demo should show findings and exit 0: %v\n%s", err, output)
	}
}
