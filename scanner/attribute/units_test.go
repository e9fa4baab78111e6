package attribute_test

import (
	"bytes"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"weak"

	"e2e-review/patterns"
	"e2e-review/patterns/weakening"
	"e2e-review/scanner"
	"e2e-review/scanner/attribute"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

const specs = 20

func suiteWith(check string) source.Overlay {
	files := map[string][]byte{"e2e/helper.ts": []byte(`import { expect } from '@playwright/test';
export async function save(page, name) {
  await page.getByRole('button', { name }).click();
` + check + `}
`)}
	for i := range specs {
		files[fmt.Sprintf("e2e/%d.spec.ts", i)] = fmt.Appendf(nil, `import { test } from '@playwright/test';
import { save } from './helper';
test('saves form %d', async ({ page }) => { await page.goto('/%[1]d'); await save(page, 'Save %[1]d'); });
`, i)
	}
	return source.Overlay{Changed: files}
}

// removeCheck reviews a change that takes the only check out of a helper, and counts the units that are still in memory.
func removeCheck(t *testing.T) (findings []finding.Finding, alive int) {
	t.Helper()
	var mutex sync.Mutex
	var units []weak.Pointer[model.Unit]
	watch := &scanner.Pattern{Unit: func(pass *scanner.Pass) {
		mutex.Lock()
		defer mutex.Unlock()
		units = append(units, weak.Make(pass.Unit))
	}}
	comparison, err := attribute.Compare(t.Context(), attribute.Request{
		Request: scanner.Request{Paths: []string{"."}, Patterns: append(slices.Clip(patterns.All), watch)},
		Change: &git.Change{
			Base: suiteWith("  await expect(page.getByText('Saved')).toBeVisible();\n"), Head: suiteWith(""),
			Files: []git.FileChange{{Old: "e2e/helper.ts", New: "e2e/helper.ts"}},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	review := comparison.Review()
	weakening.Add(comparison, review)
	runtime.GC()
	units = slices.DeleteFunc(units, func(unit weak.Pointer[model.Unit]) bool { return unit.Value() == nil })
	runtime.KeepAlive(comparison)
	return review.Findings, len(units)
}

func TestLargeChangeKeepsFewUnits(t *testing.T) {
	want, alive := removeCheck(t)
	affectsAll := func(f finding.Finding) bool { return f.ID == "W1" && len(f.Tests) == specs }
	if !slices.ContainsFunc(want, affectsAll) || alive < 2*specs {
		t.Fatalf("a small change kept %d units, and found %+v", alive, want)
	}
	attribute.KeepOneUnit(t)
	got, alive := removeCheck(t)
	if alive > 2 {
		t.Errorf("%d units are still in memory", alive)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("analysing again gives other findings:\n got %+v\nwant %+v", got, want)
	}
}

func TestOnlyChangedSpecsAreCompared(t *testing.T) {
	const helper = `import { expect } from '@playwright/test';
const strict = true, limits = { rows: 3 };
export const ignored = 'draft*';
export async function open(page) { await page.goto('/'); }
export async function check(page) {
  if (strict) await expect(page.getByText('Saved')).toBeVisible({ timeout: 10 });
  await expect(page.getByRole('row')).toHaveCount(limits.rows);
}
`
	project := func(file, old, edited string) source.Overlay {
		files := map[string][]byte{"e2e/helper.ts": []byte(helper), "playwright.config.ts": []byte("import { ignored } from './e2e/helper';\nexport default { testDir: 'e2e', testIgnore: ignored };\n")}
		for _, name := range []string{"open", "check"} {
			files["e2e/"+name+".spec.ts"] = fmt.Appendf(nil, `import { test } from '@playwright/test';
import { %s } from './helper';
test('works', async ({ page }) => { await %[1]s(page); });
`, name)
		}
		files[file] = bytes.Replace(files[file], []byte(old), []byte(edited), 1)
		return source.Overlay{Changed: files}
	}
	for _, each := range []struct{ file, old, edited, want string }{
		{"e2e/helper.ts", "const strict", "// a comment\nconst strict", ""},
		{"e2e/helper.ts", "export", "export function added() {}\nexport", ""},
		{"e2e/helper.ts", "'/'", "'/home'", "e2e/open.spec.ts"},
		{"e2e/helper.ts", "= true", "= false", "e2e/check.spec.ts"},
		{"e2e/helper.ts", "rows: 3", "rows: 4", "e2e/check.spec.ts"},
		{"e2e/helper.ts", "timeout: 10", "timeout: 20", "e2e/check.spec.ts"},
		{"e2e/helper.ts", "  await expect", "  expect", "e2e/check.spec.ts"},
		{"playwright.config.ts", "testDir", "grep: /a/, testDir", "e2e/check.spec.ts e2e/open.spec.ts"},
		{"e2e/helper.ts", "draft*", "open*", "e2e/check.spec.ts e2e/open.spec.ts"},
	} {
		comparison, err := attribute.Compare(t.Context(), attribute.Request{
			Request: scanner.Request{Paths: []string{"."}},
			Change: &git.Change{
				Base: project(each.file, "", ""), Head: project(each.file, each.old, each.edited),
				Files: []git.FileChange{{Old: each.file, New: each.file}},
			},
		})
		if err != nil {
			t.Fatal(err)
		}
		var compared []string
		for pairs := range comparison.ChangedPairs {
			compared = append(compared, pairs[0].Before.Spec)
		}
		if got := strings.Join(source.SortedSet(compared), " "); got != each.want {
			t.Errorf("%q to %q: compared %q, want %q", each.old, each.edited, got, each.want)
		}
	}
}
