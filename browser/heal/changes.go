package heal

import (
	"io/fs"

	"e2e-review/browser/steps"
	"e2e-review/scanner/model"
)

// Scripts gives the runtime folder, for another plugin that captures pages and records requests.
func Scripts() fs.FS { return plugin }

type (
	// Page is what runtime/page.cjs captures.
	Page = page
	// Request is what runtime/network.cjs records.
	Request = request
)

// Watched is what was seen around one action.
type Watched struct {
	Before, After *Page
	Sent          []Request
	Thrown        []string // the page's uncaught errors
}

// Effect is a check that fails before an action and holds after it.
type Effect struct {
	Before *steps.Check // for something that goes, that it was there
	After  steps.Check
}

// Changes says how a test's action went wrong. If it did not, it gives its effects, the most relevant first, and its
// write, if any. It leaves out an effect whose code clean would change.
func (w Watched) Changes(test *model.Test, clean func(string) string) (trouble string, effects []Effect, write *steps.Request) {
	r := &run{before: w.Before, after: w.After, requests: w.Sent, between: w.Sent}
	for _, text := range w.Thrown {
		r.console = append(r.console, message{Type: "uncaught", Text: text})
	}
	o := observation{runs: [2]*run{r, r}, test: test, clean: clean}
	if trouble := o.trouble(); trouble != "" {
		return trouble, nil, nil
	}
	for _, e := range o.effects() {
		effects = append(effects, Effect{e.before, e.after})
	}
	return "", effects, o.write()
}
