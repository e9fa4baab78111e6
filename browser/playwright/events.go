package playwright

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Event is one line that the scripts in runtime/, or a plugin, have written. Its kind says which other fields are set.
type Event struct {
	Kind string
	Test string // the ID of the test that was running, if any

	Values []string // secrets; holding, for the environment
	Group  int      // group-started, group-ended
	Tests  []Test   // listed

	Status       string // ended
	Expected     string
	Milliseconds int
	Output       string
	Errors       []Failure // also: error

	Host string // stopped, refused
	Name string // stopped: the request's, such as "POST /api/tasks"; screenshot: the file's

	Data json.RawMessage // a plugin's own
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
func (all Events) Of(kind string) (found Events) {
	for _, e := range all {
		if e.Kind == kind {
			found = append(found, e)
		}
	}
	return found
}

// Has reports whether there is an event of a kind.
func (all Events) Has(kind string) bool { return len(all.Of(kind)) > 0 }

func (all Events) byTest() map[string]Events {
	events := map[string]Events{}
	for _, e := range all {
		events[e.Test] = append(events[e.Test], e)
	}
	return events
}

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
