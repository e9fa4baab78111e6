package weakening

import (
	"crypto/sha256"
	"slices"
	"strings"
	"unique"
)

// otherTests is what the judgement of one test needs to know of all the others in the head. It holds steps only for
// those that the change adds.
type otherTests struct {
	gains     map[string][]gain          // the new checks, by their keys
	unchanged map[[sha256.Size]byte]bool // the digests of the old tests that run and have no new check
	extended  []extendedTest             // the other tests that run
	added     []*trace                   // the new tests that run
	revised   map[revision]bool          // the exact values that checks now expect in place of others
}

// revision is an expected value, before and after.
type revision [2]string

func revisionOf(old, current *tracedStep) revision {
	return revision{old.requirement().expected.Describe(), current.requirement().expected.Describe()}
}

// gain is a check that a test makes only in the head.
type gain struct {
	pair    int
	earlier []unique.Handle[string] // the keys of the steps before it
}

type extendedTest struct {
	title string
	named string // its namedTexts
	isNew bool
}

func (r *reviewer) surveyTests() *otherTests {
	others := &otherTests{gains: map[string][]gain{}, unchanged: map[[sha256.Size]byte]bool{}, revised: map[revision]bool{}}
	for t := range r.traces {
		hasGained := slices.ContainsFunc(t.after, (*tracedStep).isNew)
		if hasGained && !t.After.Skipped {
			others.addGains(t)
		}
		switch {
		case !runs(t.After):
		case t.Before == nil:
			others.added = append(others.added, t)
			fallthrough
		case hasGained:
			others.extended = append(others.extended, extendedTest{t.After.Title, t.namedTexts(), t.Before == nil})
		default:
			others.unchanged[digestOf(t.after)] = true
		}
	}
	return others
}

func (o *otherTests) addGains(t *trace) {
	keys := make([]unique.Handle[string], len(t.after))
	for i, step := range t.after {
		if keys[i] = unique.Make(step.Key()); step.isNew() {
			o.gains[step.Key()] = append(o.gains[step.Key()], gain{t.Number, keys[:i]})
			if step.twin != nil && step.requirement().shape == exactly && step.twin.requirement().shape == exactly {
				o.revised[revisionOf(step.twin, step)] = true
			}
		}
	}
}

func digestOf(steps []*tracedStep) [sha256.Size]byte {
	return sha256.Sum256([]byte(strings.Join(keysOf(steps), "\x00")))
}
