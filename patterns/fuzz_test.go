package patterns_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"e2e-review/patterns"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// project is the text of each file.
type project map[string]string

func projectIn(archive []byte) project {
	files := project{}
	for _, file := range txtar.Parse(archive).Files {
		if fs.ValidPath(file.Name) && file.Name != "." {
			files[file.Name] = string(file.Data)
		}
	}
	return files
}

// changed gives the project with each of its files put through a function, in a fixed order.
func (p project) changed(change func(string) string) project {
	files := project{}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		files[name] = change(p[name])
	}
	return files
}

// review fails the test if the scanner had to recover from a fault of its own.
func (p project) review(t *testing.T) *finding.Review {
	t.Helper()
	snapshot := source.Overlay{Changed: map[string][]byte{}}
	for name, text := range p {
		snapshot.Changed[name] = []byte(text)
	}
	review, err := scanner.Scan(t.Context(), scanner.Request{Snapshot: snapshot, Paths: []string{"."}, Patterns: patterns.All})
	if err != nil {
		t.Fatal(err)
	}
	for _, limitation := range review.Limitations {
		if strings.Contains(limitation.Message, "a fault in e2e-review") {
			t.Fatalf("%s: %s\n%.5000s", limitation.File, limitation.Message, p[limitation.File])
		}
	}
	return review
}

func archives(tb testing.TB) (all [][]byte) {
	names, err := doublestar.FilepathGlob("testdata/**/*.txtar")
	if err != nil || len(names) == 0 {
		tb.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		archive, err := os.ReadFile(name)
		if err != nil {
			tb.Fatal(err)
		}
		all = append(all, archive)
	}
	return all
}

// FuzzScan scans a project, written as a txtar archive, with every pattern.
func FuzzScan(f *testing.F) {
	for _, archive := range archives(f) {
		f.Add(archive)
	}
	f.Fuzz(func(t *testing.T, archive []byte) { projectIn(archive).review(t) })
}

var pieces = []*regexp.Regexp{
	regexp.MustCompile(`.*\n`),
	regexp.MustCompile(`\w+|'[^'\n]*'|[^\w\s]`),
	regexp.MustCompile(`\.\w+`),
	regexp.MustCompile(`\([^()]*\)`),
	regexp.MustCompile(`'[^'\n]*'|\b\d+\b|\{[^{}\n]*\}`),
}

// mutated deletes or swaps a few lines, tokens, method names, argument lists or literals.
func mutated(random *rand.Rand, text string) string {
	for range 1 + random.IntN(3) + len(text)/1000 {
		found := pieces[random.IntN(len(pieces))].FindAllStringIndex(text, -1)
		if len(found) < 2 {
			continue
		}
		first := random.IntN(len(found) - 1)
		a, b := found[first], found[first+1+random.IntN(len(found)-first-1)]
		switch {
		case random.IntN(3) > 0:
			text = text[:a[0]] + text[b[0]:b[1]] + text[a[1]:b[0]] + text[a[0]:a[1]] + text[b[1]:]
		case text[a[0]] == '(':
			text = text[:a[0]] + "()" + text[a[1]:]
		default:
			text = text[:a[0]] + text[a[1]:]
		}
	}
	return text
}

func TestDamagedProjectsCauseNoFault(t *testing.T) {
	t.Parallel()
	for seed, archive := range archives(t) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		projectIn(archive).changed(func(text string) string { return mutated(random, text) }).review(t)
	}
}

func inUTF16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		saved, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text) // any text can be encoded
		return saved
	}
}

var savedForms = map[string]func(string) string{
	"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
	"CR":               strings.NewReplacer("\n", "\r").Replace,
	"BOM":              func(text string) string { return "\ufeff" + text },
	"UTF-16LE":         inUTF16(unicode.LittleEndian),
	"UTF-16BE":         inUTF16(unicode.BigEndian),
	"tabs":             strings.NewReplacer("\n    ", "\n\t\t", "\n  ", "\n\t").Replace,
	"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	"Latin-1 comment":  strings.NewReplacer("// want", "// caf\xe9").Replace,
	"no-break space":   strings.NewReplacer("// JUSTIFIED: ", "//\u00a0JUSTIFIED:\u00a0").Replace,
}

const awkward = "import { test, expect } from '@playwright/test';\n" +
	"test(`saves the\norder`, async ({ page }) => {\n" +
	"  // JUSTIFIED: the animation has no end event\n  await page.waitForTimeout(1)\n" +
	"  // eslint-disable-next-line playwright/no-wait-for-timeout\n  await page.waitForTimeout(2) // slow\n" +
	"  expect(page.getByText(`one\ntwo`)).toBeTruthy()\n  expect(page.getByText(`${x}\ntwo`)).toBeTruthy()\n" +
	"  expect(page.getByText('one \\\ntwo')).toBeTruthy()\n});\n"

func TestSavedFormsGiveTheSameFindings(t *testing.T) {
	t.Parallel()
	gist := func(p project) (lines []string) {
		for _, f := range p.review(t).Findings {
			lines = append(lines, fmt.Sprint(f.File, ":", f.Line, f.ID, f.Verdict, f.Fingerprint))
		}
		return lines
	}
	all, random := archives(t), rand.New(rand.NewPCG(1, 0))
	for form, save := range savedForms {
		projects := []project{{"a.spec.ts": awkward}, {"a.spec.ts": "#!/usr/bin/env node\n" + awkward}}
		for range 20 {
			projects = append(projects, projectIn(all[random.IntN(len(all))]))
		}
		for _, clean := range projects {
			if got, want := gist(clean.changed(save)), gist(clean); !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %q, want %q", form, got, want)
			}
		}
	}
}

func TestEveryLineEndEndsAComment(t *testing.T) {
	for _, end := range []string{"\r", "\u2028", "\u2029"} {
		text := "// note" + end + "import { test } from '@playwright/test'" + end + "test.only('a', async () => {})\n"
		if !slices.ContainsFunc(project{"a.spec.ts": text}.review(t).Findings, func(f finding.Finding) bool { return f.ID == "#7" }) {
			t.Errorf("%q hides the code after it", end)
		}
	}
}
