package llm

import "fmt"

// Usage is what some calls have cost.
type Usage struct {
	Calls                     int
	InputTokens, OutputTokens int
	Uncounted                 int // the calls that were answered with no count of tokens
}

func (u *Usage) add(got reply, err error) {
	u.InputTokens, u.OutputTokens = u.InputTokens+got.input, u.OutputTokens+got.output
	if got.input == 0 && (err == nil || got.text != "") {
		u.Uncounted++
	}
}

func (u Usage) String() string {
	if u.InputTokens == 0 {
		return fmt.Sprintf("%d call(s), tokens unknown", u.Calls)
	}
	text := fmt.Sprintf("%d call(s), %d input and %d output tokens", u.Calls, u.InputTokens, u.OutputTokens)
	if u.Uncounted > 0 {
		text += fmt.Sprintf(", and an unknown number in %d of the calls", u.Uncounted)
	}
	return text
}
