package suite

import (
	"strings"

	"e2e-review/scanner/source"
)

// Framework is the test runner that a file is written for.
type Framework string

// The frameworks. None is that of a file which is not an E2E file.
const (
	None       Framework = ""
	Playwright Framework = "Playwright"
	Cypress    Framework = "Cypress"
)

// PackageFramework gives the framework whose own package a specifier names.
func PackageFramework(specifier string) Framework {
	switch {
	case isPlaywrightTest(specifier) || isPlaywrightLibrary(specifier):
		return Playwright
	case source.Within("cypress", specifier):
		return Cypress
	}
	return None
}

func isPlaywrightTest(specifier string) bool {
	return source.Within("@playwright/test", specifier) || specifier == "playwright/test" ||
		strings.HasPrefix(specifier, "@playwright/experimental-ct-")
}

func isPlaywrightLibrary(specifier string) bool {
	return specifier == "playwright" || specifier == "playwright-core"
}

// stepsFramework gives the framework that runs the BDD steps which are defined with a package.
func stepsFramework(specifier string) Framework {
	switch {
	case source.Within("playwright-bdd", specifier):
		return Playwright
	case strings.Contains(specifier, "cypress-cucumber-preprocessor"): // it has been published under several scopes
		return Cypress
	}
	return None
}

// otherRunners run tests that are neither Playwright's nor Cypress's.
var otherRunners = []string{
	"vitest", "@vitest", "vite-plus/test", "@rstest", "jest", "@jest", "node:test", "bun:test", "ava", "tap", "tape", "uvu",
	"qunit", "jasmine", "@japa", "webdriverio", "@wdio", "expect-webdriverio", "protractor", "testcafe", "detox",
	"nightwatch", "storybook/test", "@storybook/test", "@storybook/test-runner",
}

// unitTestTools mark a unit test, but Cypress specs import them too.
var unitTestTools = []string{"mocha", "@testing-library", "enzyme", "@vue/test-utils", "@angular/core/testing"}

// IsUnitTestPackage reports whether a specifier names another test runner, or a tool for unit tests.
func IsUnitTestPackage(specifier string) bool {
	return isOtherRunner(specifier) ||
		source.WithinAny(unitTestTools, specifier) && !source.Within("@testing-library/cypress", specifier)
}

// isOtherRunner also knows the wrappers that are named after a runner, such as @scope/vitest.
func isOtherRunner(specifier string) bool {
	scope, name, _ := strings.Cut(specifier, "/")
	isWrapper := len(scope) > 1 && scope[0] == '@' && (name == "vitest" || name == "jest")
	return isWrapper || source.WithinAny(otherRunners, specifier)
}
