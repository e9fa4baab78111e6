package playwright

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Event is one line that the scripts in runtime/, or a plugin, have written. Its kind says which other fields are set.
type Event struct {
	Kind string

	Values []string // secrets
	Group  int      // group-started, group-ended

	Version string // listed
	Tests   []Test // listed

	Test     Test // ended
	Status   string
	Expected string
	Retry    int
	Worker   int
	Errors   []Failure // also: error

	// On a request: stopped, refused, and a plugin's own kinds.
	Host   string
	Write  string // its name, such as "POST /api/tasks"
	Type   string // Playwright's resource type
	Answer json.RawMessage
}

// Frame is a line of a file.
type Frame struct {
	File string
	Line int
}

// Failure is an error, with its stack.
type Failure struct {
	Message string
	Frames  []Frame
}

// Events are in the order in which they happened.
type Events []Event

// parseEvents stops at a line that a killed process left unfinished.
func parseEvents(lines []byte) Events {
	var parsed Events
	for decoder := json.NewDecoder(bytes.NewReader(lines)); ; {
		var e Event
		if decoder.Decode(&e) != nil {
			return parsed
		}
		parsed = append(parsed, e)
	}
}

// Of gives the Events of a kind.
func (all Events) Of(kind string) Events {
	return slices.DeleteFunc(slices.Clone(all), func(e Event) bool { return e.Kind != kind })
}

// Has reports whether there is an event of a kind.
func (all Events) Has(kind string) bool { return len(all.Of(kind)) > 0 }

// groups gives the process groups that were started and not seen to end.
func (all Events) groups() []int {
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

// Ends reports whether e ends a first attempt at the test.
func (e Event) Ends(test Test) bool {
	return e.Kind == "ended" && e.Retry == 0 && e.Test.Project == test.Project && e.Test.sameAs(test)
}
