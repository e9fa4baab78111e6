package suite

import (
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// IsSpec reports whether an E2E file declares tests.
func (s *Suite) IsSpec(file string) bool {
	return s.Framework(file) != None && s.traitsOf(file).isSpec()
}

// UnreadSpecs gives the files under some files and folders that a runner may run and that are no E2E files: Gherkin
// features, the CoffeeScript that Cypress compiles, and tests that only a computed setting can tell from unit tests.
func (s *Suite) UnreadSpecs(paths []string) []string {
	isComputed := slices.ContainsFunc(s.namedConfigs(), func(c *config) bool { return c.Computed })
	return slices.DeleteFunc(s.listedIn(paths), func(file string) bool {
		if IsSource(file) {
			return !isComputed || !s.isUndecidedSpec(file)
		} else if !IsFeature(file) && !strings.HasSuffix(file, ".coffee") {
			return true
		}
		runsFeatures := func(c *config) bool {
			return IsFeature(file) && (c.Computed || s.traitsOf(c.file).StepsPackage != None)
		}
		framework, _ := s.selectedBy(file)
		return framework != Cypress && !slices.ContainsFunc(s.configsAround(file), runsFeatures)
	})
}

// isUndecidedSpec reports whether a file declares tests that show no runner, where a computed setting may select it.
func (s *Suite) isUndecidedSpec(file string) bool {
	at := s.placeOf(file)
	forCypress := !at.application && (at.testFolder || isSpecName(file)) && s.maySelect(Cypress, file)
	forPlaywright := s.maySelect(Playwright, file) && s.mayBeRun(file) && s.isWorthLexing(file)
	if !forCypress && !forPlaywright || s.ownFramework(file) != None {
		return false
	}
	t := s.traitsOf(file)
	if !t.isSpec() || t.isUnitTest() || s.importsUnitTest(file) {
		return false
	}
	return forCypress && t.isMochaStyle() || forPlaywright && !t.hasGlobalTests()
}

// IsFeature reports whether a file holds Gherkin scenarios.
func IsFeature(file string) bool { return strings.HasSuffix(file, ".feature") }

// IsAmongTests reports whether any file, such as data or a snapshot, lies in a folder that is set aside for tests.
func (s *Suite) IsAmongTests(file string) bool {
	at := s.placeOf(file)
	return at.testFolder || at.root != "." && hasWord(at.root, testFolderWords) || s.inSpecFolder(file)
}

// Sign is something in a file's text that tells, without a parse, what the file may do for others.
type Sign uint8

// The signs.
const (
	MayExport     Sign = 1 << iota
	MayPassOnAll       // with `export *`
	NamesCommands      // as a definition of Cypress commands does
	MayAddHooks
	MayMount
)

// signsIn gives the signs that must not be lost where JSX misleads the tokens.
func signsIn(text string) (signs Sign) {
	for rest, found := text, true; found; {
		var before string
		before, rest, found = strings.Cut(rest, "xport") // by the word's rarest letter
		if found && strings.HasSuffix(before, "e") && continuesExport().MatchString(rest) {
			signs |= MayExport
			if strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(rest, " type"), whitespace), "*") {
				signs |= MayPassOnAll
			}
		}
	}
	return signs
}

// continuesExport matches what can follow "export" in code, unlike in a title such as "exports a report". A spec that
// seems to export something makes a diff search the whole project for its importers.
var continuesExport = source.Regexp(`^(?:s[ \t]*[^\w \t]|\s*[*{=/@]|\s+(?:default|const|let|var|function|async|class|abstract|` +
	`type|interface|enum|declare|namespace|module|import|as)\b)`)

// signOf gives the sign that a word is, when a token follows it.
func signOf(word, next string) Sign {
	switch word {
	case "Commands":
		return NamesCommands
	case "before", "beforeEach", "after", "afterEach":
		if next == "(" {
			return MayAddHooks
		}
	}
	if next == "(" && strings.HasSuffix(word, "mount") {
		return MayMount
	}
	return 0
}

// Shows reports whether a source file has any of some signs.
func (s *Suite) Shows(file string, signs Sign) bool { return s.traitsOf(file).Signs&signs != 0 }

// Showing gives those of some files that have any of some signs.
func (s *Suite) Showing(files []string, signs Sign) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !s.Shows(file, signs) })
}

// DeclaresTest reports whether some code, which need not parse, holds the declaration of a test.
func DeclaresTest(code string) bool {
	t := readTraits(code)
	return t.Declared&^wordDescribe != 0 || t.TakesFixtures
}
