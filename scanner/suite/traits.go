package suite

import (
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// traits is what the tokens of one file say about it.
type traits struct {
	imports   []string // specifiers
	reexports bool
	minified  bool

	playwrightTest    bool // imports the test package, or its types
	playwrightLibrary bool
	cypressPackage    bool // imports it, or refers to its types
	otherRunner       bool
	unitTestTool      bool

	usesCy         bool // cy.something
	mayBindCy      bool // cy on its own, as in a declaration
	usesCypress    bool // Cypress.something
	extendsCypress bool // adds commands or listeners
	probesCy       bool // asks whether Cypress is there, as application code does

	declared      testWords // the words with which it declares tests
	bound         testWords // those that it also imports or defines
	takesPage     bool      // has a parameter list like ({ page })
	drivesPage    bool
	definesConfig bool
}

type testWords uint8

const (
	wordTest testWords = 1 << iota
	wordIt
	wordDescribe
)

func (t *traits) isSpec() bool { return t.declared != 0 }

// hasGlobalTests reports whether the runner supplies all its test functions, as Playwright does not.
func (t *traits) hasGlobalTests() bool { return t.isSpec() && t.declared&t.bound == 0 && !t.takesPage }

// isMochaStyle reports whether Cypress could run it: that has no global test.
func (t *traits) isMochaStyle() bool { return t.isSpec() && t.declared&wordTest == 0 && !t.otherRunner }

func (t *traits) isUnitTest() bool { return t.otherRunner || t.unitTestTool }

func readTraits(text string) *traits {
	t := &traits{}
	withTokens(text, t.noteComment, func(cut tokens) {
		for i, token := range cut {
			switch {
			case len(token) < 2 || !isWord(token):
			case cut.at(i-1) == "." && cut.at(i-2) != ".":
				t.noteMember(cut, i)
			default:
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
		t.cypressPackage = true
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
		t.reexports = t.reexports || next == "*" || next == "{" || next == "type" && !isWord(cut.at(i+2))
	case "module", "exports":
		t.reexports = t.reexports || next == "."
	case "cy", "Cypress":
		t.noteCypress(cut, i)
	case "test":
		t.noteTestWord(cut, i, wordTest)
	case "it", "specify":
		t.noteTestWord(cut, i, wordIt)
	case "describe":
		t.noteTestWord(cut, i, wordDescribe)
	case "jest", "vi", "jasmine":
		t.otherRunner = t.otherRunner || next == "." && cut.at(i+3) == "(" && slices.Contains(mockCalls, cut.at(i+2))
	case "async":
		t.takesPage = t.takesPage || destructuresPage(cut, i+1)
	case "defineConfig", "PlaywrightTestConfig", "setupNodeEvents":
		t.definesConfig = true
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
		t.probesCy = true
	case "locator", "frameLocator", "waitForTimeout", "waitForLoadState", "waitForURL":
		t.drivesPage = t.drivesPage || cut.at(i+1) == "("
	case "getByRole", "getByText", "getByLabel", "getByTestId", "getByPlaceholder", "goto", "click", "fill", "route",
		"waitForSelector", "waitForResponse", "isVisible", "textContent":
		t.drivesPage = t.drivesPage || cut.at(i+1) == "(" && strings.HasSuffix(strings.ToLower(receiver), "page")
	}
}

func (t *traits) noteImport(cut tokens, i int) {
	at := i + 1
	isCall := cut.at(at) == "("
	if isCall {
		at++
	}
	specifier, ok := cut.quoted(at)
	if !ok || isCall && (cut[i] == "from" || cut.at(at+1) == "+") || !isCall && cut[i] == "require" {
		return
	}
	t.imports = append(t.imports, specifier)
	t.notePackage(specifier)
}

func (t *traits) notePackage(specifier string) {
	switch {
	case isPlaywrightTest(specifier):
		t.playwrightTest = true
	case isPlaywrightLibrary(specifier):
		t.playwrightLibrary = true
	case PackageFramework(specifier) == Cypress:
		t.cypressPackage = true
	case isOtherRunner(specifier):
		t.otherRunner = true
	case IsUnitTestPackage(specifier):
		t.unitTestTool = true
	}
}

func (t *traits) noteCypress(cut tokens, i int) {
	member, after := cut.at(i+2), cut.at(i+3)
	// What follows the member tells code from prose in JSX, such as "Cypress.io".
	isUse := cut.at(i+1) == "." && isWord(member) && (after == "(" || after == "." || after == "<" || member == "Chainable")
	switch {
	case cut.at(i-1) == "typeof" && cut.at(i+1) != ".":
		t.probesCy = true
	case cut[i] == "Cypress":
		t.usesCypress = t.usesCypress || isUse
		t.extendsCypress = t.extendsCypress || isUse && (member == "Commands" || member == "on")
	case isUse:
		t.usesCy = true
	case cut.at(i+1) != ".":
		t.mayBindCy = true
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
		t.bound |= word
	case cut.at(at) == "(":
		// A title comes first, which tells it from a call of some other function with that name.
		if title := cut.at(at + 1); title != "" && isQuote(title[0]) || isWord(title) && opensStatement(previous) && (cut.at(at+2) == "," || cut.at(at+2) == ".") {
			t.declared |= word
		}
	case next == "," || next == "}" || next == "=" || next == "from" || next == ")" && previous == "(" ||
		next == ":" && (previous == "const" || previous == "("):
		t.bound |= word
	}
}

func opensStatement(previous string) bool {
	return previous == "" || previous == ";" || previous == ")"
}

// destructuresPage reports whether a parameter list like ({ page }) starts at an index.
func destructuresPage(cut tokens, at int) bool {
	if cut.at(at) == "function" {
		at++
	}
	if cut.at(at) != "(" || cut.at(at+1) != "{" {
		return false
	}
	for at += 2; isWord(cut.at(at)) || cut.at(at) == "," || cut.at(at) == ":"; at++ {
		if cut[at] == "page" {
			return true
		}
	}
	return false
}
