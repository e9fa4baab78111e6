// Package steps writes a test as the analysis reads it: its set-up, actions and checks in order, through its helpers.
package steps

import (
	"slices"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/secret"
)

// Test is one test's steps. It is plain data, with credentials masked and without comments.
type Test struct {
	finding.TestRef
	Suites   []string `json:"suites" jsonschema:"the titles of the suites around it, outermost first"`
	Remark   string   `json:"remark,omitempty" jsonschema:"why its steps are not a whole test that runs and has to pass"`
	Setup    []Step   `json:"setup" jsonschema:"its fixtures and before hooks"`
	Body     []Step   `json:"body"`
	Teardown []Step   `json:"teardown" jsonschema:"its after hooks, and the ends of its fixtures"`
}

// Kind is what a step does.
type Kind string

// The kinds.
const (
	Action  Kind = "action"  // a gesture or a navigation
	Check   Kind = "check"   // it is meant to fail when the app misbehaves
	Read    Kind = "read"    // it takes a value that a later step may use
	Unread  Kind = "unread"  // a call that could not be followed
	Helper  Kind = "helper"  // a call that holds the deeper steps after it
	Control Kind = "control" // a condition, a loop, a handler or a way out
	Other   Kind = "other"
)

// Step is one line of a listing.
type Step struct {
	Kind  Kind     `json:"kind" jsonschema:"action, check, read, unread, helper, control or other"`
	Depth int      `json:"depth" jsonschema:"it lies in the nearest earlier step of a lesser depth"`
	Code  string   `json:"code" jsonschema:"with locators and constants filled in"`
	Notes []string `json:"notes,omitempty" jsonschema:"its fate, such as that its failure is swallowed"`
	File  string   `json:"file"`
	Line  int      `json:"line"`

	At   finding.Location `json:"-"`
	Site Anchor           `json:"-"` // the code in the test or hook itself that leads to it
}

// Of lists a test's steps.
func Of(test *model.Test, mask secret.Mask) Test {
	listed := Test{TestRef: scanner.RefOf(test), Remark: remarkOn(test), Suites: []string{}}
	listed.Title = mask.Text(listed.Title)
	for group := range test.Groups() {
		if group.Title != "" {
			listed.Suites = append(listed.Suites, mask.Text(group.Title))
		}
	}
	slices.Reverse(listed.Suites)
	var body []*model.Run
	if test.Body != nil {
		body = append(body, test.Body)
	}
	setup, own, teardown := outlineOf(test.Before, false), outlineOf(body, false), outlineOf(slices.Concat(test.After, test.Before), true)
	p := newPrinter(mask)
	// The first pass finds out which values need a name, and the second uses the names.
	for range 2 {
		p.startPass()
		listed.Setup, listed.Body, listed.Teardown = p.section(setup), p.section(own), p.section(teardown)
	}
	return listed
}

func remarkOn(test *model.Test) string {
	switch {
	case test.Skipped:
		return "It is always skipped."
	case test.Body == nil:
		return "It has no body that could be read."
	case test.MustFail:
		return "It is expected to fail."
	case test.Unit.DefinesSteps:
		return "It is one step of a BDD scenario."
	}
	return ""
}

// Text gives the step's code with its notes.
func (s Step) Text() string {
	text := s.Code
	for _, note := range s.Notes {
		text += " [" + note + "]"
	}
	return text
}
