package app

import (
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

var (
	// These name states that change around any request or form, and so say nothing of its outcome.
	busyWords      = set("busy progress spinner disabled error errors err ref timer timeout flight")
	transientWords = set("open opened modal dialog drawer menu popover dropdown edit confirm dirty touched focus anchor selected selection " +
		"input draft form valid validation step tab page mode query search attempts started")
	// ingNouns end in -ing, but name no activity.
	ingNouns     = set("following rating setting listing booking watching meeting ranking heading string thing attending going shipping")
	progressText = source.Regexp(`(?i)^\W*\w+ing\b|^(idle|pending|busy|please wait)`)
)

// record notes a change of state, unless it is transient.
func (t *tracer) record(at syntax.Node, state string, given syntax.Node, shown bool) {
	text := ""
	if given = given.Unwrap(); isText(given) {
		text = possibleTexts(given)[0]
	}
	if isReset(state, given) || isBusyFlag(state) || !t.answered && saysNothingOfOutcome(state, given) {
		return
	}
	t.changes = append(t.changes, change{Change{placeOf(at), state, text}, t.answered, shown})
}

func saysNothingOfOutcome(state string, given syntax.Node) bool {
	return isTransient(state) || tellsOfProgress(given) || isFetched(given)
}

var emptyValues = set(`null undefined '' "" [] {} newSet() newMap()`)

func isReset(state string, given syntax.Node) bool {
	isHiding := given.Is(syntax.False) && (strings.Contains(fold(state), "show") || strings.Contains(fold(state), "visible"))
	return isHiding || emptyValues[strings.ReplaceAll(given.Text(), " ", "")] || given.Text() == "0" && !strings.Contains(fold(state), "count")
}

// tellsOfProgress reports whether a value is, or has as its status, a text such as "Saving…".
func tellsOfProgress(given syntax.Node) bool {
	return given.Find(func(n syntax.Node) bool {
		isStatus := n == given || n.Parent().Name() == "status" || n.Parent().Name() == "state"
		return isStatus && isText(n) && progressText().MatchString(n.StringValue()) && !ingNouns[fold(n.StringValue())]
	}).Exists()
}

// isFetched reports whether a value is taken from what an earlier request gave.
func isFetched(given syntax.Node) bool {
	for given.Receiver().Exists() {
		given = given.Receiver()
	}
	return given.Is(syntax.Identifier) && declaration(given).Statement().First().Field(syntax.FieldValue).Is(syntax.Await)
}

func isTransient(state string) bool {
	return isBusyFlag(state) || slices.ContainsFunc(model.Split(state), func(word string) bool { return transientWords[word] })
}

func isBusyFlag(state string) bool {
	return slices.ContainsFunc(model.Split(state), func(word string) bool {
		return busyWords[word] || strings.HasSuffix(word, "ing") && len(word) > 5 && !ingNouns[word]
	})
}
