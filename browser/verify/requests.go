package verify

import (
	"net/http"
	"slices"
	"strings"

	"e2e-review/browser/playwright"
	"e2e-review/scanner/source"
)

// write is a request that the title's action sent.
type write struct {
	name     string  // "POST /api/tasks"
	scripted bool    // sent by fetch or XMLHttpRequest
	answer   *answer // what it first got; nil if the test ended sooner
}

var telemetryPath = source.Regexp(
	`(?i)/_*(analytics|telemetry|metrics|insights|vitals|rum|beacon|collect|track|tracking|logs?|heartbeat|ping|socket\.io|nextjs[\w-]*)(/|$)`)

// writes gives those that a test can be asked to notice, each once. One that the app refuses anyway is none of them.
// Those that look like telemetry count only if the title speaks of them.
func (r *run) writes(title promise, ignored []string) (writes []write) {
	stopped, answered := r.Of("stopped"), r.observed("answered")
	for _, o := range r.observed("write") {
		w := write{name: o.Name, scripted: o.Type == "fetch" || o.Type == "xhr"}
		if index := slices.IndexFunc(answered, func(a observation) bool { return a.Name == w.name }); index >= 0 {
			w.answer = answered[index].Answer
		}
		switch {
		case !o.ByAction, !w.scripted && o.Type != "document":
		case slices.ContainsFunc(writes, func(known write) bool { return known.name == w.name }):
		case w.answer != nil && w.answer.Status >= http.StatusBadRequest:
		case slices.ContainsFunc(stopped, func(s playwright.Event) bool { return s.Name == w.name && s.Host == o.Host }):
		case slices.ContainsFunc(ignored, func(part string) bool { return strings.Contains(w.name, part) }):
		case telemetryPath().MatchString(w.name) && !title.names(w.name):
		default:
			writes = append(writes, w)
		}
	}
	return writes
}

// buildFile matches what a framework reads for itself, without which no page works.
var buildFile = source.Regexp(`(?i)/(_next/static|_nuxt)/|manifest\.json$`)

// reads gives the page's reads of data, each with its lists emptied. One without lists has no answer, and counts only
// if the title speaks of it: a session or a setting that fails would take the whole page down.
func (r *run) reads(title promise) map[string]*answer {
	reads := map[string]*answer{}
	for _, o := range r.observed("read") {
		if reads[o.Name] == nil && !buildFile().MatchString(o.Name) && (o.Answer != nil || title.names(o.Name)) {
			reads[o.Name] = o.Answer
		}
	}
	return reads
}
