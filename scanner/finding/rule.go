package finding

// Rule describes a pattern or a weakening to people.
type Rule struct {
	ID       string   // "#4f", "W1"
	Name     string   // "object-asserted"
	Title    string   // "Locator or promise asserted instead of its state"
	Severity Severity // the usual one; a finding may differ
	Fix      string   // what to do, in one sentence
	Checks   []string // the recommended verification, such as "V2"
	ESLint   []string // rules whose eslint-disable comment also suppresses it
}
