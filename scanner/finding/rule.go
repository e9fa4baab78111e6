package finding

// Rule describes a pattern or a weakening.
type Rule struct {
	ID       string   // "#4f", "W1"
	Name     string   // "object-asserted"
	Title    string   // "Locator or promise asserted instead of its state"
	Severity Severity // the usual one; a finding may differ
	Fix      string   // what to do, in one sentence
	Checks   []string // the recommended verification, such as "V2"
	ESLint   []string // rules whose eslint-disable comment also suppresses it
	Absorbs  []string // for a weakening: the patterns whose new findings at the same place become part of it
	// Standalone means that the number in its ID does not select it, as 3 does not select #3b.
	Standalone bool
	Traits
}

// Traits are the ways in which some rules are treated differently. A finding has those of its rule.
type Traits struct {
	// Mandatory means that no comment, config, flag or baseline hides it.
	Mandatory bool
	// MissingProof means that it reports what a test lacks. It joins another finding of the test that explains why.
	MissingProof bool
	// Credential means that its code is a credential, which a fingerprint must not let anyone guess.
	Credential bool
	// Weakening means that it compares a test with its earlier version, and so exists only in diff mode.
	Weakening bool
	// Waiver means that it reports a change that hides another finding.
	Waiver bool
}

// SetRule makes a finding one of a rule's.
func (f *Finding) SetRule(rule Rule) {
	f.ID, f.Name, f.Fix, f.Traits = rule.ID, rule.Name, rule.Fix, rule.Traits
}
