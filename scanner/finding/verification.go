package finding

// Status is the verdict on a test that was run against faults.
type Status string

// The statuses.
const (
	Passed  Status = "passed"  // every check that applies was noticed
	Failed  Status = "failed"  // a fault went unnoticed
	Blocked Status = "blocked" // neither could be shown
)

// Outcome says what one check showed.
type Outcome string

// The outcomes.
const (
	Noticed       Outcome = "noticed"        // the test turned red where predicted
	Unnoticed     Outcome = "unnoticed"      // the test did not turn red
	Inconclusive  Outcome = "inconclusive"   // the fault was never triggered, or the test failed elsewhere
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

// Run is one execution of a test.
type Run struct {
	Fault    string   `json:"fault"`  // in words; "none" for the first run
	Result   string   `json:"result"` // Playwright's status, such as "passed" or "timedOut"
	FailedAt Location `json:"failedAt,omitzero"`
	Seconds  float64  `json:"seconds"`
	Evidence string   `json:"evidence"` // the folder with its patch, log and screenshot
}

// Verification is what running one test against faults showed.
type Verification struct {
	TestRef
	Project    string   `json:"project,omitempty"`
	Playwright string   `json:"playwright,omitempty"` // its version
	Status     Status   `json:"verdict"`
	Reason     string   `json:"reason,omitempty"` // why it is blocked
	Notes      []string `json:"notes,omitempty"`
	FirstRun   *Run     `json:"firstRun,omitempty"`
	Checks     []Check  `json:"checks,omitempty"`
}

// Overall gives the status of several tests together: a failure outweighs a blocked test, and that a pass.
func Overall(tests []Verification) Status {
	status := Passed
	for _, test := range tests {
		if status != Failed && test.Status != Passed {
			status = test.Status
		}
	}
	return status
}

// DeclaredAt reports whether a reference is to this test. Titles are no guide, since a loop works them out as it runs.
func (v Verification) DeclaredAt(test TestRef) bool {
	return v.File == test.File && v.Line == test.Line
}
