package weakening

import "e2e-review/scanner/finding"

var (
	proofRemoved = &finding.Rule{
		ID: "W1", Name: "proof-removed", Severity: finding.P0, Checks: []string{"V1"},
		Title:   "Assertion removed, made conditional or swallowed",
		Fix:     "Restore the assertion and mend what made it fail, or prove the same outcome in another way.",
		Absorbs: []string{"#3", "#4a", "#4f", "#5a", "#5c", "#8a", "#8b", "#8c"},
		Traits:  finding.Traits{Weakening: true},
	}
	proofBroadened = &finding.Rule{
		ID: "W2", Name: "proof-broadened", Severity: finding.P1, Checks: []string{"V1"},
		Title:   "Assertion accepts more than it did",
		Fix:     "Keep the check as strict as it was, and control whatever made the value vary.",
		Absorbs: []string{"#4a", "#4b", "#4f", "#18"},
		Traits:  finding.Traits{Weakening: true},
	}
	testDisabled = &finding.Rule{
		ID: "W3", Name: "test-disabled", Severity: finding.P1, Checks: []string{"V1"},
		Title:   "Test that ran no longer does",
		Fix:     "Mend the test or the app, and let the test run.",
		Absorbs: []string{"#5d", "#11c"},
		Traits:  finding.Traits{Weakening: true},
	}
	expectationRewritten = &finding.Rule{
		ID: "W4", Name: "expectation-rewritten", Severity: finding.P1, Checks: []string{"V1"},
		Title:  "Expected value changed, with no change to the app to explain it",
		Fix:    "Check the new value against the requirement, not against what the app now shows.",
		Traits: finding.Traits{Weakening: true},
	}
	waiverAdded = &finding.Rule{
		ID: "W5", Name: "waiver-added", Severity: finding.P2,
		Title:  "The change hides a finding",
		Fix:    "Have a reviewer agree to the waiver, or mend the finding instead.",
		Traits: finding.Traits{Weakening: true, Waiver: true},
	}
)

// Rules is the catalogue of weakenings, in order.
var Rules = []finding.Rule{*proofRemoved, *proofBroadened, *testDisabled, *expectationRewritten, *waiverAdded}
