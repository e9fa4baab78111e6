package attribute_test

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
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
