// Package capture reads what a test's pages show and send, and finds the checks that an action's effects allow.
package capture

import (
	"embed"
	"slices"

	"e2e-review/browser/playwright"
)

//go:embed runtime/*.cjs
var scripts embed.FS

// AddScripts lets a session's plugin load this package's scripts, from ../../capture/runtime.
func AddScripts(session *playwright.Session) error { return session.AddScripts("capture", scripts) }

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
