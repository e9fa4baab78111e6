//go:build bench && unix

package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// tool is a command to time.
type tool struct {
	name    string
	command []string
	home    string // stands in for the user's, so that no real cache is read or written
	says    string // what it prints if it has done its work, where its exit status does not tell
	once    bool   // it is too slow to repeat
}

func (t tool) with(arguments ...string) tool {
	t.command = slices.Concat(t.command, arguments)
	return t
}

// cost is what a process and its children took.
type cost struct {
	wall, cpu time.Duration
	peak      int64 // bytes
}

func (c cost) String() string {
	return fmt.Sprintf("%d ms, %d ms CPU, %d MB", c.wall.Milliseconds(), c.cpu.Milliseconds(), c.peak>>20)
}

func (t tool) time(folder string) cost {
	output := must(os.Create(filepath.Join(t.home, "output")))
	process := exec.Command(t.command[0], t.command[1:]...)
	process.Dir, process.Stdout, process.Stderr = folder, output, output
	process.Env = append(process.Environ(), "HOME="+t.home, "XDG_CACHE_HOME="+filepath.Join(t.home, "cache"))
	start := time.Now()
	check(process.Start())
	state := must(process.Process.Wait())
	wall := time.Since(start)
	check(output.Close())
	if state.ExitCode() != 0 && state.ExitCode() != 1 || t.says != "" && exec.Command("grep", "-qF", t.says, output.Name()).Run() != nil {
		log.Panicf("%v failed (%v):\n%s", t.command, state, run(t.home, "tail", "output"))
	}
	usage, _ := state.SysUsage().(*syscall.Rusage)
	if runtime.GOOS != "darwin" {
		usage.Maxrss <<= 10 // only macOS counts bytes
	}
	return cost{wall, state.UserTime() + state.SystemTime(), usage.Maxrss}
}

func median(samples []cost) cost {
	slices.SortFunc(samples, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return samples[len(samples)/2]
}

// run runs a command that must succeed, and gives its output.
func run(folder string, command ...string) string {
	process := exec.Command(command[0], command[1:]...)
	process.Dir, process.Stderr = folder, os.Stderr
	output, err := process.Output()
	if err != nil {
		log.Panicf("%v: %v", command, err)
	}
	return string(output)
}
