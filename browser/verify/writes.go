package verify

import (
	"encoding/json"
	"slices"
	"strings"

	"e2e-review/browser/playwright"
	"e2e-review/scanner/source"
)

// write is a request that the title's action sent.
type write struct {
	name     string // "POST /api/tasks"
	scripted bool   // sent by fetch or XMLHttpRequest
}

// answerTo gives what a write first got, or nil.
func answerTo(all playwright.Events, w write) json.RawMessage {
	for _, e := range all.Of("answered") {
		if e.Write == w.name {
			return e.Answer
		}
	}
	return nil
}

var telemetryPath = source.Regexp(
	`(?i)/_*(analytics|telemetry|metrics|insights|vitals|rum|beacon|collect|track|tracking|logs?|heartbeat|ping|socket\.io|nextjs[\w-]*)(/|$)`)

// writesIn gives the writes that a test can be asked to notice, each once. Those that look like telemetry count only
// when the action sent nothing else.
func writesIn(all playwright.Events, ignored []string) []write {
	stopped := all.Of("stopped")
	var own, other []write
	for _, e := range all.Of("write") {
		w := write{e.Write, e.Type == "fetch" || e.Type == "xhr"}
		switch {
		case !w.scripted && e.Type != "document", slices.Contains(own, w), slices.Contains(other, w):
		case slices.ContainsFunc(stopped, func(s playwright.Event) bool { return s.Write == w.name && s.Host == e.Host }):
		case slices.ContainsFunc(ignored, func(part string) bool { return strings.Contains(w.name, part) }):
		case telemetryPath().MatchString(w.name):
			other = append(other, w)
		default:
			own = append(own, w)
		}
	}
	if len(own) == 0 {
		return other
	}
	return own
}
