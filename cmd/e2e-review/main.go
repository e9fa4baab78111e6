// Command e2e-review finds Playwright and Cypress tests that stay green while their feature is broken.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"

	"e2e-review/cmd/internal/cli"
	"e2e-review/cmd/internal/review"
	"e2e-review/scanner/cache"
)

// version is set for a release, with -ldflags "-X main.version=1.2.3".
var version string

func main() {
	if os.Getenv("GOGC") == "" {
		collectLate(0)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	service := review.New(currentVersion())
	service.Cache, service.Answers = cache.ForUser(service.Version), cache.ForAnswers()
	app := cli.App{Service: service, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	os.Exit(app.Run(ctx, os.Args[1:]))
}

// collectLate lets the heap grow to 128 MB before garbage is collected, which most scans never reach, and which saves a
// sixth of their time. A larger heap is kept small.
func collectLate(int) {
	const least, floor, leastGrowth = 4 << 20, 128 << 20, 125 // the runtime scales its least heap by the percentage too
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(100*floor/max(int(live[0].Value.Uint64()), least)-100, leastGrowth))
	runtime.AddCleanup(new([64]byte), collectLate, 0) // it runs after the next collection
}

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "devel"
}
