package finding

import "slices"

// Review is the outcome of one scan.
type Review struct {
	Findings    []Finding
	Waived      []Waived
	Systemic    []Systemic
	Limitations []Limitation
	Files       []string       // the E2E files in scope
	Context     []string       // files read only as evidence
	Frameworks  []string       // "Playwright", "Cypress"
	Suites      []string       // titles of the top-level suites and tests in scope
	Tests       int            // how many tests are in scope
	TestsIn     map[string]int // how many of them each file declares
	Skipped     []string       // the unwanted patterns that were not checked everywhere
	Secrets     []Secret       `json:"-"` // the credentials that were masked
	Diff        *Diff          // nil in full mode

	// The review service fills in the rest.
	Scope      []string     // the files and folders asked for
	Runners    []string     // the Playwright and Cypress configs that run the files in scope
	Exclusions []string     // what flags and configs leave out, in words
	TurnedOff  int          // how many findings a config turns off, without those of skipped checks
	Baselined  []Finding    // those that the baseline hides
	Mended     []Finding    // the baseline's entries whose finding is gone; only the pattern, grade and file are known
	Unlisted   []Finding    // pre-existing ones in files that the change leaves alone
	Model      *ModelReview // nil unless a language model was asked
	Dismissed  []Finding    // the candidates that it dismisses
	FailedOn   []string     // the IDs of the findings that fail the run
}

// Incomplete reports whether part of the review could not be done.
func (r *Review) Incomplete() bool {
	return slices.ContainsFunc(r.Limitations, func(l Limitation) bool { return l.Incomplete })
}

// Diff describes the change under review.
type Diff struct {
	Range   string   // what was compared, in words
	Changed []string // the E2E files that it touches
}

// Systemic is an issue of the whole suite.
type Systemic struct {
	Title    string     `json:"title"`
	Message  string     `json:"message"`
	Evidence []Evidence `json:"evidence"`
}

// Limitation is something that the review could not see.
type Limitation struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	// Incomplete means that part of the review could not be done, so that it must not look clean.
	Incomplete bool `json:"incomplete,omitempty"`
	// Detail means that the user can seldom act on it, so that the text report shows it only with --all.
	Detail bool `json:"-"`
	// Global means that it applies to the whole suite, so that diff mode shows it whichever files have changed.
	Global bool `json:"-"`
}
