package attribute

import "testing"

// KeepOneUnit has each side drop a unit as soon as it analyses another, as it does in a very large change.
func KeepOneUnit(t *testing.T) {
	t.Helper()
	usual := keptSteps
	t.Cleanup(func() { keptSteps = usual })
	keptSteps = 0
}
