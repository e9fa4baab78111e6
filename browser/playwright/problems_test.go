package playwright

import (
	"strings"
	"testing"
)

func TestAFailedStartQuotesTheServer(t *testing.T) {
	const log = "[WebServer] throw error;\n[WebServer] Error: Cannot find module 'express'\n[WebServer]     at load\n"
	for message, want := range map[string]string{
		"Error: Process from config.webServer was not able to start. Exit code: 1": "Exit code: 1. The server said: Cannot find module 'express'",
		"Error: no such user": "failed: no such user",
	} {
		out := output{Events{{Kind: "error", Errors: []Failure{{Message: message}}}}, log}
		if got := out.startError().Error(); !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want it to end in %q", got, want)
		}
	}
}
