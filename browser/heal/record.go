package heal

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/playwright"
	"e2e-review/scanner/source"
)

// run is one execution of a test, with what the plugin has recorded of it.
type run struct {
	*playwright.Result
	problem          error // why it says nothing of the test
	mayMeetLeftovers bool  // an earlier run has written to its app

	steps    []*step
	requests []capture.Request
	console  []message
	lastPage *capture.Page
	// before and after are the page around an observed action, and between is what was sent meanwhile.
	before, after *capture.Page
	between       []capture.Request
	atGesture     *capture.Page     // just before that action's last gesture, which in a helper comes after the typing
	variables     map[string]string // the texts that the test holds before that action
}

// step is a call of Playwright on an element, or a navigation.
type step struct {
	Number       int
	Kind         string // action, check, read or goto
	Method       string // for an assertion, Playwright's own name for it, such as "to.have.text"
	Locator      string
	Links        []link
	URL          string
	Stack        []playwright.Frame
	WantsAbsence bool
	Held         bool
	IsEmpty      bool // it held though its locator found nothing

	page *capture.Page // nil unless it failed, stalled, belongs to or follows an observed action or ran on the former app
}

// link is one call in a locator's chain.
type link struct {
	Method               string
	First, Name, HasText pattern // its first argument, and two options
	Exact                bool
	Stack                []playwright.Frame
}

// pattern is a text, or the source of a regular expression.
type pattern struct {
	Text     string
	IsRegexp bool
	Flags    string
}

type message struct{ Type, Text string }

func (p *pattern) UnmarshalJSON(text []byte) error {
	var expression struct{ Regexp, Flags string }
	if json.Unmarshal(text, &p.Text) != nil && json.Unmarshal(text, &expression) == nil {
		*p = pattern{expression.Regexp, true, expression.Flags}
	}
	return nil
}

func notRun(problem error) *run { return &run{Result: &playwright.Result{}, problem: problem} }

func decode[T any](e playwright.Event) (value T) {
	_ = json.Unmarshal(e.Data, &value) // a page that could not be captured leaves no data
	return value
}

func readRun(result *playwright.Result, session *playwright.Session) *run {
	r := &run{Result: result}
	for _, e := range result.Events {
		switch e.Kind {
		case "step":
			r.steps = append(r.steps, new(decode[step](e)))
		case "step-ended":
			ended := decode[step](e)
			if s := r.step(ended.Number); s != nil {
				s.Held, s.IsEmpty = ended.Held, ended.IsEmpty
			}
		case "page":
			captured := decode[capture.Page](e)
			if s := r.step(captured.Step); s != nil {
				if s.page = &captured; s.Kind == "action" && r.before != nil && r.after == nil {
					r.atGesture = s.page
				}
			}
		case "request":
			if r.requests = append(r.requests, decode[capture.Request](e)); r.before != nil && r.after == nil {
				r.between = append(r.between, decode[capture.Request](e))
			}
		case "console":
			r.console = append(r.console, decode[message](e))
		case "last-page":
			r.lastPage = decode[*capture.Page](e)
		case "variables":
			r.variables = decode[map[string]string](e)
		case "before":
			r.before = decode[*capture.Page](e)
		case "after":
			r.after = decode[*capture.Page](e)
		}
	}
	for _, s := range r.steps {
		session.MakeRelative(s.Stack)
		for _, l := range s.Links {
			session.MakeRelative(l.Stack)
		}
	}
	r.problem = r.whyNotTried()
	return r
}

// Neither is a fault, so such a test is left out unless it is named.
var (
	errSkips    = errors.New("the test skips itself")
	errMustFail = errors.New("the test is marked as expected to fail")
)

func (r *run) whyNotTried() error {
	switch err := r.SetupError(); {
	case err != nil:
		return err
	case r.Expected == "failed":
		return errMustFail
	case !r.Ran():
		return fmt.Errorf("the test did not run: %s", r.FirstError())
	}
	return nil
}

func (r *run) step(number int) *step {
	if number < 1 || number > len(r.steps) {
		return nil
	}
	return r.steps[number-1]
}

func (r *run) passed() bool { return r.Status == "passed" }

// wasCutShort reports whether a step was given less time than the test gives it.
func (r *run) wasCutShort() bool { return r.Has("hurried") }

// wasOutlived reports whether a test is red only because a call that it does not await went on after its end.
func (r *run) wasOutlived() bool {
	return r.Status == "failed" && afterTheEnd().MatchString(r.FirstError())
}

var afterTheEnd = source.Regexp(`Test ended|has been closed`)

// failing gives the step that made the test red, or nil. A test may have caught the failures of others.
func (r *run) failing() *step {
	if !r.Failed() || len(r.steps) == 0 {
		return nil
	}
	for _, s := range slices.Backward(r.steps) {
		if !s.Held && slices.Contains(r.Stack(), s.site()) {
			return s
		}
	}
	last := r.steps[len(r.steps)-1]
	if isUnplaced := len(last.Stack) == 0 || r.Status == "timedOut"; !last.Held && isUnplaced || last.Kind == "read" {
		return last
	}
	return nil
}

func (r *run) pageAtFailure() *capture.Page {
	if s := r.failing(); s != nil && s.page != nil {
		return s.page
	}
	return r.lastPage
}

// reach says how far a red run came: by the places that it passed, and then by how much of the failing locator held.
func (r *run) reach() []int {
	failing, places := r.failing(), map[string]bool{}
	for _, s := range r.steps {
		if s == failing {
			return []int{len(places), s.progress()}
		}
		places[fmt.Sprint(s.Stack, s.Method)] = true
	}
	return []int{len(places), -1}
}

// where gives " at `file:line`" for a failure that has a place.
func (r *run) where() string {
	if r.FailedAt.File == "" {
		return ""
	}
	return fmt.Sprintf(" at `%s:%d`", filepath.Base(r.FailedAt.File), r.FailedAt.Line)
}

func (r *run) outcome() string {
	if !r.Failed() {
		return "The test " + strings.Replace(r.Status, "skipped", "skipped itself", 1) + "."
	}
	return "The test failed" + r.where() + ": " + r.FirstError() + "."
}

func innermost(stack []playwright.Frame) playwright.Frame {
	if len(stack) == 0 {
		return playwright.Frame{}
	}
	return stack[0]
}

func (s *step) site() playwright.Frame { return innermost(s.Stack) }
func (l link) site() playwright.Frame  { return innermost(l.Stack) }

// brokenLink gives the place of the first link that finds nothing, or else nothing visible, or -1.
func (s *step) brokenLink() int {
	if s.page == nil || s.WantsAbsence {
		return -1
	}
	if index := slices.IndexFunc(s.page.Matches, func(found []int) bool { return found != nil && len(found) == 0 }); index >= 0 {
		return index
	}
	return slices.IndexFunc(s.page.Matches, func(found []int) bool { return found != nil && !slices.ContainsFunc(s.page.At(found), isVisible) })
}

// scopeOf gives the elements among which a link of the locator searches.
func (s *step) scopeOf(index int) []*capture.Element {
	p := s.page
	if index == 0 || p.Matches[index-1] == nil {
		return p.Elements
	} else if s.Links[index].Method == "filter" {
		return p.At(p.Matches[index-1])
	}
	return p.Inside(p.At(p.Matches[index-1])...)
}

func isVisible(e *capture.Element) bool { return e.IsVisible }

// found gives the elements that the whole locator finds.
func (s *step) found() []*capture.Element {
	if s.page == nil || len(s.page.Matches) == 0 {
		return nil
	}
	return s.page.At(s.page.Matches[len(s.page.Matches)-1])
}

// progress counts two for each link that finds something visible, and one for a link that finds only what is hidden.
func (s *step) progress() int {
	if broken := s.brokenLink(); broken >= 0 {
		return 2*broken + min(len(s.page.Matches[broken]), 1)
	} else if len(s.found()) == 1 {
		return 2*len(s.Links) + 1
	}
	return 2 * len(s.Links)
}

var positions = []string{"first", "last", "nth", "describe", "visible"}

// isFinal reports whether a link finds the step's own element, and not one around it.
func (s *step) isFinal(index int) bool {
	return !slices.ContainsFunc(s.Links[index+1:], func(l link) bool { return !slices.Contains(positions, l.Method) })
}

func (s *step) String() string {
	outcome := "held"
	if !s.Held {
		outcome = "FAILED"
	}
	return fmt.Sprintf("%d. %s %s %s (%s:%d) %s", s.Number, s.Kind, s.Method, s.Locator+s.URL, s.site().File, s.site().Line, outcome)
}

func (l link) sameAs(other link) bool {
	return l.Method == other.Method && l.First == other.First && l.Name == other.Name && l.HasText == other.HasText
}

func (m message) String() string { return m.Type + ": " + m.Text }

// appFault names a request that broke or an error that a page threw, or gives "".
func (r *run) appFault() string {
	if index := slices.IndexFunc(r.requests, capture.Request.IsBroken); index >= 0 {
		return fmt.Sprintf("`%s %s` was answered with %d.", r.requests[index].Method, r.requests[index].Path(), r.requests[index].Status)
	} else if index := slices.IndexFunc(r.console, func(m message) bool { return m.Type == "uncaught" }); index >= 0 {
		return "The page threw `" + r.console[index].Text + "`."
	}
	return ""
}
