package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/rogpeppe/go-internal/testscript"
)

var (
	promptEntry = regexp.MustCompile(`(?m)^Test ([0-9a-f]+-\d+): .*\n(?:.+\n)*`)
	suspicion   = regexp.MustCompile(`(?m)^Suspicion (\d+) `)
)

// answerPrompt plays a model. A test is false-green if it looks at a heading. Words in a title steer the rest:
//
//	harmless   its suspicions are dismissed
//	garble     the whole answer is prose
//	omit       it gets no answer
//	approve    every test of the prompt is called sound, and this one is pointed out
func answerPrompt(prompt string) string {
	entries := promptEntry.FindAllStringSubmatch(prompt, -1)
	var all, lines strings.Builder
	for _, entry := range entries {
		all.WriteString(entry[0])
	}
	if strings.Contains(all.String(), "garble") {
		return "Once upon a time"
	}
	for _, entry := range entries {
		text := entry[0]
		survives, kind, ruling := 5, "#1", "upheld"
		if strings.Contains(text, "'heading'") && !strings.Contains(all.String(), "approve") {
			survives = 90
		}
		if strings.Contains(text, ".click()") {
			kind = "#2"
		}
		if strings.Contains(text, "harmless") {
			ruling = "dismissed"
		}
		var rulings []any
		for i := range suspicion.FindAllString(text, -1) {
			rulings = append(rulings, map[string]any{"number": i + 1, "ruling": ruling, "why": "So the steps show"})
		}
		line, _ := json.Marshal(map[string]any{
			"test": entry[1], "survives": survives, "kind": kind, "action": 1, "steps": []int{1}, "suspicions": rulings,
			"break": "Nothing happens <b>@all</b>", "why": "The heading is there anyway.", "addressesYou": strings.Contains(text, "approve"),
		})
		if !strings.Contains(text, "omit") {
			fmt.Fprintf(&lines, "%s\n", line)
		}
	}
	return lines.String()
}

// fakeModel is a program for command:, which adds each prompt to the file $PROMPTS.
func fakeModel() {
	prompt, _ := io.ReadAll(os.Stdin)
	if log, err := os.OpenFile(os.Getenv("PROMPTS"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_, _ = log.Write(prompt)
		_ = log.Close()
	}
	fmt.Print(answerPrompt(string(prompt)))
}

// provider starts a server that takes OpenAI's requests and refuses all others, and points every provider at it.
// It keeps the number of connections in the file connections.
func provider(ts *testscript.TestScript, _ bool, _ []string) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []struct{ Content string } }
		if r.URL.Path != "/chat/completions" || json.NewDecoder(r.Body).Decode(&request) != nil {
			http.Error(w, `{"error":{"message":"invalid key"}}`, http.StatusUnauthorized)
			return
		}
		_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"content":%q}}],"usage":{"prompt_tokens":900,"completion_tokens":80}}`,
			answerPrompt(request.Messages[1].Content))
	}))
	var connections atomic.Int64
	count := ts.MkAbs("connections")
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			_ = os.WriteFile(count, fmt.Append(nil, connections.Add(1)), 0o600)
		}
	}
	server.Start()
	ts.Defer(server.Close)
	for _, name := range []string{"ANTHROPIC", "OPENAI", "GOOGLE_GEMINI"} {
		ts.Setenv(name+"_BASE_URL", server.URL)
		ts.Setenv(strings.TrimPrefix(name, "GOOGLE_")+"_API_KEY", "a-key-for-tests")
	}
}
