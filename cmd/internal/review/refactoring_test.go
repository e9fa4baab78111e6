package review_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"e2e-review/cmd/internal/review"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git/gittest"
)

// faultySpec gives the demo suite findings of each sort of anchor, and two copies of one.
const faultySpec = `import { expect, test } from './fixtures';

test('shows the heading', async ({ page }) => {
  await page.goto('/');
  expect(page.getByRole('heading')).toBeTruthy();
});

test('shows the heading again', async ({ page }) => {
  await page.reload();
  expect(page.getByRole('heading')).toBeTruthy();
});

test('sorts the list', async ({ page }) => {
  await page.goto('/?sort=title');
});

test('shows the hint', async ({ page }) => {
  if (await page.getByRole('note').isVisible()) {
    await expect(page.getByRole('note')).toHaveText('Press Enter');
  }
});
`

// suite is the test code of a project, by path.
type suite map[string]string

func TestRefactoringsIntroduceAndWorsenNothing(t *testing.T) {
	repository := gittest.New(t)
	demo := os.DirFS("../../../testdata/demo")
	base := suite{"tests/faulty.spec.ts": faultySpec}
	for _, glob := range []string{"*.ts", "*.json", "tests/*.ts", "tests/*/*.ts", "cypress/*/*.ts"} {
		names, _ := fs.Glob(demo, glob) // the globs are well formed
		for _, name := range names {
			content, err := fs.ReadFile(demo, name)
			if err != nil {
				t.Fatal(err)
			}
			base[name] = string(content)
		}
	}
	base.replace(repository, nil)
	repository.Commit()
	written, old := base, 0
	for seed := range uint64(40) {
		head, random := maps.Clone(base), rand.New(rand.NewPCG(seed, 0))
		for _, refactor := range []func(suite, *rand.Rand){suite.moveTest, suite.shuffleTests, suite.renamePage, suite.moveSpec, suite.reformat} {
			for range random.IntN(3) {
				refactor(head, random)
			}
		}
		head.replace(repository, written)
		written = head
		result, err := review.New("test").Review(t.Context(), review.Request{Dir: repository.Root, Diff: "HEAD"})
		if err != nil || result.Incomplete() {
			t.Fatalf("seed %d: the review is not whole: %v", seed, err)
		}
		for _, f := range result.Findings {
			if old++; f.Attribution != finding.PreExisting {
				t.Fatalf("seed %d: %s %s at %s:%d: %s\n%s", seed, f.Attribution, f.ID, f.File, f.Line, f.Message, head[f.File])
			}
		}
	}
	if old == 0 {
		t.Error("no refactoring touched an old finding")
	}
}

func (s suite) replace(repository gittest.Repository, previous suite) {
	for name := range previous {
		repository.Write(name, "")
	}
	for name, text := range s {
		repository.Write(name, text)
	}
}

func (s suite) pick(random *rand.Rand, pattern string) string {
	wanted := regexp.MustCompile(pattern)
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool { return !wanted.MatchString(name) })
	return names[random.IntN(len(names))]
}

var wholeTest = regexp.MustCompile(`(?ms)^test\('.*?^}\);\n`)

// moveTest takes a test to a new file and a new suite, and tags its title.
func (s suite) moveTest(random *rand.Rand) {
	from := s.pick(random, `^tests/(tasks|faulty)\.spec`)
	tests := wholeTest.FindAllString(s[from], -1)
	test := tests[random.IntN(len(tests))]
	s[from] = strings.Replace(s[from], test, "", 1)
	s[fmt.Sprintf("tests/part%d.spec.ts", len(s))] = "import { expect, test } from './fixtures';\n\ntest.describe('moved', () => {\n" +
		strings.Replace(test, "', async", " @smoke', async", 1) + "});\n"
}

func (s suite) shuffleTests(random *rand.Rand) {
	name := s.pick(random, `\.spec`)
	tests := wholeTest.FindAllString(s[name], -1)
	random.Shuffle(len(tests), func(i, j int) { tests[i], tests[j] = tests[j], tests[i] })
	s[name] = wholeTest.ReplaceAllStringFunc(s[name], func(string) (next string) {
		next, tests = tests[0], tests[1:]
		return next
	})
}

// renamePage renames a Page Object's file, and mends the imports.
func (s suite) renamePage(random *rand.Rand) {
	from := s.pick(random, `^tests/pages/`)
	stem := strings.TrimSuffix(path.Base(from), ".ts")
	s["tests/pages/the-"+stem+".ts"] = s[from]
	delete(s, from)
	for name, text := range s {
		s[name] = strings.ReplaceAll(text, "/"+stem+"'", "/the-"+stem+"'")
	}
}

func (s suite) moveSpec(random *rand.Rand) {
	from := s.pick(random, `\.(spec|cy)\.ts$`)
	s[path.Join(path.Dir(from), "größere teile", "new-"+path.Base(from))] = strings.ReplaceAll(s[from], "from '.", "from '../.")
	delete(s, from)
}

var formatters = []*strings.Replacer{
	strings.NewReplacer("'", `"`),
	strings.NewReplacer(";\n", "\n"),
	strings.NewReplacer("  ", "\t"),
	strings.NewReplacer(").", ")\n      ."),
	strings.NewReplacer("expect(", "expect(\n", ", ", ",\n"),
	strings.NewReplacer("{\n", "{\n\n  // a note\n"),
	strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n"),
}

func (s suite) reformat(random *rand.Rand) {
	formatter := formatters[random.IntN(len(formatters))]
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if strings.Contains(name, "/") && !strings.Contains(s[name], `="`) && !strings.Contains(s[name], "`") && random.IntN(4) > 0 {
			s[name] = formatter.Replace(s[name])
		}
	}
}
