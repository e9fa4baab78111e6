// Command e2e-review finds Playwright and Cypress tests that stay green while their feature is broken.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"

	"e2e-review/cmd/internal/cli"
	"e2e-review/cmd/internal/review"
	"e2e-review/scanner/cache"
)

// version is set for a release, with -ldflags "-X main.version=1.2.3".
var version string

func main() {
	if os.Getenv("GOGC") == "" {
		delayFirstCollection()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	service := review.New(currentVersion())
	service.Cache, service.Answers = cache.ForUser(service.Version), cache.ForAnswers()
	app := cli.App{Service: service, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	os.Exit(app.Run(ctx, os.Args[1:]))
}

// delayFirstCollection lets most scans end before any garbage is collected, at 128 MB, which saves a sixth of their time.
func delayFirstCollection() {
	debug.SetGCPercent(3200) // of the runtime's least heap, 4 MB
	// The cleanup runs after the first collection, and keeps a large scan's heap small.
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 125)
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
