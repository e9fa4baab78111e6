package suite

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// traitsOf is empty for a file that is no source, is minified, or cannot be read.
func (s *Suite) traitsOf(file string) *traits {
	return s.traits.Get(file, func() *traits {
		if !IsSource(file) {
			return &traits{}
		}
		opened, err := s.files.Open(file)
		if err != nil {
			return &traits{Unreadable: true, Absent: source.IsAbsent(err), Barred: errors.Is(err, fs.ErrNotExist)}
		} else if source.IsMinified(opened.Text) && (!isSpecName(file) || s.placeOf(file).application) {
			return &traits{Minified: true, Signs: signsIn(opened.Text)}
		}
		t := readTraits(opened.Text)
		if t.UsesCy && t.MayBindCy {
			if tree, err := syntax.Parse(opened); err == nil {
				t.UsesCy = usesGlobalCy(tree)
			}
		}
		return t
	})
}

// ownFramework is the framework of a file that is an E2E file whoever imports it.
func (s *Suite) ownFramework(file string) Framework {
	if !IsSource(file) {
		return None
	}
	return s.owns.Get(file, func() Framework {
		if !s.isWorthLexing(file) {
			return None
		}
		if t := s.traitsOf(file); t.Absent {
			return None
		} else if t.Unreadable {
			return s.presumedFramework(file)
		}
		if framework := s.directFramework(file); framework != None {
			return framework
		}
		return s.importedFramework(file)
	})
}

// presumedFramework judges a file that cannot be read by its path, so that a spec is refused and not passed over.
func (s *Suite) presumedFramework(file string) Framework {
	if framework, broad := s.selectedBy(file); framework != None && !broad {
		return framework
	} else if isCypressName(file) || defaultSpecFolder().MatchString(file) {
		return Cypress
	}
	at := s.placeOf(file)
	inE2EFolder := hasWord(path.Dir(relative(at.root, file)), e2eWords)
	if !isSpecName(file) || at.application && !isE2EName(file) && !inE2EFolder {
		return None
	}
	if configs := s.configsAround(file); len(configs) > 0 {
		return configs[0].framework
	}
	return Playwright
}

var (
	supportEntry      = source.Regexp(`(^|/)cypress/support/(e2e|component|index)\.\w+$`)
	defaultSpecFolder = source.Regexp(`(^|/)cypress/(e2e|integration|component)/`)
)

// directFramework is the framework that a file itself shows.
func (s *Suite) directFramework(file string) Framework {
	if found := s.configAt(file); found != nil {
		return found.framework
	}
	t := s.traitsOf(file)
	switch {
	case t.TestFromOtherRunner:
		return None
	case t.TestFromPlaywright:
		return Playwright
	case t.StepsPackage != None && (t.DefinesSteps || t.StepsPackage == Playwright):
		return t.StepsPackage
	}
	if framework := s.selectedFramework(file); framework != None {
		return framework
	}
	switch {
	case t.OtherRunner && !isCypressName(file):
		return None
	case t.PlaywrightTest && !t.hasGlobalTests() && (!t.UnitTestTool || t.Declared&wordTest != 0):
		return Playwright
	case (t.UsesCy || t.UsesCypress) && !s.onlyDetectsCypress(file), t.isMochaStyle() && s.isMeantForCypress(file), s.isSupportEntry(file):
		return Cypress
	}
	return None
}

// onlyDetectsCypress recognises application code that asks whether it runs under Cypress.
func (s *Suite) onlyDetectsCypress(file string) bool {
	t := s.traitsOf(file)
	isCypressSpec := t.UsesCy && t.isSpec()
	return t.ProbesCy && !isCypressSpec && !s.placeOf(file).testFolder
}

// isMeantForCypress judges a spec in Mocha's style that does not use cy.
func (s *Suite) isMeantForCypress(file string) bool {
	t := s.traitsOf(file)
	return isCypressName(file) || t.CypressPackage || !t.UnitTestTool && s.inCypressFolder(file)
}

// selectedFramework is the framework whose config would run a file, unless the file is plainly written for another.
func (s *Suite) selectedFramework(file string) Framework {
	framework, broad := s.selectedBy(file)
	t := s.traitsOf(file)
	switch {
	case framework == None, t.Minified:
		return None
	case framework == Cypress && t.PlaywrightTest, framework == Playwright && t.UsesCy:
		return None
	case framework == Cypress && t.UsesCy && t.isSpec():
		return Cypress
	case framework == Cypress && (broad || t.hasGlobalTests() && !t.isMochaStyle()):
		return None
	case framework == Playwright && s.mayBeUnitTest(file, broad):
		return None
	}
	return framework
}

// mayBeUnitTest judges a file that a Playwright config selects, and that does not import Playwright's own test.
func (s *Suite) mayBeUnitTest(file string, broad bool) bool {
	t := s.traitsOf(file)
	switch {
	case t.hasGlobalTests(), s.importsUnitTest(file):
		return true
	case broad, t.isUnitTest():
		return !t.TakesFixtures
	}
	return false
}

func (s *Suite) inCypressFolder(file string) bool {
	if defaultSpecFolder().MatchString(file) {
		return true
	}
	// A pattern such as src/**/*.cy.ts leaves the unit tests beside its specs to another runner.
	return !s.placeOf(file).application && slices.ContainsFunc(s.configsAround(file), func(c *config) bool {
		folder := c.folderOf(file)
		return c.framework == Cypress && folder != "" && folder != path.Dir(c.file)
	})
}

// importedFramework is the framework of the files from which a file takes its test, fixtures or Page Objects.
func (s *Suite) importedFramework(file string) Framework {
	t := s.traitsOf(file)
	if t.TestFromOtherRunner || t.isUnitTest() && !t.TakesFixtures {
		return None
	}
	framework := s.reach(file)
	switch {
	case framework == Playwright && t.hasGlobalTests(), framework == Cypress && t.isSpec() && !t.isMochaStyle():
		return None // a unit test of an E2E helper
	case framework == Cypress && t.isSpec() && hasSuffixWord(file, []string{"test"}) && !s.inCypressFolder(file):
		return None
	case framework == None && s.takesPlaywrightFixtures(file) && !s.importsUnitTest(file):
		return Playwright // its test comes from a package that wraps Playwright's
	}
	return framework
}

// takesPlaywrightFixtures reports whether a file's tests take the page, or any fixture where Playwright may run them.
func (s *Suite) takesPlaywrightFixtures(file string) bool {
	t := s.traitsOf(file)
	return t.mayHoldTests() && t.TakesPage || t.TakesFixtures && !t.isUnitTest() && !t.hasGlobalTests() && s.maySelect(Playwright, file)
}

func (s *Suite) importsUnitTest(file string) bool {
	return slices.ContainsFunc(s.Imports(file), func(imported string) bool { return s.traitsOf(imported).TestFromOtherRunner })
}

// reach searches the imports of a file that shows no framework, nearest first, for one that does. It looks at the
// application's files that tests import, but not at what those import in turn.
func (s *Suite) reach(file string) Framework {
	if known, ok := s.reached.Load(file); ok {
		framework, _ := known.(Framework)
		return framework
	}
	queue, importers := []string{file}, map[string]string{file: ""}
	for i := 0; i < len(queue); i++ {
		for _, imported := range s.Imports(queue[i]) {
			if _, seen := importers[imported]; seen || s.isPlainApplication(imported) {
				continue
			}
			importers[imported] = queue[i]
			if framework := s.directFramework(imported); framework != None {
				for onWay := queue[i]; onWay != ""; onWay = importers[onWay] { // each would find the same file
					s.reached.Store(onWay, framework)
				}
				return framework
			}
			if known, _ := s.reached.Load(imported); known != any(None) && s.mayPassOn(imported) {
				queue = append(queue, imported)
			}
		}
	}
	for _, searched := range queue {
		s.reached.Store(searched, None)
	}
	return None
}

func (s *Suite) isPlainApplication(file string) bool {
	return !IsSource(file) || s.isApplication(file) && !s.mayBeE2E(file)
}

// mayPassOn reports whether a file could hand on what it imports from an E2E file.
func (s *Suite) mayPassOn(file string) bool {
	t := s.traitsOf(file)
	offersTestCode := t.Reexports || t.DrivesPage || t.Bound != 0
	return !t.isUnitTest() && (offersTestCode || s.inTestPlace(file, true))
}

// isHelper reports whether a module that is no E2E file by itself becomes one because importer imports it.
func (s *Suite) isHelper(module, importer string) bool {
	if !IsSource(module) {
		return false
	}
	t := s.traitsOf(module)
	switch {
	case t.Unreadable:
		return !t.Barred && s.onTestSide(module, importer)
	case t.Minified || t.OtherRunner || t.hasGlobalTests() && t.UnitTestTool:
		return false
	case t.PlaywrightLibrary:
		return true
	case s.placeOf(module).root != s.placeOf(importer).root:
		return false
	case t.DrivesPage || s.onTestSide(module, importer):
		return true
	}
	return !s.isApplication(module) && s.mayPassOn(module) && s.reach(module) != None
}
