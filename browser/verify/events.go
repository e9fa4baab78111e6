package verify

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// event is one line that the scripts in runtime/ have written. Its kind says which other fields are set.
type event struct {
	Kind string

	Values []string // secrets
	Group  int      // group-started, group-ended

	Version string     // listed
	Tests   []testCase // listed

	Test     testCase // ended
	Status   string
	Expected string
	Retry    int
	Worker   int
	Errors   []failure // also: error

	Host   string          // stopped, refused
	Write  string          // write, answered, stopped
	Type   string          // write: Playwright's resource type
	Answer json.RawMessage // answered
}

// testCase is a test as Playwright knows it: in one project, with its title worked out.
type testCase struct {
	frame
	Spec     string
	Titles   []string
	Project  string
	Browser  string
	Host     string // of its baseURL
	Admitted bool   // that host is this machine, or allowed by name
}

type frame struct {
	File string
	Line int
}

type failure struct {
	Message string
	Frames  []frame
}

type events []event

// parseEvents stops at a line that a killed process left unfinished.
func parseEvents(lines []byte) events {
	var parsed events
	for decoder := json.NewDecoder(bytes.NewReader(lines)); ; {
		var e event
		if decoder.Decode(&e) != nil {
			return parsed
		}
		parsed = append(parsed, e)
	}
}

func (all events) of(kind string) events {
	return slices.DeleteFunc(slices.Clone(all), func(e event) bool { return e.Kind != kind })
}

func (all events) has(kind string) bool { return len(all.of(kind)) > 0 }

// groups gives the process groups that were started and not seen to end.
func (all events) groups() []int {
	var alive []int
	for _, e := range all {
		switch e.Kind {
		case "group-started":
			alive = append(alive, e.Group)
		case "group-ended":
			alive = slices.DeleteFunc(alive, func(group int) bool { return group == e.Group })
		}
	}
	return alive
}

// ends reports whether e ends a first attempt at the test.
func (e event) ends(test testCase) bool {
	return e.Kind == "ended" && e.Retry == 0 && e.Test.Project == test.Project && e.Test.sameAs(test)
}

func (t testCase) title() string { return t.Titles[len(t.Titles)-1] }

func (t testCase) sameAs(other testCase) bool {
	return t.frame == other.frame && t.Spec == other.Spec && slices.Equal(t.Titles, other.Titles)
}

// write is a request that the title's action sent.
type write struct {
	name     string // "POST /api/tasks"
	scripted bool   // sent by fetch or XMLHttpRequest
}

// answer gives what a write first got, or nil.
func (all events) answer(w write) json.RawMessage {
	for _, e := range all.of("answered") {
		if e.Write == w.name {
			return e.Answer
		}
	}
	return nil
}

var background = source.Regexp(
	`(?i)/_*(analytics|telemetry|metrics|insights|vitals|rum|beacon|collect|track|tracking|logs?|heartbeat|ping|socket\.io|nextjs[\w-]*)(/|$)`)

// writes gives the writes that a test can be asked to notice, each once. Those that look like telemetry count only
// when the action sent nothing else.
func (all events) writes(ignored []string) []write {
	stopped := all.of("stopped")
	var own, other []write
	for _, e := range all.of("write") {
		w := write{e.Write, e.Type == "fetch" || e.Type == "xhr"}
		switch {
		case !w.scripted && e.Type != "document", slices.Contains(own, w), slices.Contains(other, w):
		case slices.ContainsFunc(stopped, func(s event) bool { return s.Write == w.name && s.Host == e.Host }):
		case slices.ContainsFunc(ignored, func(part string) bool { return strings.Contains(w.name, part) }):
		case background().MatchString(w.name):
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
