package app

import "e2e-review/scanner/model"

// Motion is what a user does to an element.
type Motion uint8

// The motions.
const (
	Click  Motion = iota + 1
	Enter         // presses the key
	Choose        // picks an option
	Submit
)

// Gesture is an action of a test.
type Gesture struct {
	Target model.Target
	Motion Motion
}

// Effect is what the app's handler does on a gesture.
type Effect struct {
	Element Place // the zero Place if the gesture could not be linked to a handler
	Unique  bool  // only one element fits; otherwise all that fit do the same
	Write   Write
	Early   []Change // what is shown before the write's answer, other than spinners, dialogs and cleared fields
	Late    []Change // what else changes once it has come
}

// Write is a request that changes data.
type Write struct {
	At     Place  // the zero Place if the handler sends none
	Method string // empty where a library chooses it
	URL    string // with a Hole for each part that the source does not give
}

// Change is a change of what the user sees.
type Change struct {
	At    Place
	State string // the name of what changes
	Text  string // the fixed text that it shows, if any
}

// The States of changes that have no name in the source.
const (
	Address = "address" // the app goes to another page
	Cache   = "data"    // a library's store of the server's data changes
)

// EffectOf follows a gesture to its element, and the element's handler to the request that it sends.
func (a *App) EffectOf(gesture Gesture) Effect {
	return a.ask([]any{"effect", gesture}, func(a *App) answer { return answer{Effect: a.effectOf(gesture)} }).Effect
}

// effectOf gives the zero Effect as soon as two elements that fit the target do different things.
func (a *App) effectOf(gesture Gesture) (first Effect) {
	for _, e := range a.find(gesture.Target) {
		var effect Effect
		r := a.newReader()
		r.intoProps = true
		if handlers, form := r.handlers(e, gesture.Motion); len(handlers) > 0 {
			effect = r.trace(handlers)
		} else if effect.Write = form.posted(); !effect.Write.At.Exists() {
			if e.isInControl() {
				return Effect{}
			}
			continue
		}
		switch {
		case !first.Element.Exists():
			first = effect
			first.Element, first.Unique = e.at, true
		case effect.Write.At.Exists() != first.Write.At.Exists(), (len(effect.Early) == 0) != (len(first.Early) == 0):
			return Effect{}
		case effect.Write != first.Write:
			first.Unique = false
		}
	}
	return first
}
