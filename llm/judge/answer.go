package judge

import (
	"encoding/json"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
)

// answer is what a model said of one entry. It is plain data, so that it can be cached.
type answer struct {
	Test         string
	Survives     *int // the chance, in percent, that the test stays green after the break
	Break, Why   string
	Kind         string
	Action       int
	Steps        []int
	Causes       []string
	Suspicions   []ruling
	AddressesYou bool

	Model string `json:"-"`
}

// ruling is what a model said of one suspicion.
type ruling struct {
	Number int
	Ruling finding.Ruling
	Why    string
}

const (
	titleNotProven = "#1"
	missingThen    = "#2"
)

// sureEnough is the least chance at which an answer is reported. Below it, wrong answers soon outnumber right ones.
const sureEnough = 50

func (a answer) isFalseGreen() bool { return a.Survives != nil && *a.Survives >= sureEnough }

// causes gives the pattern that describes each reason for which a check proves nothing.
var causes = map[string]string{"always-true": "#4a", "conditional": "#5a", "swallowed": "#3", "empty-loop": "#5c", "dropped": "#8b"}

// parseAnswers gives the valid answers in a text, by their entries' places in the batch. Models wrap them in fences,
// lists and prose, so any JSON object counts. An entry with two different answers has none.
func parseAnswers(text string, batch []entry, ids []string) map[int]answer {
	const longestObject = 16 << 10 // it keeps the search linear
	answers, written := map[int]answer{}, map[int]string{}
	for {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			return answers
		}
		var got answer
		decoder := json.NewDecoder(strings.NewReader(text[start:min(len(text), start+longestObject)]))
		err := decoder.Decode(&got)
		at := slices.Index(ids, got.Test)
		if err != nil || at < 0 {
			text = text[start+1:]
			continue
		}
		end := start + int(decoder.InputOffset())
		if earlier, isRepeat := written[at]; isRepeat && earlier != text[start:end] {
			delete(answers, at)
		} else if !isRepeat {
			if written[at] = text[start:end]; got.fits(batch[at]) {
				answers[at] = got
			}
		}
		text = text[end:]
	}
}

// fits reports whether an answer settles all that an entry asks, and picks only among what it offers.
func (a answer) fits(e entry) bool {
	for number := 1; number <= e.suspicions; number++ {
		if !slices.Contains([]finding.Ruling{finding.Upheld, finding.Dismissed, finding.Unsure}, a.ruling(number).Ruling) {
			return false
		}
	}
	switch {
	case !e.isTest, e.steps == 0 && e.suspicions > 0 && a.Survives == nil: // the prompt asks no more of an entry without steps
		return true
	case a.Survives == nil || *a.Survives < 0 || *a.Survives > 100:
		return false
	case !a.isFalseGreen():
		return true
	}
	isNoStep := func(number int) bool { return number < 1 || number > e.steps }
	return strings.TrimSpace(a.Break) != "" && (a.Kind == titleNotProven || a.Kind == missingThen) &&
		!slices.ContainsFunc(a.Steps, isNoStep) && (a.Action == 0 || !isNoStep(a.Action))
}

func (a answer) ruling(number int) ruling {
	if at := slices.IndexFunc(a.Suspicions, func(r ruling) bool { return r.Number == number }); at >= 0 {
		return a.Suspicions[at]
	}
	return ruling{}
}
