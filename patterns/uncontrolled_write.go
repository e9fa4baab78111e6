package patterns

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"e2e-review/patterns/gestures"
	"e2e-review/scanner"
	"e2e-review/scanner/app"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

var uncontrolledWrite = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#20", Name: "uncontrolled-write", Severity: finding.P1,
		Title:  "Write to a shared backend",
		Fix:    "Stub the request, run against a backend of the suite's own, or remove what the test has made.",
		Checks: []string{"V4"},
	},
	WholeTests: true,
	Asks:       []any{sharedWrite{}},
	Test:       checkWrites,
}

var (
	// refusalWords mark a title under which nothing is meant to be saved.
	refusalWords = model.StemsOf("invalid error reject validation required cannot prevent fail empty unauthorized unauthenticated forbidden missing disabled")
	controlWords = model.StemsOf("reset seed truncate cleanup clean restore teardown throwaway disposable ephemeral temporary temp sandbox tenant mock stub msw")
	removalWords = model.StemsOf("delete remove")
)

func checkWrites(pass *scanner.Pass, test *model.Test) {
	steps := model.Select(test.Body.Steps, model.OfKind(model.Action, model.Request))
	if len(steps) == 0 || test.Promise().Words.HasAny(refusalWords) || gestures.OnlyBrowses(test.Promise().Words) || isControlled(test) {
		return
	}
	base := sharedWrite{File: pass.Unit.Module.Path(), Stubs: test.Stubs()}
	opened := addressOpenings.FirstOf(test)
	if opened != nil {
		base.Page = opened.Address()
	}
	for _, settings := range settingsOf(test) {
		if url := cmp.Or(settings.Get("baseURL"), settings.Get("baseUrl")); url != nil && model.HostOf(base.Page) == "" {
			base.Page = url.Pattern()
		}
	}
	for _, step := range slices.Backward(steps) {
		question, ok := base, false
		if question.IsOwn = step.Kind == model.Request; question.IsOwn {
			question.Write, ok = ownWrite(step)
		} else if opened != nil {
			question.Gesture, ok = gestures.Of(step)
			question.Write = awaitedWrite(test, step)
			ok = ok || question.Write.Method != ""
		}
		// A removal undoes the writes before it. It is harmless itself if the test created what it removes.
		removes := (ok || step.Kind == model.Request) && model.StemsOf(step.Name+" "+question.Gesture.Target.Text+" "+question.Write.Method).HasAny(removalWords)
		if ok && (!removes || !slices.ContainsFunc(step.Preceding(), makesData)) {
			pass.Report(scanner.Hit{Step: step, At: step.Site().Node, Ask: question})
		}
		if removes {
			return
		}
	}
}

// settingsOf gives the options of the test.use calls over a test, and those of its Cypress suites.
func settingsOf(test *model.Test) []*model.Value {
	settings := []*model.Value{test.Declaration.Arg(1)}
	for group := range test.Groups() {
		for _, step := range group.Settings {
			settings = append(settings, step.Arg(0))
		}
		if group.Declaration != nil {
			settings = append(settings, group.Declaration.Arg(1))
		}
	}
	return settings
}

var addressOpenings = model.NewFilter((*model.Step).OpensAddress)

var controls = model.NewFilter(func(s *model.Step) bool {
	switch s.Kind {
	case model.Action:
		return s.IsCleanUp()
	case model.Request, model.Opaque:
		return s.IsCleanUp() || s.Name == "task" || s.Name == "exec" || model.StemsOf(s.Name+" "+s.Arg(0).Pattern()).HasAny(controlWords)
	case model.Call:
		return s.Run.Kind != model.Body && s.HoldsAny(model.Request, model.Opaque) && model.StemsOf(s.Name).HasAny(controlWords)
	}
	return false
})

// isControlled reports whether a test may clean up after itself, or prepares a backend or a tenant of its own.
func isControlled(test *model.Test) bool {
	return controls.FirstOf(test) != nil || slices.ContainsFunc(test.Before, func(run *model.Run) bool {
		return run.Kind == model.Fixture && model.StemsOf(run.Name).HasAny(controlWords)
	})
}

func makesData(s *model.Step) bool { return s.Typed() != nil || s.Kind == model.Request }

// ownWrite describes a request of the test's own, if it changes data.
func ownWrite(request *model.Step) (app.Write, bool) {
	method, url, _ := request.MethodAndURL()
	write := app.Write{Method: method, URL: url.Pattern()}
	return write, changesData(write) && request.Subject.Plain().Receiver() == nil // a client of its own may have another base
}

func changesData(write app.Write) bool {
	isRead := write.Method == http.MethodPost && (app.IsRead(model.PathOf(write.URL)) || strings.Contains(write.URL, "graphql"))
	return writeMethod().MatchString(write.Method) && !isRead
}

var (
	writeMethod = source.Regexp(`\b(POST|PUT|PATCH|DELETE)\b`)
	quotedPath  = source.Regexp(`['"]([^'"\s]*/[^'"\s]+)['"]`)
)

// awaitedWrite gives the write that a test waits for between an action and the next, or the zero Write.
func awaitedWrite(test *model.Test, action *model.Step) app.Write {
	next := model.Moves.First(action.Following())
	for _, wait := range requestWaits.In(action.Run.Steps) {
		if !wait.After(action) || next != nil && wait.After(next) {
			continue
		}
		write := app.Write{Method: writeMethod().FindString(wait.Node.Text())}
		if url := quotedPath().FindStringSubmatch(wait.Node.Argument(0).Text()); url != nil {
			write.URL = url[1]
		} else if alias := test.FirstStep(func(s *model.Step) bool {
			return s.Name == "as" && s.Previous != nil && "@"+s.Arg(0).Constant() == wait.Arg(0).Constant()
		}); alias != nil {
			method, url, _ := alias.Previous.MethodAndURL()
			write = app.Write{Method: method, URL: url.Pattern()}
		}
		if write.URL != "" && changesData(write) {
			return write
		}
	}
	return app.Write{}
}

var requestWaits = model.NewFilter(func(s *model.Step) bool {
	return s.Kind == model.Wait && (s.Name == "wait" || s.Name == "waitForResponse" || s.Name == "waitForRequest")
})

// sharedWrite asks whether a step sends a write, and where that goes.
type sharedWrite struct {
	File, Page string
	Gesture    app.Gesture
	Write      app.Write // what the test itself shows to be sent
	IsOwn      bool      // by the test, and not by the app
	Stubs      []model.Stub
}

func (q sharedWrite) SearchTerms() []string { return []string{q.Gesture.Target.Text} }

func (q sharedWrite) Answer(session *scanner.Session) scanner.Answer {
	runner, write := session.App().RunnerOf(q.File), q.Write
	origins := runner.BaseURLs
	if model.HostOf(q.Page) != "" {
		origins, runner.BaseURLAt = []string{q.Page}, app.Place{}
	}
	isRemote := len(origins) > 0 && !slices.ContainsFunc(origins, func(url string) bool { return !isShared(url) })
	switch {
	case runner.CleansUp:
		return scanner.Answer{}
	case isRemote || model.HostOf(write.URL) != "" || !q.IsOwn && session.App().NamesRemoteAPI():
	case len(origins) == 0 && !runner.WebServer:
		return scanner.Answer{Lacks: "neither the test nor its config says which backend it runs against"}
	default:
		return scanner.Answer{}
	}
	var evidence []finding.Evidence
	if q.Gesture.Target.Text != "" {
		if effect := session.App().EffectOf(q.Gesture); effect.Write.At.Exists() {
			write = effect.Write
			evidence = slices.Concat(session.Cite(effect.Element, "the element"), session.Cite(write.At, "sends the write"))
		} else if write.URL == "" && !effect.Element.Exists() && isRemote {
			return gestures.Unlinked(session)
		}
	}
	if write.URL == "" || !q.IsOwn && slices.ContainsFunc(q.Stubs, func(stub model.Stub) bool { return stub.MayCatch(write.Method, write.URL) }) {
		return scanner.Answer{}
	}
	backend := write.URL
	if model.HostOf(backend) == "" && isRemote && (!q.IsOwn || !strings.HasPrefix(backend, model.Hole)) {
		backend, evidence = origins[0], append(evidence, session.Cite(runner.BaseURLAt, "the backend")...)
	}
	if !isShared(backend) {
		return scanner.Answer{}
	}
	return scanner.Answer{
		Message:  fmt.Sprintf("This sends %s to `%s`, with no stub and no clean-up, so each run changes data that others see.", gestures.DescribeWrite(write), model.HostOf(backend)),
		Question: "Is that backend shared, or is it thrown away after the run?",
		Evidence: evidence,
	}
}

var (
	sharedHostWords     = model.StemsOf("staging stage prod production shared qa uat")
	disposableHostWords = model.StemsOf("localhost localtest lvh docker preview pr review ephemeral sandbox mock")
)

// isShared reports whether an address is neither on this machine nor that of a backend made for one run.
func isShared(url string) bool {
	host := model.HostOf(url)
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return !address.IsLoopback() && !address.IsUnspecified()
	}
	words := model.StemsOf(host)
	isLocalName := strings.HasSuffix(host, ".test") || strings.HasSuffix(host, ".local") || slices.Contains(words, "local")
	isFullName := strings.Contains(host, ".") && !strings.Contains(host, model.Hole)
	return isFullName && !words.HasAny(disposableHostWords) && (!isLocalName || words.HasAny(sharedHostWords))
}
