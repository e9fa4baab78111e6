package suite

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"e2e-review/scanner/resolve"
	"e2e-review/scanner/source"
)

type project map[string]string

// watched records reads, and refuses the files that hold "oversized".
type watched struct {
	source.Snapshot
	read sync.Map
}

func (w *watched) Read(path string) ([]byte, error) {
	w.read.Store(path, true)
	saved, err := w.Snapshot.Read(path)
	if string(saved) == "oversized" {
		return nil, source.CheckSize(path, source.MaxFileSize+1)
	}
	return saved, err
}

// open takes names that start with + for E2E files.
func (p project) open(t *testing.T) (*Suite, *watched) {
	t.Helper()
	saved := map[string][]byte{}
	for name, text := range p {
		saved[strings.TrimPrefix(name, "+")] = append([]byte{}, text...)
	}
	snapshot := &watched{Snapshot: source.Overlay{Changed: saved}}
	files, listed := source.NewFiles(snapshot), slices.Sorted(maps.Keys(saved))
	return New(files, listed, resolve.NewResolver(files, listed)), snapshot
}

// check asks about the whole project, and about each file without any other question before it.
func (p project) check(t *testing.T, framework Framework) {
	t.Helper()
	var want []string
	for _, name := range slices.Sorted(maps.Keys(p)) {
		file, isE2E := strings.CutPrefix(name, "+")
		expected := None
		if isE2E {
			want, expected = append(want, file), framework
		}
		s, _ := p.open(t)
		if got := s.Framework(file); got != expected {
			t.Errorf("Framework(%s) = %q, want %q", file, got, expected)
		}
	}
	s, _ := p.open(t)
	same(t, s.InScope([]string{"."}), strings.Join(want, " "))
}

func same(t *testing.T, got []string, want string) {
	t.Helper()
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("got  %v\nwant [%s]", got, want)
	}
}

const (
	application    = `{"scripts": {"build": "vite build"}}`
	playwrightSpec = "import { test } from '@playwright/test'\ntest('a', () => {})\n"
)

var shop = project{
	"package.json":          application,
	"+playwright.config.ts": "import './vite.config'; export default { testDir: path.join(__dirname, 'e2e') }",
	"vite.config.ts":        "export default {}",
	"+e2e/fixtures.ts":      "import { test as base } from '@playwright/test'; import '../pages'; export const test = base.extend({})",
	"+e2e/kit/index.ts":     "export * from '../fixtures'; export * from './cycle'",
	"+e2e/kit/cycle.ts":     "export * from './index'",
	"+e2e/cart.ts":          "import { test } from './kit'; import './wait'; import '../helpers'; import '../src/db'; import '../utils/money'; test('a', () => {})",
	"+e2e/other.spec.ts":    playwrightSpec + "import '../scripts/login'",
	"+e2e/wait.ts":          "import './data'",
	"+e2e/data.ts":          "export const user = 1",
	"+helpers.ts":           "export const pause = 1",
	"+pages/index.js":       "export * from './login'; export * from './base'",
	"+pages/login.js":       "export class Login { open() { return this.page.goto('/') } }",
	"+pages/base.js":        "/** @param {import('@playwright/test').Page} view */\nexport function f(view) {}",
	"+scripts/login.js":     "const { chromium } = require('playwright')",
	"scripts/scrape.js":     "const { chromium } = require('playwright')",
	"e2e/unused.ts":         "export const a = 1",
	"e2e/types.d.ts":        "import '@playwright/test'",
	"e2e/wait.test.ts":      "import { test } from 'vitest'; import type { Page } from '@playwright/test'; test('a', () => {})",
	"e2e/kit.test.ts":       "import { helper } from './kit'; test('a', () => { expect(helper) })",
	"utils/money.ts":        "export const cents = 1",
	"src/db.ts":             "import './schema'",
	"src/schema.ts":         "// import '@playwright/test'\nconst s = \"require('@playwright/test')\"",
	"src/db.test.ts":        "test('a', () => {})",
}

func TestPlaywrightFiles(t *testing.T) { shop.check(t, Playwright) }

func TestUnusualPlaywrightFiles(t *testing.T) {
	project{
		"package.json":         application,
		"+src/cart.spec.ts":    playwrightSpec + "import './testing/seed'; import './cart'",
		"+src/testing/seed.ts": "export const a = 1",
		"src/cart.ts":          "export const a = 1",
		"+src/Button.ct.tsx":   "import { test } from '@playwright/experimental-ct-react'; import './Button'",
		"src/Button.tsx":       "export default <b/>",
		"+checks/wrapped.mjs":  "import { test, expect } from 'wrapper'; test('a', async ({ user, page }) => {})",
		"checks/other.mjs":     "import { test, expect } from 'wrapper'; test('a', async ({ user }) => {})",
		"+checks/wide.ts":      "\xff\xfe" + strings.Join(strings.Split(playwrightSpec, ""), "\x00") + "\x00",
		"+run.conf.cjs":        "const { defineConfig } = require('@playwright/test')",
		"public/bundle.js":     strings.Repeat(`require("@playwright/test").a(b);`, 100),
	}.check(t, Playwright)
}

func TestPackageOfTestsOwnsItsHelpers(t *testing.T) {
	project{
		"package.json":          `{"workspaces": ["*"]}`,
		"checks/package.json":   `{}`,
		"+checks/flows/a.ts":    playwrightSpec + "import '../utils/wait'; import 'api'; import '../src/home'",
		"+checks/utils/wait.ts": "export const a = 1",
		"+checks/src/home.ts":   "import type { Page } from '@playwright/test'; import './urls'",
		"+checks/src/urls.ts":   "export const a = 1",
		"api/package.json":      `{"name": "api"}`,
		"api/index.ts":          "export const a = 1",
	}.check(t, Playwright)
}

var forum = project{
	"package.json":                 application,
	"+cypress.config.js":           "module.exports = { e2e: { specPattern: ['flows/**/*.js'] } }",
	"+cypress/support/e2e.js":      "import './commands'",
	"+cypress/support/commands.js": "Cypress.Commands.add('login', () => {})",
	"+cypress/support/home.js":     "export const open = () => cy\n  .visit('/')",
	"+cypress/e2e/empty.js":        "describe('a', () => { it('b', () => {}) })",
	"+cypress/e2e/both.js":         "import '../support/home'; it('a', () => { cy.get('a'); [].map((cy) => cy.b()) })",
	"+flows/a.js":                  "it('a', () => {})",
	"+src/Chart.cy.jsx":            "import './Chart'; it('a', () => {})",
	"src/Chart.jsx":                "export function f({ cy }) { cy.get('a'); return <p>See Cypress.io, don't</p> }",
	"src/graph.js":                 "const cy = cytoscape(); cy.on('tap', f)",
	"src/main.js":                  "if (window.Cypress) { Cypress.env('a') }",
	"src/notes.js":                 "// cy.get('a')\nf('cy.get(1)', `cy.get(${1}) cy.get(2)`, /cy.get(3)/, fancy.get(4), a.cy.get(5))",
	"test/unit.js":                 "describe('a', () => { it('b', () => {}) })",
	"test/home.test.js":            "import '../cypress/support/home'; test('a', () => {})",
	"scripts/run.js":               "require('cypress').run()",
}

func TestCypressFiles(t *testing.T) { forum.check(t, Cypress) }

func TestOversizedSpecIsInScope(t *testing.T) {
	project{
		"package.json": application, "+tests/a.spec.ts": "oversized", "public/vendor.js": "oversized", "src/a.test.ts": "oversized",
	}.check(t, Playwright)
}

func TestSuiteIsFoundWithoutReadingTheApplication(t *testing.T) {
	s, snapshot := shop.open(t)
	same(t, s.InScope([]string{"e2e/kit", "e2e/data.ts"}), "e2e/data.ts e2e/kit/cycle.ts e2e/kit/index.ts")
	around := s.Around("e2e/cart.ts")
	for _, file := range []string{"src/schema.ts", "src/db.test.ts", "scripts/scrape.js"} {
		if _, wasRead := snapshot.read.Load(file); wasRead {
			t.Errorf("%s was read", file)
		}
	}
	same(t, around, strings.Join(s.InScope([]string{"."}), " "))
}

func TestEachConfigHasItsOwnSuite(t *testing.T) {
	s, _ := project{
		"a/playwright.config.ts": "", "a/e2e/x.ts": playwrightSpec, "a/cypress.json": "{}", "a/cypress/e2e/y.js": "cy.get('a')",
		"config/playwright.config.ts": "export default { testDir: '../e2e' }", "e2e/z.ts": playwrightSpec, "loose/w.ts": playwrightSpec,
	}.open(t)
	for file, want := range map[string]string{
		"a/e2e/x.ts": "a/playwright.config.ts", "a/cypress/e2e/y.js": "a/cypress.json", "e2e/z.ts": "config/playwright.config.ts", "loose/w.ts": "",
	} {
		if got := s.Config(file); got != want {
			t.Errorf("Config(%s) = %q", file, got)
		}
	}
	same(t, s.Around("a/e2e/x.ts"), "a/e2e/x.ts a/playwright.config.ts")
	same(t, s.Around("a/cypress/e2e/y.js"), "a/cypress/e2e/y.js")
}

func TestImports(t *testing.T) {
	s, _ := project{
		"x.ts": "import a, { b } from './a'\nexport * from \"./b\"\nconst c = require('./c'), r = /['`]/, d = `${await import(`./d`)}`\n" +
			"/* import './no' */ Array.from('./no'); require('./no' + x); import './a'; import 'outside'",
		"a.ts": "", "b.ts": "", "c.js": "", "d.ts": "", "no.ts": "",
	}.open(t)
	same(t, s.Imports("x.ts"), "a.ts b.ts c.js d.ts")
}

func TestDependents(t *testing.T) {
	s, _ := shop.open(t)
	same(t, s.Dependents([]string{"e2e/data.ts"}), "e2e/cart.ts e2e/wait.ts")
	same(t, s.Dependents([]string{"src/schema.ts"}), "e2e/cart.ts")
	same(t, s.Dependents([]string{"playwright.config.ts"}), "e2e/cart.ts e2e/other.spec.ts")

	s, _ = forum.open(t)
	same(t, s.Dependents([]string{"cypress/support/home.js"}), "cypress/e2e/both.js")
	same(t, s.Dependents([]string{"cypress/support/commands.js"}),
		"cypress/e2e/both.js cypress/e2e/empty.js cypress/support/e2e.js flows/a.js src/Chart.cy.jsx")
}

const packageSpec = "import { adminTest } from '@acme/fixtures'; adminTest('a', async ({ editor }) => {})"

func TestPlaywrightConfigDecidesWhichFilesAreSpecs(t *testing.T) {
	project{
		"package.json": application,
		"+playwright.config.ts": `const flows = path.join(__dirname, 'src', 'flows')
			export default { testDir: process.env.DIR || './checks', projects: [
				{ name: 'a', testMatch: /.*\.journey\.ts/ }, { testDir: flows, testMatch: '*.@(flow|path).?(m)js' }] }`,
		"+checks/a.spec.ts":      packageSpec,
		"+checks/b.journey.ts":   packageSpec,
		"+checks/mock.spec.ts":   packageSpec + "; import type { Mock } from 'vitest'; import { describe } from 'node:test'",
		"+checks/shared.spec.ts": "import { declareSuite } from '@acme/suites'; declareSuite()",
		"+src/flows/c.flow.mjs":  packageSpec,
		"src/flows/d.mjs":        "export const a = 1",
		"src/e.journey.ts":       "export const a = 1",
		"checks/unit.spec.ts":    "import { test } from 'vitest'; test('a', async ({ task }) => {})",
		"checks/whole.spec.ts":   "const test = require('ava'); test('a', async ({ is }) => {})",
		"checks/global.spec.ts":  "test('a', () => {})",
	}.check(t, Playwright)
}

func TestConfigWithoutFolderLeavesUnitTestsAlone(t *testing.T) {
	project{
		"package.json":          application,
		"+playwright.config.ts": "export default {}",
		"+src/a.spec.ts":        packageSpec,
		"src/rule.test.ts":      "import { tester } from 'rules'; tester.run('a', {})",
		"src/own.test.ts":       "import { test } from './harness'; test('a', async ({ db }) => {})",
		"src/harness.ts":        "import { test as base } from 'vitest'; export const test = base.extend({})",
	}.check(t, Playwright)
}

func TestCypressConfigDecidesWhichFilesAreSpecs(t *testing.T) {
	const spec = "import { cy, it } from 'local-cypress'; import { fn } from '@storybook/test'; it('a', () => { cy.get('a') })"
	project{
		"package.json":               application,
		"+cypress.config.js":         "module.exports = { component: { specPattern: 'src/**/*.view.js' } }",
		"+src/a.view.js":             spec,
		"+src/b.cy.js":               spec,
		"src/unit.view.js":           "it('a', () => { expect(1).toBe(1) })",
		"old/cypress.json":           `{"integrationFolder": "journeys", "testFiles": "*.journey.js"}`,
		"+old/journeys/c.journey.js": spec,
	}.check(t, Cypress)
}

func TestDependentsAreFoundWhereverAScanFindsThem(t *testing.T) {
	s, _ := project{
		"package.json": application, "playwright.config.ts": "export default { testDir: 'tests' }",
		"tests/helper.ts":          "import type { Page } from '@playwright/test'",
		"src/__checks__/a.spec.ts": playwrightSpec + "import '../../tests/helper'",
		"smoke/b.ts":               playwrightSpec + "import './login'",
		"smoke/login.ts":           "import '../tests/helper'; export const login = (page) => page.goto('/')",
	}.open(t)
	same(t, s.Dependents([]string{"tests/helper.ts"}), "smoke/b.ts smoke/login.ts src/__checks__/a.spec.ts")
	same(t, s.All(), strings.Join(s.InScope([]string{"."}), " "))
}

func TestComputedSelectionDropsNoSpecSilently(t *testing.T) {
	for _, config := range []string{
		"export default { testMatch: specsFor(process.env.AREA) }",
		"import { specs } from 'kit'; export default { testMatch: specs }",
		"import base from 'kit'; export default { ...base }",
		"import base from 'kit'; export default defineConfig(base, { retries: 1 })",
		"module.exports = require('kit').configure()",
	} {
		files := project{
			"package.json":          application,
			"+playwright.config.ts": config,
			"+checks/cart.flow.ts":  "import { test, expect } from 'kit'; test('a', async ({ shop }) => {})",
			"checks/plain.flow.ts":  "import { test, expect } from 'kit'; test('a', async () => {})",
			"checks/unit.test.ts":   "import { test, expect } from 'vitest'; test('a', async ({ task }) => {})",
			"checks/jest.test.ts":   "test('a', () => {})",
		}
		files.check(t, Playwright)
		s, _ := files.open(t)
		same(t, s.UnreadSpecs([]string{"."}), "checks/plain.flow.ts")
	}
	for config, unread := range map[string]string{"specPattern: findSpecs()": "tests/menu.feature tests/menu.js", "env: { ...process.env }": ""} {
		s, _ := project{
			"package.json":       application,
			"cypress.config.js":  "module.exports = { e2e: { " + config + " } }",
			"tests/menu.js":      "import { open } from 'kit'; it('a', () => { open() })",
			"tests/menu.feature": "Feature: Menu",
			"tests/cart.js":      "it('a', () => { cy.visit('/') })",
			"src/sum.test.js":    "it('a', () => {})",
		}.open(t)
		same(t, s.UnreadSpecs([]string{"."}), unread)
	}
}
