package patterns_test

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"e2e-review/scanner/finding"
)

const (
	imports = "import { test, expect, mergeTests } from '@playwright/test';\n"
	click   = "await page.getByRole('button', { name: 'Save @' }).click();"
	proof   = "await expect(page.getByText('Saved @')).toBeVisible();"
	defect  = "expect(page.getByText('Saved')).toBeTruthy();"
	ifShown = "if (await page.locator('#a@').isVisible()) "
)

// times repeats a line, with its number for @ and the next for @@.
func times(n int, line string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(line, "@@", strconv.Itoa(i+1)), "@", strconv.Itoa(i)) + "\n")
	}
	return text.String()
}

func testOf(body string) string {
	return "test('saves the order', async ({ page }) => {\nawait page.goto('/');\n" + body + "\n});\n"
}

func spec(parts ...string) project {
	return project{"e2e/a.spec.ts": imports + strings.Join(parts, "\n")}
}

func stepsOf(line string) func(int) project {
	return func(n int) project { return spec(testOf(times(n, line))) }
}

// helpers declares h0, which leads through n helpers with a body to one with the last.
func helpers(n int, body, last string) string {
	return times(n, "async function h@(page) { "+body+" }") + fmt.Sprintf("async function h%d(page) { %s }\n", n, last)
}

const diamond = "await h@@(page); await h@@(page);"

func doubling(first, next, use string) func(int) project {
	return func(n int) project {
		return spec(testOf("const s0 = " + first + ";" + times(n, "const s@@ = "+next+";") + strings.ReplaceAll(use, "@", strconv.Itoa(n)) + defect))
	}
}

func barrel(n int) project {
	files := project{"e2e/h/index.ts": times(n, "export * from './h@';")}
	for i := range n {
		files[fmt.Sprintf("e2e/h/h%d.ts", i)] = imports + fmt.Sprintf("export async function h%d(page) { %s }", i, defect)
	}
	files["e2e/a.spec.ts"] = imports + "import * as all from './h';\n" + testOf(fmt.Sprintf("await all.h%d(page);", n-1))
	return files
}

// reExports has n specs import one helper through n files.
func reExports(n int) project {
	files := project{fmt.Sprintf("e2e/h%d.ts", n): imports + "export async function check(page) { " + defect + " }"}
	for i := range n {
		files[fmt.Sprintf("e2e/h%d.ts", i)] = fmt.Sprintf("export * from './h%d';", i+1)
		files[fmt.Sprintf("e2e/s%d.spec.ts", i)] = imports + "import { check } from './h0';\n" + testOf("await check(page);")
	}
	return files
}

var growing = []struct {
	name       string
	size       int
	make       func(int) project
	p0         string // the pattern of every confirmed P0, or "" for none
	limitation string
}{
	{"tests", 100, func(n int) project { return spec(times(n, testOf(click+"await page.waitForTimeout(5);"+defect))) }, "#4f", ""},
	{"tests on one line", 100, func(n int) project {
		return spec(strings.ReplaceAll(times(n, testOf("await page.waitForTimeout(5);"+proof)), "\n", " "))
	}, "", ""},
	{"steps", 100, stepsOf(click + proof), "", ""},
	{"actions", 100, stepsOf(click), "#2", ""},
	{"absences", 100, stepsOf("await expect(page.getByText('a@')).toBeHidden();"), "", ""},
	{"reads", 100, stepsOf("const t@ = await page.locator('#a@').textContent(); expect(t@).toBe('a');"), "", ""},
	{"swallowed steps", 100, stepsOf("try { " + click + proof + " } catch {}"), "#3", ""},
	{"dropped steps", 100, stepsOf("await page.locator('#a@').isVisible();"), "#8b", ""},
	{"early returns", 100, stepsOf(ifShown + "return;" + proof), "#5a", ""},
	{"conditions beside proofs", 200, stepsOf(ifShown + "{" + click + proof + "}" + proof), "", "#5a was not checked"},
	{"nested conditions", 10, func(n int) project { return spec(testOf(times(n, ifShown+"{") + proof + times(n, "}"))) }, "#5a", ""},
	{"locator chain", 100, func(n int) project {
		return spec(testOf("await page" + times(n, ".locator('a')") + ".click();" + proof))
	}, "", ""},
	{"chain of catches", 300, func(n int) project {
		return spec(testOf("await page.reload()" + times(n, ".catch(() => page.reload())") + ";" + proof))
	}, "", ""},
	{"Cypress chain", 100, func(n int) project {
		return project{"a.cy.ts": "it('finds', () => { cy.get('a')" + times(n, ".find('.b@')") + ".should('be.visible') })"}
	}, "", ""},
	{"helpers to a proof", 250, func(n int) project { return spec(helpers(n, "await h@@(page);", proof), testOf("await h0(page);")) }, "", "200 deep"},
	{"helpers to a defect", 250, func(n int) project { return spec(helpers(n, "await h@@(page);", defect), testOf("await h0(page);")) }, "", "200 deep"},
	{"diamond", 30, func(n int) project { return spec(helpers(n, diamond, defect), testOf("await h0(page);")) }, "#4f", "repeat their calls"},
	{"diamond in many tests", 20, func(n int) project { return spec(helpers(30, diamond, proof), times(n, testOf("await h0(page);"))) }, "", "repeat their calls"},
	{"doubling text", 15, doubling("await page.title()", "`"+strings.Repeat("${s@}", 40)+"`", "await page.getByText(s@).click();"), "#4f", ""},
	{"doubling arguments", 15, doubling("[1]", "((...all) => all)(...s@, ...s@)", "use(s@);"), "#4f", ""},
	{"doubling objects", 15, doubling("{}", "{ ...s@, ...s@, [key]: s@ }", "use(s@);"), "#4f", ""},
	{"doubling logic", 15, doubling("await page.title()", "(s@ === true && s@ !== false) === true", "if (s@) use();"), "#4f", ""},
	{"doubling fixtures", 15, doubling("test.extend({ a: 1 })", "mergeTests(s@, s@)", ""), "#4f", ""},
	{"table", 500, func(n int) project {
		return spec("const rows = ["+times(n, "{ name: 'r@' },")+"], byName = {"+times(n, "r@: @,")+"};",
			testOf("for (const row of rows) await expect(page.getByText(row.name)).toHaveText(byName[row.name]);"))
	}, "", ""},
	{"barrel", 50, barrel, "#4f", ""},
	{"chain of re-exports", 100, reExports, "#4f", ""},
	{"long hook of many tests", 100, func(n int) project {
		return spec("test.beforeEach(async ({ page }) => {"+times(n, click)+"});", times(n, testOf(click+proof)))
	}, "", ""},
}

// TestWorkGrowsWithTheInput counts work by the memory that it allocates, which other programs cannot change.
func TestWorkGrowsWithTheInput(t *testing.T) {
	const growth, allowed = 4, 7 // quadratic work would grow 16 times
	for _, c := range growing {
		t.Run(c.name, func(t *testing.T) {
			measure := func(files project) (*finding.Review, uint64) {
				var before, after runtime.MemStats
				runtime.GC()
				runtime.GC() // the second empties the pools
				runtime.ReadMemStats(&before)
				review := files.review(t)
				runtime.ReadMemStats(&after)
				return review, after.TotalAlloc - before.TotalAlloc
			}
			const pooled = 2 << 20 // buffers that a collection may or may not have dropped
			_, small := measure(c.make(c.size))
			review, large := measure(c.make(c.size * growth))
			if large > small*allowed+pooled {
				t.Errorf("%d times the input took %d bytes instead of %d", growth, large, small)
			}
			checkOutcome(t, review, c.p0, c.limitation)
		})
	}
}

func checkOutcome(t *testing.T, review *finding.Review, p0, limitation string) {
	t.Helper()
	var ids []string
	for _, f := range review.Findings {
		if f.Severity == finding.P0 && f.Verdict == finding.Confirmed && !slices.Contains(ids, f.ID) {
			ids = append(ids, f.ID)
		}
	}
	if got := strings.Join(ids, " "); got != p0 {
		t.Errorf("got the P0s %q, want %q", got, p0)
	}
	ofFiles := slices.DeleteFunc(slices.Clone(review.Limitations), func(l finding.Limitation) bool { return l.File == "" })
	if got := fmt.Sprint(ofFiles); review.Incomplete() || !strings.Contains(got, limitation) || limitation == "" && got != "[]" {
		t.Errorf("got the limitations %s, want %q", got, limitation)
	}
}

func TestLongPromiseChainIsAwaitedWhole(t *testing.T) {
	review := spec(testOf("await page.reload()" + times(600, ".then(() => page.reload())") + ";" + proof)).review(t)
	if len(review.Findings) > 0 {
		t.Errorf("got %s: %s", review.Findings[0].ID, review.Findings[0].Message)
	}
}

func TestLongOpaqueHelperIsFollowedOnceInATest(t *testing.T) {
	helper := "import { listen } from 'server'; function startServers() {" + times(1100, "listen(@);") + "}"
	checkOutcome(t, spec(helper, testOf(times(1000, "startServers();")+defect)).review(t), "#4f", "")
}

func TestSpecPastALimitIsRefused(t *testing.T) {
	for limit, files := range map[string]project{
		"nesting limit":         spec(testOf(strings.Repeat("[", 10_001) + strings.Repeat("]", 10_001))),
		"nested expressions":    spec(times(60, "const c@ = "+strings.Repeat("[", 1000)+"c@@"+strings.Repeat("]", 1000)+";"), testOf("")),
		"evaluated expressions": spec("const row = {"+times(2000, "k@: 1,")+"};", testOf("use({"+times(2600, "...row,")+"});")),
	} {
		files["e2e/b.spec.ts"] = imports + testOf(defect)
		review := files.review(t)
		if got := fmt.Sprint(review.Limitations); !review.Incomplete() || !strings.Contains(got, "e2e/a.spec.ts exceeds") || !strings.Contains(got, limit) {
			t.Errorf("%s: got %s", limit, got)
		}
		if len(review.Findings) != 1 || review.Findings[0].File != "e2e/b.spec.ts" {
			t.Errorf("%s: got %d findings, want only the other spec's", limit, len(review.Findings))
		}
	}
}

func TestPathOfNothingCausesNoFault(t *testing.T) {
	spec("import path from 'path'; test.use({ storageState: path.resolve() });", testOf(proof)).review(t)
}
