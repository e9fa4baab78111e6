package task

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"e2e-review/browser/capture"
	"e2e-review/browser/steps"
	"e2e-review/scanner"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
)

// Spec is the place in a project at which tasks run and their test is written, and the style of that place.
type Spec struct {
	Path         string // from the root
	Config       string // the Playwright config that governs it, or ""
	StorageState string // as the spec is to name it, or ""

	printer              steps.Printer
	indent               string
	testFrom, expectFrom string
	isCommonJS           bool
	private              []string // the names of members that some class of the suite keeps to itself
}

var (
	firstIndent   = source.Regexp(`(?m)^(\t| +)[^\s*]`)
	requiredTest  = source.Regexp(`(?m)^const \{[^}]*\btest\b[^}]*\} = require\(`)
	privateMember = source.Regexp(`\b(?:private|protected)\s+(?:(?:readonly|async|override)\s+)*(\w+)`)
)

// SpecsOf gives the Playwright specs among some files.
func SpecsOf(session *scanner.Session, files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return session.Suite.Framework(file) != suite.Playwright || !session.Suite.IsSpec(file)
	})
}

// SpecLike gives a spec in the style of the most fitting of some others: one that uses the tasks' fixtures, that lies
// near, and that starts signed in. Without a path, it takes the place of that one, and so its Playwright project.
func SpecLike(session *scanner.Session, others []string, file string, tasks []Task) (Spec, error) {
	const playwright = "@playwright/test"
	s := Spec{Path: file, printer: plain, indent: "  ", testFrom: playwright, expectFrom: playwright}
	s.printer.Semicolon = true
	if len(others) == 0 {
		return s, nil
	}
	textOf := func(other string) string {
		if opened, err := session.Files.Open(other); err == nil {
			return opened.Text
		}
		return "" // one that cannot be read is no example
	}
	like := slices.MaxFunc(others, func(a, b string) int { return fitness(a, textOf(a), file, tasks) - fitness(b, textOf(b), file, tasks) })
	module, err := session.Module(like)
	if err != nil {
		return s, err
	}
	s.Path, s.printer = cmp.Or(file, like), steps.PrinterFor(module.Tree)
	for _, other := range session.Suite.Around(like) {
		for _, match := range privateMember().FindAllStringSubmatch(textOf(other), -1) {
			s.private = append(s.private, match[1])
		}
	}
	if match := firstIndent().FindStringSubmatch(textOf(like)); match != nil {
		s.indent = match[1]
	}
	s.isCommonJS = path.Ext(s.Path) == path.Ext(like) && requiredTest().MatchString(textOf(like))
	from := func(name string) string {
		if imported := module.Imports[name]; imported.Name == name {
			return moved(imported.Specifier, like, s.Path)
		}
		return playwright
	}
	s.testFrom, s.expectFrom = from("test"), from("expect")
	return s, nil
}

// isPublic reports whether a spec can write a fixture's member, such as "tasksPage.summary".
func (s Spec) isPublic(name string) bool {
	_, member, _ := strings.Cut(name, ".")
	return identifier().MatchString(member) && !slices.Contains(s.private, member)
}

func fitness(other, text, file string, tasks []Task) (score int) {
	for _, t := range tasks {
		for _, fixture := range t.Fixtures {
			if strings.Contains(text, fixture) {
				score += 8
			}
		}
	}
	name := path.Base(other)
	for weight, holds := range map[int]bool{4: !strings.Contains(name, "setup") && !strings.Contains(name, "teardown"), 2: path.Dir(other) == path.Dir(file), 1: !model.SigningText.In(name)} {
		if holds {
			score += weight
		}
	}
	return score
}

// moved gives an import's specifier as another file has to write it.
func moved(specifier, from, to string) string {
	if !strings.HasPrefix(specifier, ".") {
		return specifier
	}
	relative, _ := filepath.Rel(path.Dir(to), path.Join(path.Dir(from), specifier)) // both start at the root
	if relative = filepath.ToSlash(relative); !strings.HasPrefix(relative, ".") {
		return "./" + relative
	}
	return relative
}

func (s Spec) head() []string {
	p := s.printer
	importing := func(names, from string) string {
		if s.isCommonJS {
			return p.Statement("const { " + names + " } = require(" + p.Text(from) + ")")
		}
		return p.Statement("import { " + names + " } from " + p.Text(from))
	}
	lines := []string{importing("expect, test", s.testFrom)}
	if s.testFrom != s.expectFrom {
		lines = []string{importing("expect", s.expectFrom), importing("test", s.testFrom)}
	}
	if s.StorageState != "" {
		lines = append(lines, "", p.Statement("test.use({ storageState: "+p.Text(s.StorageState)+" })"))
	}
	return lines
}

// block gives a call whose last argument is a function.
func (s Spec) block(opening string, body []string) []string {
	lines := []string{opening + " => {"}
	for _, line := range body {
		lines = append(lines, strings.TrimRight(s.indent+line, " \t"))
	}
	return append(lines, s.printer.Statement("})"))
}

func (s Spec) test(title string, fixtures, body []string) []string {
	return s.block("test("+s.printer.Text(title)+", async ({ "+strings.Join(fixtures, ", ")+" })", body)
}

// driver gives a spec whose tests lend their pages, through runtime/plugin.cjs. The app's build must pass over it.
func (s Spec) driver(tasks []Task) string {
	lines := slices.Concat([]string{"// @ts-nocheck", "/* eslint-disable */"}, s.head(), []string{"test.describe.configure({ mode: 'parallel' });"})
	for i, t := range tasks {
		serve := "await globalThis.e2eReviewServe(page, expect, { " + strings.Join(t.Fixtures, ", ") + " });"
		lines = append(lines, s.test(fmt.Sprint("task ", i+1), append([]string{"page"}, t.Fixtures...), []string{serve})...)
	}
	return strings.Join(lines, "\n") + "\n"
}

// draft is a task as it was done, with the checks that are added around its last gesture.
type draft struct {
	*performance
	effects []capture.Effect
	write   *steps.Request
	stamped []string // texts that are to differ in each run, since the app keeps them
}

func (s Spec) print(drafts []draft) string {
	lines := s.head()
	for _, d := range drafts {
		printer := s.printer
		printer.Named = maps.Clone(d.Named)
		maps.DeleteFunc(printer.Named, func(_, name string) bool { return !s.isPublic(name) })
		printer.Stamped = d.stamped
		body := d.body(printer)
		if len(d.stamped) > 0 {
			body = slices.Insert(body, 0, printer.Statement("const "+steps.Stamp+" = Date.now()"))
		}
		fixtures := d.Fixtures
		if len(fixtures) == 0 || usesPage().MatchString(strings.Join(body, "\n")) {
			fixtures = append([]string{"page"}, fixtures...)
		}
		test := s.test(d.title(), fixtures, body)
		if len(d.Cleanup) > 0 {
			hook := s.block("test.afterEach(async ({ page })", statements(s.printer, d.cleanUpSteps()))
			test = s.block("test.describe("+printer.Text(d.title())+", ()", slices.Concat(hook, []string{""}, test))
		}
		lines = append(append(lines, ""), test...)
	}
	return strings.Join(lines, "\n") + "\n"
}

var usesPage = source.Regexp(`\bpage[.)]`)

func (d draft) cleanUpSteps() (all []doneStep) {
	for _, step := range d.Cleanup {
		step.Goto = d.fromBaseURL(step.Goto)
		all = append(all, doneStep{Step: step}) // a request is awaited from the first step on
	}
	return all
}

func (d draft) body(printer steps.Printer) []string {
	if d.gesture < 0 {
		return statements(printer, d.done)
	}
	expecting := func(c steps.Check) doneStep {
		check := &Check{Kind: c.Kind, Element: Element{Locator: c.Locator}, Attribute: c.Attribute, Value: new(Value(c.Value))}
		return doneStep{Step: Step{Expect: check}}
	}
	var before, answer, after []doneStep
	for _, effect := range d.effects {
		if effect.Before != nil {
			before = append(before, expecting(*effect.Before))
		}
		after = append(after, expecting(effect.After))
	}
	if d.write != nil {
		answered := expecting(steps.Check{Kind: requestKind, Value: d.write.Method + " " + d.write.Path})
		answered.sentBy = d.gesture
		answer = append(answer, answered)
	}
	// The effects come last, since a goto may follow the gesture to show that they are kept.
	all := slices.Concat(d.done[:d.gesture], before, d.done[d.gesture:d.gesture+1], answer, d.done[d.gesture+1:], after)
	for i := range all {
		if all[i].sentBy >= d.gesture {
			all[i].sentBy += len(before)
		}
		if all[i].sentBy > d.gesture+len(before) {
			all[i].sentBy += len(answer)
		}
	}
	return statements(printer, all)
}

// statements starts to wait for each request before the step that sends it.
func statements(printer steps.Printer, all []doneStep) []string {
	code, waits := make([][]string, len(all)), 0
	for i, step := range all {
		switch check := step.Expect; {
		case step.call != nil:
			code[i] = []string{step.call(printer)}
		case check == nil:
			code[i] = []string{printer.Step(step.Step.Step)}
		case check.Kind == requestKind:
			variable := "answered"
			if waits++; waits > 1 {
				variable = fmt.Sprint(variable, waits)
			}
			wait, answered := printer.Response(check.request(), variable)
			code[i] = []string{answered}
			code[min(step.sentBy, i)] = slices.Insert(code[min(step.sentBy, i)], 0, wait)
		default:
			code[i] = []string{printer.Check(check.onPage())}
		}
	}
	return slices.Concat(code...)
}
