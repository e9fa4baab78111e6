package finding

// Ruling is what a language model makes of a candidate.
type Ruling string

// The rulings.
const (
	Found     Ruling = "found" // the candidate is the model's own
	Upheld    Ruling = "upheld"
	Dismissed Ruling = "dismissed"
	Unsure    Ruling = "unsure"
)

// Opinion is what a language model says of a candidate.
type Opinion struct {
	Model  string `json:"name"`
	Ruling Ruling `json:"ruling"`
	Reason string `json:"reason,omitempty"`
}

// IsDismissed reports whether a language model has dismissed the finding.
func (f Finding) IsDismissed() bool { return f.Opinion != nil && f.Opinion.Ruling == Dismissed }

// ModelReview says what language models have judged. It is the same whether or not their answers came from the cache.
type ModelReview struct {
	Models     []string // those that answered
	Tests      int      // how many were judged
	FalseGreen int
	Unjudged   int
}
