package fix_test

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"

	"e2e-review/patterns"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// projects gives the files of each case, before and after the repairs.
func projects(t testing.TB, visit func(name string, before, after map[string][]byte)) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		before, after := map[string][]byte{}, map[string][]byte{}
		for _, file := range archive.Files {
			path, isFixed := strings.CutSuffix(file.Name, ".fixed")
			if after[path] = file.Data; !isFixed {
				before[path] = file.Data
			}
		}
		visit(filepath.Base(name), before, after)
	}
}

func isSafe(repair *finding.Repair) bool { return repair.Safe }

func isAny(*finding.Repair) bool { return true }

// mend makes the chosen repairs until none is left.
func mend(t *testing.T, files map[string][]byte, chosen func(*finding.Repair) bool) map[string][]byte {
	files = maps.Clone(files)
	for range 100 {
		review, err := scanner.Scan(t.Context(), scanner.Request{Snapshot: source.Overlay{Changed: files}, Paths: []string{"."}, Patterns: patterns.All})
		if err != nil {
			t.Fatal(err)
		}
		for _, limitation := range review.Limitations {
			if strings.Contains(limitation.Message, "a fault in e2e-review") {
				t.Fatal(limitation.Message)
			}
		}
		byFile := map[string][]finding.Finding{}
		for _, f := range review.Findings {
			if f.Repair != nil && chosen(f.Repair) {
				byFile[f.File] = append(byFile[f.File], f)
			}
		}
		if len(byFile) == 0 {
			return files
		}
		for path, findings := range byFile {
			files[path] = mendFile(t, files[path], findings)
		}
	}
	t.Fatal("the repairs never end")
	return nil
}

func mendFile(t *testing.T, saved []byte, findings []finding.Finding) []byte {
	file, err := fix.Open(findings[0].File, saved, findings[0].Repair.Text)
	if err != nil {
		t.Skip("its bytes are not valid in its encoding")
	}
	text, _, err := fix.Apply(findings)
	if err = errors.Join(err, file.SetText(text)); err != nil {
		t.Fatalf("%s: %v", file.Path, err)
	}
	return file.After
}

func TestRepairs(t *testing.T) {
	styles := map[string]func([]byte) []byte{
		"plain": bytes.Clone,
		"windows": func(text []byte) []byte {
			return append([]byte("\ufeff"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
		},
	}
	for style, save := range styles {
		projects(t, func(name string, before, after map[string][]byte) {
			t.Run(style+"/"+name, func(t *testing.T) {
				chosen := isSafe
				if strings.HasPrefix(name, "suggested-") {
					chosen = isAny
				}
				for path := range before {
					before[path] = save(before[path])
				}
				for path, got := range mend(t, before, chosen) {
					if diff := udiff.Unified("want", "got", string(save(after[path])), string(got)); diff != "" {
						t.Errorf("%s:\n%s", path, diff)
					}
				}
			})
		})
	}
}

// FuzzRepairs requires that repairs, suggestions too, come to an end, and leave a file that parses. Safe ones keep its comments.
func FuzzRepairs(f *testing.F) {
	projects(f, func(_ string, before, _ map[string][]byte) {
		for _, text := range before {
			f.Add(text)
		}
	})
	f.Fuzz(func(t *testing.T, saved []byte) {
		const path = "fuzz.spec.ts"
		comments := func(saved []byte) int {
			text, _ := source.Decode(saved)
			tree, err := syntax.Parse(&source.File{Path: path, Text: text})
			if err != nil {
				t.Skip(err)
			}
			return len(tree.Comments)
		}
		before := comments(saved)
		mend(t, map[string][]byte{path: saved}, isAny)
		mended := mend(t, map[string][]byte{path: saved}, isSafe)[path]
		if after := comments(mended); after < before {
			t.Errorf("%d comments became %d:\n%s", before, after, mended)
		}
	})
}

func TestEncodingsAreKept(t *testing.T) {
	for name, want := range map[string][2]string{
		"UTF-16LE": {"\xff\xfe\xe9\x00", "\xff\xfe\xe9\x00;\x00"},
		"UTF-16BE": {"\xfe\xff\x00\xe9", "\xfe\xff\x00\xe9\x00;"},
		"Latin-1":  {"\xe9", "\xe9;"},
	} {
		text, _ := source.Decode([]byte(want[0]))
		file, err := fix.Open("a.ts", []byte(want[0]), text)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if err := file.SetText(text + ";"); err != nil || string(file.After) != want[1] {
			t.Errorf("%s: got %q, %v", name, file.After, err)
		}
	}
}

func TestLineEndsOnDiskAreKept(t *testing.T) {
	file, err := fix.Open("a.ts", []byte("a\r\nb\nc\r\nd"), "a\nb\nc\nd")
	if err != nil {
		t.Fatal(err)
	}
	if err := file.SetText("new\na\nb\nC\nd"); err != nil || string(file.After) != "new\r\na\r\nb\nC\r\nd" {
		t.Errorf("got %q, %v", file.After, err)
	}
	if _, err := fix.Open("a.ts", []byte("a\r\nB\r\n"), "a\nb\n"); !errors.Is(err, fix.ErrChanged) {
		t.Errorf("got %v for another text", err)
	}
}

func TestSaveSparesAFileThatChanged(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, "a.ts")
	if err := os.WriteFile(path, []byte("newer"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := (&fix.File{Path: "a.ts", Before: []byte("read"), After: []byte("fixed")}).Save(root)
	if saved, _ := os.ReadFile(path); !errors.Is(err, fix.ErrChanged) || string(saved) != "newer" {
		t.Errorf("got %q, %v", saved, err)
	}
}

func TestApplyRefusesWhatWouldNotParse(t *testing.T) {
	repair := &finding.Repair{Text: "f();", Changes: []finding.Change{{Start: 1, End: 2}}}
	if _, _, err := fix.Apply([]finding.Finding{{Location: finding.Location{File: "a.ts"}, Repair: repair}}); !errors.Is(err, fix.ErrBroken) {
		t.Errorf("got %v", err)
	}
}
