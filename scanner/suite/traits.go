package suite

import (
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// traits is what the tokens of one file say about it.
type traits struct {
	Imports    []string // specifiers
	Reexports  bool
	Minified   bool
	Unreadable bool
	Absent     bool // nothing is there
	Barred     bool // what is there is as good as absent for an import

	PlaywrightTest    bool // imports the test package, or its types
	PlaywrightLibrary bool
	CypressPackage    bool // imports it, or refers to its types
	OtherRunner       bool // imports anything from one, or makes its mocks
	UnitTestTool      bool

	TestFromPlaywright  bool // imports the function that declares tests from there
	TestFromOtherRunner bool
	StepsPackage        Framework // that of the BDD package that it imports
	DefinesSteps        bool

	UsesCy         bool // cy.something
	MayBindCy      bool // cy on its own, as in a declaration
	UsesCypress    bool // Cypress.something
	ExtendsCypress bool // adds commands or listeners
	ProbesCy       bool // asks whether Cypress is there, as application code does

	Declared      testWords // the words with which it declares tests
	Bound         testWords // those that it also imports or defines
	TakesPage     bool      // has a parameter list like ({ page })
	TakesFixtures bool      // has a call like name('title', async ({ fixture }) => ...)
	DrivesPage    bool
	DefinesConfig bool

	Signs Sign
}

type testWords uint8

const (
	wordTest testWords = 1 << iota
	wordIt
	wordDescribe
)

func (t *traits) isSpec() bool { return t.Declared != 0 }

// mayHoldTests also counts a test function of any name, and BDD steps.
func (t *traits) mayHoldTests() bool { return t.isSpec() || t.TakesFixtures || t.DefinesSteps }

// hasGlobalTests reports whether the runner supplies all its test functions, as Playwright does not.
func (t *traits) hasGlobalTests() bool { return t.isSpec() && t.Declared&t.Bound == 0 && !t.TakesPage }

// isMochaStyle reports whether Cypress could run it: that has no global test.
func (t *traits) isMochaStyle() bool { return t.isSpec() && t.Declared&wordTest == 0 }

func (t *traits) isUnitTest() bool { return t.OtherRunner || t.UnitTestTool }

func readTraits(text string) *traits {
	t := &traits{Signs: signsIn(text)}
	withTokens(text, t.noteComment, func(cut tokens) {
		for i, token := range cut {
			if len(token) < 2 || !isWord(token) {
				continue
			}
			if t.Signs |= signOf(token, cut.at(i+1)); cut.at(i-1) == "." && cut.at(i-2) != "." {
				t.noteMember(cut, i)
			} else {
				t.noteName(cut, i)
			}
		}
	})
	return t
}

var (
	jsDocImport    = source.Regexp(`(?:\{[^{}]*\bimport\(\s*|@import\b[^'"]*)['"]([^'"]+)['"]`)
	typesReference = source.Regexp(`(?i)^///\s*<reference\s+types\s*=\s*['"]cypress['"]`)
)

func (t *traits) noteComment(comment string) {
	if strings.HasPrefix(comment, "///") && typesReference().MatchString(comment) {
		t.CypressPackage = true
	}
	if strings.HasPrefix(comment, "/**") && strings.Contains(comment, "playwright") {
		for _, match := range jsDocImport().FindAllStringSubmatch(comment, -1) {
			t.notePackage(match[1])
		}
	}
}

func (t *traits) noteName(cut tokens, i int) {
	next := cut.at(i + 1)
	switch word := cut[i]; word {
	case "import", "require", "from":
		t.noteImport(cut, i)
	case "export":
		passesOn := next == "*" || next == "{" || next == "type" && !isWord(cut.at(i+2))
		t.Reexports = t.Reexports || passesOn
	case "module", "exports":
		t.Reexports = t.Reexports || next == "."
	case "cy", "Cypress":
		t.noteCypress(cut, i)
	case "test":
		t.noteTestWord(cut, i, wordTest)
	case "it", "specify":
		t.noteTestWord(cut, i, wordIt)
	case "describe":
		t.noteTestWord(cut, i, wordDescribe)
	case "jest", "vi", "jasmine":
		t.OtherRunner = t.OtherRunner || next == "." && cut.at(i+3) == "(" && slices.Contains(mockCalls, cut.at(i+2))
	case "async":
		fixtures, takesAny := destructured(cut, i+1)
		t.TakesPage = t.TakesPage || slices.Contains(fixtures, "page")
		t.TakesFixtures = t.TakesFixtures || takesAny && followsTitle(cut, i)
	case "Given", "When", "Then":
		t.DefinesSteps = t.DefinesSteps || next == "(" && cut.at(i-1) != "function"
	case "defineConfig", "PlaywrightTestConfig", "setupNodeEvents":
		t.DefinesConfig = true
	}
}

var mockCalls = []string{"fn", "mock", "spyOn", "setTimeout", "useFakeTimers", "stubGlobal", "createSpy"}

func (t *traits) noteMember(cut tokens, i int) {
	receiver := cut.at(i - 2)
	if receiver == "?" {
		receiver = cut.at(i - 3)
	}
	switch cut[i] {
	case "Cypress":
		t.ProbesCy = true
	case "locator", "frameLocator", "waitForTimeout", "waitForLoadState", "waitForURL":
		t.DrivesPage = t.DrivesPage || cut.at(i+1) == "("
	case "getByRole", "getByText", "getByLabel", "getByTestId", "getByPlaceholder", "goto", "click", "fill", "route",
		"waitForSelector", "waitForResponse", "isVisible", "textContent":
		t.DrivesPage = t.DrivesPage || cut.at(i+1) == "(" && strings.HasSuffix(strings.ToLower(receiver), "page")
	}
}

func (t *traits) noteImport(cut tokens, i int) {
	at := i + 1
	isCall := cut.at(at) == "("
	if isCall {
		at++
	}
	specifier, ok := cut.quoted(at)
	isOtherCall := isCall && (cut[i] == "from" || cut.at(at+1) == "+") // Array.from, or a computed path
	if !ok || isOtherCall || !isCall && cut[i] == "require" {
		return
	}
	t.Imports = append(t.Imports, specifier)
	t.notePackage(specifier)
	if cut[i] != "import" && importsTestFunction(cut, i) {
		t.TestFromPlaywright = t.TestFromPlaywright || isPlaywrightTest(specifier)
		t.TestFromOtherRunner = t.TestFromOtherRunner || isOtherRunner(specifier)
	}
}

// importsTestFunction reports whether the statement that ends in `from` or `require` at an index binds a function that
// declares tests, or the whole package.
func importsTestFunction(cut tokens, at int) bool {
	if at--; cut.at(at) == "=" {
		at--
	}
	if cut.at(at) != "}" {
		return isWord(cut.at(at)) && cut.at(at-1) != "type" && cut.at(at-3) != "type"
	}
	found := false
	for at--; at >= 0 && cut[at] != "{"; at-- {
		startsEntry := cut.at(at-1) == "{" || cut.at(at-1) == ","
		found = found || startsEntry && (cut[at] == "test" || cut[at] == "it")
	}
	if cut.at(at-1) == "," { // import test, { expect } from
		return true
	}
	return found && cut.at(at-1) != "type"
}

func (t *traits) notePackage(specifier string) {
	switch {
	case isPlaywrightTest(specifier):
		t.PlaywrightTest = true
	case isPlaywrightLibrary(specifier):
		t.PlaywrightLibrary = true
	case PackageFramework(specifier) == Cypress:
		t.CypressPackage = true
	case stepsFramework(specifier) != None:
		t.StepsPackage = stepsFramework(specifier)
	case isOtherRunner(specifier):
		t.OtherRunner = true
	case IsUnitTestPackage(specifier):
		t.UnitTestTool = true
	}
}

func (t *traits) noteCypress(cut tokens, i int) {
	member, after := cut.at(i+2), cut.at(i+3)
	// What follows the member tells code from prose in JSX, such as "Cypress.io".
	isCode := after == "(" || after == "." || after == "<" || member == "Chainable"
	isUse := cut.at(i+1) == "." && isWord(member) && isCode
	switch {
	case cut.at(i-1) == "typeof" && cut.at(i+1) != ".":
		t.ProbesCy = true
	case cut[i] == "Cypress":
		t.UsesCypress = t.UsesCypress || isUse
		t.ExtendsCypress = t.ExtendsCypress || isUse && (member == "Commands" || member == "on")
	case isUse:
		t.UsesCy = true
	case cut.at(i+1) != ".":
		t.MayBindCy = true
	}
}

var testModifiers = []string{"only", "skip", "each", "describe", "serial", "parallel", "fixme", "fail", "concurrent", "todo"}

func (t *traits) noteTestWord(cut tokens, i int, word testWords) {
	at := i + 1
	for cut.at(at) == "." && slices.Contains(testModifiers, cut.at(at+1)) {
		at += 2
	}
	previous, next := cut.at(i-1), cut.at(i+1)
	switch {
	case previous == "function":
		t.Bound |= word
	case cut.at(at) == "(":
		if startsWithTitle(cut, at+1, previous) {
			t.Declared |= word
		}
	case slices.Contains([]string{",", "}", "=", "from"}, next), previous == "(" && next == ")",
		next == ":" && (previous == "const" || previous == "("):
		t.Bound |= word
	}
}

// startsWithTitle tells the arguments of a declaration from those of some other function with its name.
func startsWithTitle(cut tokens, at int, beforeCall string) bool {
	title, next := cut.at(at), cut.at(at+1)
	if title != "" && isQuote(title[0]) {
		return true
	}
	return isWord(title) && opensStatement(beforeCall) && (next == "," || next == ".")
}

func opensStatement(previous string) bool {
	return previous == "" || previous == ";" || previous == ")"
}

// destructured gives the tokens of a parameter list like ({ page }), if one starts at an index.
func destructured(cut tokens, at int) (names tokens, found bool) {
	if cut.at(at) == "function" {
		at++
	}
	if cut.at(at) != "(" || cut.at(at+1) != "{" {
		return nil, false
	}
	end := at + 2
	for isWord(cut.at(end)) || cut.at(end) == "," || cut.at(end) == ":" {
		end++
	}
	return cut[at+2 : end], true
}

// followsTitle reports whether the argument at an index is the second of a call that starts with a string.
func followsTitle(cut tokens, at int) bool {
	_, isTitle := cut.quoted(at - 2)
	return isTitle && cut.at(at-1) == "," && cut.at(at-3) == "("
}
