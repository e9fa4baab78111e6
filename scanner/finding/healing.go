package finding

// Health is how a test stands after `heal`.
type Health string

// The healths.
const (
	Healthy    Health = "healthy"    // it is green, and nothing shows that it cannot fail
	Healed     Health = "healed"     // a repair has passed every gate
	Regression Health = "regression" // the app is at fault, so the test is left as it is
	Unhealed   Health = "unhealed"   // no repair was found, or none passed the gates
	Untried    Health = "blocked"    // it could not be run
)

// Healing is what became of one test.
type Healing struct {
	TestRef
	Project     string       `json:"project,omitempty"`
	Health      Health       `json:"verdict"`
	Reason      string       `json:"reason,omitempty"`
	Notes       []string     `json:"notes,omitempty"`
	Attempts    []Attempt    `json:"attempts"`
	Suggestions []Suggestion `json:"suggestions"`
	Verified    Status       `json:"verified,omitempty"` // the verdict of verify, if it got that far
	Evidence    string       `json:"evidence,omitempty"` // the folder of the run that decided
}

// Attempt is one repair that was proposed. It is kept only if its test ends healed.
type Attempt struct {
	By       string `json:"by"` // "rules", or a model's name
	Change   string `json:"change"`
	Outcome  string `json:"outcome"`
	Evidence string `json:"evidence,omitempty"` // the folder of its run
}

// Suggestion is an edit that only a person may choose.
type Suggestion struct {
	Message string `json:"message"`
	Patch   string `json:"patch"`
}
