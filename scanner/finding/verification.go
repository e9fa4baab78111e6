package finding

import "slices"

// Status is the verdict on a test that was run against faults.
type Status string

// The statuses.
const (
	Passed   Status = "passed"   // it noticed a fault in the app's behaviour
	Failed   Status = "failed"   // it missed a fault in what its title promises
	Unproven Status = "unproven" // it ran, and neither was shown
	Blocked  Status = "blocked"  // it could not be tried
)

// Shard is one of the parts that a run is split into, counted from 1. The zero value is the whole run.
type Shard struct {
	Index int `json:"index"`
	Total int `json:"total"`
}

// Outcome says what one check showed.
type Outcome string

// The outcomes.
const (
	Noticed       Outcome = "noticed"        // the test turned red where predicted
	Unnoticed     Outcome = "unnoticed"      // the test did not turn red
	Inconclusive  Outcome = "inconclusive"   // the run shows neither; the message says why
	NotApplicable Outcome = "not-applicable" // the test has nothing to put this fault into
	Stable        Outcome = "stable"         // it passed each repetition
	Unstable      Outcome = "unstable"       // it failed a repetition
)

// Fails reports whether the outcome makes the test's status Failed.
func (o Outcome) Fails() bool { return o == Unnoticed || o == Unstable }

// Check is the result of one kind of fault, or of repetition, on a test.
type Check struct {
	ID      string   `json:"id"` // "V2"
	Outcome Outcome  `json:"outcome"`
	Message string   `json:"message"`
	At      Location `json:"at,omitzero"`       // the code that was faulted
	Pattern string   `json:"pattern,omitempty"` // the pattern that an unnoticed fault confirms
	Runs    []Run    `json:"runs,omitempty"`
}

// ScreenshotFile is the name of the picture in a folder of evidence.
const ScreenshotFile = "screenshot.png"

// Run is one execution of a test.
type Run struct {
	Fault    string   `json:"fault"`  // in words; "none" for the first run
	Result   string   `json:"result"` // Playwright's status, such as "passed" or "timedOut"
	FailedAt Location `json:"failedAt,omitzero"`
	Seconds  float64  `json:"seconds"`
	Evidence string   `json:"evidence"` // the folder with its result, log and screenshot
}

// Verification is what running one test against faults showed.
type Verification struct {
	TestRef
	Project    string   `json:"project,omitempty"`
	Playwright string   `json:"playwright,omitempty"` // its version
	Status     Status   `json:"verdict"`
	Reason     string   `json:"reason,omitempty"` // why it is blocked or unproven
	Notes      []string `json:"notes,omitempty"`
	FirstRun   *Run     `json:"firstRun,omitempty"`
	Checks     []Check  `json:"checks,omitempty"`
}

// Overall gives the status of several tests together: the gravest of failed, blocked, unproven and passed.
func Overall(tests []Verification) Status {
	for _, status := range []Status{Failed, Blocked, Unproven} {
		if slices.ContainsFunc(tests, func(test Verification) bool { return test.Status == status }) {
			return status
		}
	}
	return Passed
}

// DeclaredAt reports whether a reference is to this test. Titles are no guide, since a loop works them out as it runs.
func (v Verification) DeclaredAt(test TestRef) bool {
	return v.File == test.File && v.Line == test.Line
}
