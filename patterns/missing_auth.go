package patterns

import (
	"fmt"
	"slices"
	"strings"

	"e2e-review/patterns/hits"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

var missingAuth = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#12", Name: "missing-auth", Severity: finding.P0,
		Title:  "Protected route opened without signing in",
		Fix:    "Sign in first, and assert something that only the protected page shows.",
		Checks: []string{"V1"},
	},
	WholeTests: true,
	Systemic:   noSharedSignIn,
	Asks:       []any{protectedRoute{}},
	Facts:      []scanner.AnyFact{routeVisits},
	Test:       checkSignIn,
}

var (
	signedOutTitle = slices.Concat(model.SigningText,
		strings.Fields("redirect log-out logs-in signs-in logged- signed- anonym guest visitor protect public denie forbid 401 403 404 not-found"))
	signedOutGroup = model.Fragments(strings.Fields("unauth logged-out signed-out anonym guest not-logg not-sign not-auth without protect redirect"))
	publicRoute    = slices.Concat(model.SigningText, strings.Fields("regist passw /api/ .xml .txt .json .ico .png"))
	privateWords   = model.StemsOf("dashboard account settings admin profile billing orders inbox")
	// anyPage are the tags and roles that a login page has like any other.
	anyPage = source.Regexp(`^(heading|h[1-3]|button|link|a|form|input|textbox|label|img|svg|p|span|meta|title|main|div|section|header|footer|#root|#app|#__next)$`)
)

// firstVisit gives the navigation with which a test starts, the path that it opens, and whether anything before it
// may sign in.
func firstVisit(test *model.Test) (navigation *model.Step, route string, signedIn bool) {
	for _, run := range test.Runs() {
		type key struct{}
		start := model.Once(run, key{}, startOf)
		if signedIn = signedIn || start.signsIn; start.navigation != nil {
			return start.navigation, start.route, signedIn
		}
	}
	return nil, "", signedIn
}

// runStart is what one run does up to its first navigation to a route that is not public.
type runStart struct {
	navigation *model.Step
	route      string
	signsIn    bool
}

func startOf(run *model.Run) (start runStart) {
	for _, step := range run.Steps {
		if step.InFlow() && step.OpensAddress() {
			if route := routeOf(step); !publicRoute.In(route) {
				return runStart{step, route, start.signsIn}
			}
		}
		start.signsIn = start.signsIn || step.InFlow() && maySignIn(step)
	}
	return start
}

// routeOf gives the path that a navigation opens in the app under test, or "" if that is not known.
func routeOf(navigation *model.Step) string {
	url := navigation.Address()
	if _, inFragment, found := strings.Cut(url, "#/"); found {
		url = "/" + inFragment
	}
	route := model.PathOf(strings.TrimPrefix(url, model.Hole))
	isKnown := route != "" && !strings.Contains(route, model.Hole) && (route[0] == '/' || !strings.HasPrefix(url, model.Hole))
	if _, query, _ := strings.Cut(url, "?"); !isKnown || model.IdentityText.In(query) {
		return ""
	}
	return "/" + strings.Trim(route, "/")
}

var sessionSteps = []string{"session", "setCookie", "addCookies", "addInitScript", "setItem", "setExtraHTTPHeaders", "routeFromHAR", "launchPersistentContext", "connectOverCDP"}

func maySignIn(step *model.Step) bool {
	switch step.Kind {
	case model.Opaque:
		return step.MayBeCheck()
	case model.Call:
		return model.SignInText.In(step.Name)
	case model.Action, model.Request, model.Intercept:
		return model.IdentityText.In(step.Key()) || step.Kind == model.Intercept && strings.Trim(step.Arg(0).Pattern(), "*/api…") == ""
	case model.Script, model.Navigation:
		return slices.Contains(sessionSteps, step.Name) || passesIdentity(step)
	}
	return slices.Contains(sessionSteps, step.Name) || step.Name == "newContext" && step.Arg(0) != nil
}

// passesIdentity reports whether a script, or the options of a step, speak of an identity.
func passesIdentity(step *model.Step) bool {
	if step.Kind == model.Script && step.Node.Argument(0).Exists() && model.IdentityText.In(step.Node.Text()) {
		return true
	}
	return step.Arg(1).Is(model.Object) && model.IdentityText.In(step.Node.Argument(1).Text())
}

// hasOwnSession reports whether a test's options or fixtures may give it a session, or take one away on purpose.
func hasOwnSession(test *model.Test) bool {
	return slices.ContainsFunc(settingsOf(test), func(settings *model.Value) bool {
		return settings.Is(model.Object) && model.IdentityText.In(settings.Describe()) || settings.Get("storageState") != nil || settings.Get("extraHTTPHeaders") != nil
	}) || slices.ContainsFunc(test.Before, func(run *model.Run) bool {
		return run.Kind == model.Fixture && (run.Name == "storageState" || signedOutTitle.In(run.Name))
	})
}

func checkSignIn(pass *scanner.Pass, test *model.Test) {
	navigation, route, signedIn := firstVisit(test)
	if route == "" || signedIn || isAboutSigningIn(test) || hasOwnSession(test) {
		return
	}
	needs, ok := needsOf(test, navigation)
	if ok {
		question := protectedRoute{File: pass.Unit.Module.Path(), Route: route, Needs: needs}
		pass.Report(scanner.Hit{Test: test, At: navigation.Site().Node, Ask: question})
	}
}

func isAboutSigningIn(test *model.Test) bool {
	for group := range test.Groups() {
		if signedOutGroup.In(group.Title) {
			return true
		}
	}
	return signedOutGroup.In(test.Title) || signedOutTitle.In(signedInTitle.Replace(strings.ToLower(test.Title)))
}

// signedInTitle removes the phrases that signedOutTitle would match though they describe a signed-in user.
var signedInTitle = strings.NewReplacer("logged in", "", "logged-in", "", "signed in", "", "signed-in", "", "authenticated", "", "author", "")

// needsOf gives the elements that a login page would need for the test to pass on it, and whether it then would.
func needsOf(test *model.Test, navigation *model.Step) (needs []model.Target, passes bool) {
	for step := range test.StepsAfter(navigation) {
		if step.IsCleanUp() {
			continue
		}
		switch element := step.Element(); {
		case len(needs) > hits.MaxNotes || maySignIn(step) || step.OpensAddress() && routeOf(step) != routeOf(navigation):
			return nil, false
		case (step.Kind == model.Assertion || step.Kind == model.Branch) && model.SignInText.In(step.Key()):
			return nil, false // it allows for the login page, or rules it out
		case step.Strength() < model.Presence || step.Kind == model.Action && element == nil || dependsOnPage(step):
		case step.IsAbsence() || step.Negated && element.IsWholePage() || step.Check == model.Passes:
		case element == nil:
			if !holdsOnAnyPage(step, routeOf(navigation)) {
				return nil, false
			}
		case step.Kind == model.Assertion && !step.IsMerePresence() && (!step.Negated || !isOnAnyPage(element)):
			if step.Check != model.ContainsText || !isOnAnyPage(element) {
				return nil, false
			}
			needs = append(needs, model.Target{Text: step.Arg(0).Literal()})
		case !isOnAnyPage(element):
			needs = append(needs, element.Target())
		}
	}
	return needs, len(needs) <= hits.MaxNotes && !slices.ContainsFunc(needs, func(need model.Target) bool { return need.Text == "" })
}

// dependsOnPage reports whether a step runs only if the page first shows something.
func dependsOnPage(step *model.Step) bool {
	return slices.ContainsFunc(step.Conditions(), func(branch *model.Step) bool {
		return branch.Subject.FromApp() && !slices.ContainsFunc(slices.Collect(branch.Children()), func(arm *model.Step) bool {
			return !arm.Holds(step) && arm.HoldsAny(model.Assertion, model.Throw, model.Skip)
		})
	})
}

func checksAddress(s *model.Step) bool {
	return s.Kind == model.Assertion && (s.Check == model.HasURL || s.Subject != nil && s.Subject.IsURL())
}

// holdsOnAnyPage reports whether a proof of no element asks only for the site's title, a good status, or something not to be there.
func holdsOnAnyPage(proof *model.Step, route string) bool {
	if proof.Kind != model.Assertion || proof.Subject == nil {
		return false
	}
	isResponse := proof.Subject.HasSource(func(v *model.Value) bool { return v.Step != nil && v.Step.Kind == model.Navigation })
	if isResponse && proof.Subject.Kind != model.String || proof.Negated && checksAddress(proof) {
		return true
	}
	isTitle := proof.Check == model.HasTitle || proof.Subject.Step != nil && proof.Subject.Step.Name == "title"
	return isTitle && len(strings.Fields(proof.Arg(0).Pattern())) <= 1 && !model.StemsOf(proof.Arg(0).Pattern()).HasAny(model.StemsOf(route))
}

func isOnAnyPage(element *model.Value) bool {
	links := slices.DeleteFunc(element.Links(), func(link *model.Value) bool { return link.Text == "first" })
	if len(links) != 1 || links[0].Argument(1).Get("name") != nil || links[0].Argument(1).Get("hasText") != nil ||
		!slices.Contains([]string{"locator", "get", "getByRole", "findByRole"}, links[0].Text) {
		return false
	}
	return slices.ContainsFunc(strings.Split(links[0].Argument(0).Pattern(), ","), func(selector string) bool {
		return anyPage().MatchString(strings.TrimSpace(selector))
	})
}

// routeVisit is how one test opens a route.
type routeVisit struct {
	Route    string
	At       finding.Location
	SignedIn bool
	Public   bool // signed out, it finds what only that page has
	Refused  bool // signed out, it expects the login page
}

var routeVisits = &scanner.Fact[[]routeVisit]{Of: func(unit *model.Unit) (visits []routeVisit) {
	for _, test := range unit.Tests {
		navigation, route, signedIn := firstVisit(test)
		if route == "" || route == "/" || test.Skipped {
			continue
		}
		visit := routeVisit{Route: route, At: scanner.Locate(navigation.Node.Tree().File, navigation.Node.Span())}
		if visit.SignedIn = signedIn && namedSignIns.FirstOf(test) != nil; !signedIn && !hasOwnSession(test) {
			_, passes := needsOf(test, navigation)
			visit.Refused = loginPageChecks.FirstOf(test) != nil
			visit.Public = !passes && !visit.Refused
		}
		visits = append(visits, visit)
	}
	return visits
}, Keys: func(visits []routeVisit) (routes []string) {
	for _, visit := range visits {
		routes = append(routes, visit.Route)
	}
	return routes
}}

func signsInByName(s *model.Step) bool {
	if s.OpensAddress() {
		return model.SignInText.In(s.Address())
	}
	return s.Name == "session" || (s.Kind == model.Call || s.Kind == model.Opaque) && model.SignInText.In(s.Name)
}

func expectsLoginPage(s *model.Step) bool {
	if s.Negated || s.Name != "waitForURL" && !checksAddress(s) {
		return false
	}
	address := s.Arg(0).Pattern()
	return model.SignInText.In(address) && !strings.Contains(address, "|") && !slices.ContainsFunc(s.Preceding(), model.OfKind(model.Action))
}

func noSharedSignIn(findings []finding.Finding) []finding.Systemic {
	const manyTests = 3
	if len(findings) < manyTests {
		return nil
	}
	issue := finding.Systemic{
		Title:   "No shared sign-in",
		Message: fmt.Sprintf("%d tests open a protected route signed out. Sign in once, in a setup project or `cy.session`.", len(findings)),
	}
	for _, f := range findings {
		issue.Evidence = append(issue.Evidence, finding.Evidence{Location: f.Location, Note: "opens a protected route"})
	}
	return []finding.Systemic{issue}
}

// protectedRoute asks whether the app, or else the rest of the suite, shows that a route needs a sign-in.
type protectedRoute struct {
	File, Route string
	Needs       []model.Target
}

func (protectedRoute) SearchTerms() []string { return nil }

func (q protectedRoute) Answer(session *scanner.Session) scanner.Answer {
	source := session.App()
	if source.RunnerOf(q.File).SignsIn || slices.ContainsFunc(q.Needs, func(need model.Target) bool { return !source.LoginPageShows(q.File, need) }) {
		return scanner.Answer{}
	}
	access := source.AccessTo(q.File, q.Route)
	evidence := session.Cite(access.Redirect, "sends a signed-out visitor to the login page")
	if len(evidence) == 0 {
		evidence = q.suiteEvidence(session, access.Route.Exists())
	}
	switch {
	case len(evidence) > 0:
		return scanner.Answer{
			Message:  fmt.Sprintf("`%s` needs a sign-in, and nothing signs in before this test. The login page satisfies all that it checks.", q.Route),
			Question: "Does something outside the source, such as a switch that turns sign-in off, let this test in?",
			Evidence: evidence,
		}
	case !source.Exists():
		return scanner.Answer{Lacks: hits.NoAppSource}
	case !access.Route.Exists():
		return scanner.Answer{Lacks: "the route that the test opens was not found in the app's source"}
	}
	return scanner.Answer{}
}

// suiteEvidence gives the other tests that show the route to be protected. That others sign in first counts only
// Where the app's own routes are not known.
func (q protectedRoute) suiteEvidence(session *scanner.Session, isKnown bool) []finding.Evidence {
	var signedIn, refused []finding.Evidence
	for _, visits := range routeVisits.Across(session, q.File, q.Route, q.Route) {
		for _, visit := range visits {
			switch {
			case visit.Route != q.Route:
			case visit.Public:
				return nil
			case visit.Refused:
				refused = append(refused, finding.Evidence{Location: visit.At, Note: "expects the login page here when signed out"})
			case visit.SignedIn:
				signedIn = append(signedIn, finding.Evidence{Location: visit.At, Note: "signs in before it opens the same route"})
			}
		}
	}
	if !isKnown && (len(signedIn) > 1 || model.StemsOf(q.Route).HasAny(privateWords)) {
		refused = append(refused, signedIn...)
	}
	refused = slices.Compact(refused)
	return refused[:min(len(refused), hits.MaxNotes)]
}

var namedSignIns, loginPageChecks = model.NewFilter(signsInByName), model.NewFilter(expectsLoginPage)
