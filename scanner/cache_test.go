package scanner_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"e2e-review/patterns"
	"e2e-review/scanner"
	"e2e-review/scanner/cache"
	"e2e-review/scanner/source"
)

// stamped is a project in memory, with the stamps that the cache needs to keep an index of it.
type stamped struct{ source.Overlay }

func (stamped) Stamp(string) source.Stamp { return source.Stamp{Inode: 1} }

func TestCacheHoldsNoCredential(t *testing.T) {
	const signIn = `import { test, expect } from '@playwright/test';
import { PASSWORD } from './data';
test('signs in with aLEAK-01', async ({ page }) => {
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByText('Log in').click();
  const apiKey = 'bLEAK-02'; await page.waitForTimeout(1);
  expect(page.getByText('cLEAK, which nothing marks')).toBeTruthy();
});
`
	for _, sought := range []string{"nothing", "aLEAK-01", "ghp_dLEAK4aaaaaaaaaaaaaaaaaaaaaaaa"} {
		for _, specifier := range []string{"plain", sought} {
			checkCache(t, signIn, sought, specifier)
		}
	}
}

// checkCache scans a project in which a test looks for a text, and imports a specifier, which the index would hold.
func checkCache(t *testing.T, signIn, sought, specifier string) {
	t.Helper()
	project := stamped{source.Overlay{Changed: map[string][]byte{
		"package.json":  []byte(`{}`),
		"src/App.tsx":   []byte(`export const App = () => <button data-testid="in">Log in</button>;`),
		"e2e/data.ts":   []byte(`export const PASSWORD = 'aLEAK-01';`),
		"e2e/a.spec.ts": []byte(signIn),
		"e2e/b.spec.ts": []byte(`import { test, expect } from '@playwright/test';
import '` + specifier + `';
test('hides it', async ({ page }) => { await page.goto('/'); await expect(page.getByText('` + sought + `')).toBeHidden(); });`),
	}}}
	var mutex sync.Mutex
	var written []byte // before the store's own encryption, which anyone can undo
	store := cache.New(filepath.Join(t.TempDir(), "cache"), "1").Refusing(func(encoded []byte) bool {
		mutex.Lock()
		defer mutex.Unlock()
		written = append(written, encoded...)
		return false
	})
	var analysed atomic.Int64
	counting := append(slices.Clip(patterns.All), &scanner.Pattern{Unit: func(*scanner.Pass) { analysed.Add(1) }})
	scan := func() []byte {
		analysed.Store(0)
		review, err := scanner.Scan(t.Context(), scanner.Request{Snapshot: project, Paths: []string{"."}, Patterns: counting, Cache: store})
		if err != nil {
			t.Fatal(err)
		}
		text, err := json.Marshal(review)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	if fresh, cached := scan(), scan(); !bytes.Equal(fresh, cached) || analysed.Load() > 0 {
		t.Errorf("%s: the second scan analysed %d files:\n got %s\nwant %s", sought, analysed.Load(), cached, fresh)
	}
	if !bytes.Contains(written, []byte("e2e/a.spec.ts")) || specifier == "plain" && !bytes.Contains(written, []byte("src/App.tsx")) {
		t.Errorf("%s: the cache lacks its results or its index", sought)
	}
	if at := bytes.Index(bytes.ToUpper(bytes.ToValidUTF8(written, nil)), []byte("LEAK")); at >= 0 {
		t.Errorf("%s: the cache holds a credential", sought)
	}
}
