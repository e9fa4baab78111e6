package git_test

import (
	"io/fs"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"e2e-review/scanner/git"
	"e2e-review/scanner/git/gittest"
	"e2e-review/scanner/source"
)

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func utf16(t *testing.T, text string) string {
	t.Helper()
	saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

func inMemory(pairs ...string) source.Snapshot {
	files := map[string][]byte{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = []byte(pairs[i+1])
	}
	return source.Overlay{Changed: files}
}

func patched(t *testing.T, workTree source.Snapshot, folder, patch string) *git.Change {
	t.Helper()
	change, err := git.Patch(workTree, folder, "the patch", []byte(patch))
	if err != nil {
		t.Fatal(err)
	}
	return change
}

func TestPatchesAsGitAndUsersSaveThem(t *testing.T) {
	r := edited(t)
	r.Commit()
	plain := r.Git("diff", "main")
	patches := map[string]string{
		"plain": plain, "crlf": crlf(plain), "bom": "\ufeff" + plain, "utf-16": utf16(t, crlf(plain)),
		"no final newline": strings.TrimSuffix(plain, "\n"), "blank lines after": plain + "\n\n",
		"mail":  r.Git("format-patch", "--stdout", "main"),
		"shown": r.Git("show", "--stat", "--patch"),
	}
	for _, option := range []string{"--no-prefix", "--binary", "--unified=0", "--no-renames", "--src-prefix=before/"} {
		patches[option] = r.Git("diff", option, "main")
	}
	for _, branch := range []string{"topic", "main"} {
		r.Git("switch", "--quiet", branch)
		for name, patch := range patches {
			t.Run(branch+" "+name, func(t *testing.T) {
				change := patched(t, source.NewDisk(r.Root), ".", patch)
				wantEdited(t, change)
				if !change.Files[2].Opaque || change.Files[0].Opaque {
					t.Errorf("only the binary file is opaque: %v", change.Files)
				}
			})
		}
	}
}

func TestSeriesOfPatches(t *testing.T) {
	r := gittest.New(t)
	first := r.Commit("a b.ts", numbered("line"))
	r.Commit("a b.ts", "", "c d.ts", numbered("line"))
	r.Commit("c d.ts", numbered("line")+"more\n", "brief.ts", "brief\n")
	r.Commit("brief.ts", "", "copy.ts", numbered("line")+"more\n")
	series := r.Git("format-patch", "--stdout", "--find-copies-harder", first)
	for _, commit := range []string{"main", first} {
		r.Git("checkout", "--quiet", commit)
		change := patched(t, source.NewDisk(r.Root), ".", series)
		wantFiles(t, change, "a b.ts>c d.ts", ">copy.ts")
		wantList(t, change.Base, "a b.ts")
		wantContent(t, change.Base, "a b.ts", numbered("line"))
		wantContent(t, change.Head, "c d.ts", numbered("line")+"more\n", "copy.ts", numbered("line")+"more\n")
	}
}

const (
	oneHunk     = "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n"
	simplePatch = "--- a/e2e/x.ts\n+++ b/e2e/x.ts\n" + oneHunk
	unpatched   = "a\nb\nc\n"
)

func TestPlainPatches(t *testing.T) {
	const stamp = "\t2026-01-02 03:04:05.000000000 +0100"
	for name, test := range map[string]struct{ patch, before, after string }{
		"folders":       {"Only in new: y\ndiff -ru old/e2e/x.ts new/e2e/x.ts\n--- old/e2e/x.ts" + stamp + "\n+++ new/e2e/x.ts" + stamp + "\n" + oneHunk, unpatched, "a\nB\nc\n"},
		"backup":        {"--- e2e/x.ts.orig\n+++ e2e/x.ts\n" + oneHunk, unpatched, "a\nB\nc\n"},
		"subversion":    {"Index: e2e/x.ts\n====\n--- e2e/x.ts\t(revision 1)\n+++ e2e/x.ts\t(working copy)\n" + oneHunk, unpatched, "a\nB\nc\n"},
		"mercurial":     {"--- a/e2e/x.ts\tSat Jan 02 03:04:05 2027 +0000\n+++ b/e2e/x.ts\tSat Jan 02 03:04:06 2027 +0000\n" + oneHunk, unpatched, "a\nB\nc\n"},
		"after a note":  {"Subject: a\n\n--- note\ndiff --git a/e2e/x.ts b/e2e/x.ts\n" + simplePatch, unpatched, "a\nB\nc\n"},
		"shifted":       {simplePatch, "0\n" + unpatched, "0\na\nB\nc\n"},
		"appended":      {"--- e2e/x.ts\n+++ e2e/x.ts\n@@ -3 +3,2 @@\n c\n+c\n", unpatched, unpatched + "c\n"},
		"last removed":  {"--- e2e/x.ts\n+++ e2e/x.ts\n@@ -2,2 +2 @@\n b\n-c\n", unpatched, "a\nb\n"},
		"trimmed":       {"--- e2e/x.ts\n+++ e2e/x.ts\n@@ -1,3 +1,3 @@\n\n-b\n+B\n c\n", "\nb\nc\n", "\nB\nc\n"},
		"new by date":   {"--- old/e2e/x.ts\t1970-01-01 01:00:00.000000000 +0100\n+++ new/e2e/x.ts" + stamp + "\n@@ -0,0 +1 @@\n+a\n", "", "a\n"},
		"deleted, null": {"--- a/e2e/x.ts\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n", "a\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			for _, saved := range []string{test.before, test.after} {
				workTree := inMemory("e2e/x.ts", saved)
				if saved == "" {
					workTree = inMemory()
				}
				change := patched(t, workTree, ".", test.patch)
				wantContent(t, change.Base, "e2e/x.ts", test.before)
				wantContent(t, change.Head, "e2e/x.ts", test.after)
			}
		})
	}
	wantContent(t, patched(t, inMemory("e2e/x.ts", "\ufeff"+crlf(unpatched)), ".", simplePatch).Head, "e2e/x.ts", "a\nB\nc\n")
	wantFiles(t, patched(t, inMemory(), ".", "\n"))
}

func TestPatchMadeInASubfolder(t *testing.T) {
	twins := inMemory("web/e2e/x.ts", unpatched, "admin/e2e/x.ts", unpatched)
	wantFiles(t, patched(t, twins, "web/e2e", simplePatch), "web/e2e/x.ts>web/e2e/x.ts")
	wantFiles(t, patched(t, twins, "web", "--- /dev/null\n+++ b/e2e/y.ts\n@@ -0,0 +1 @@\n+y\n"), ">web/e2e/y.ts")
	wantFiles(t, patched(t, inMemory("web/e2e/x.ts", unpatched), ".", simplePatch), "web/e2e/x.ts>web/e2e/x.ts")
	_, err := git.Patch(twins, ".", "the patch", []byte(simplePatch))
	wantError(t, err, "fits in several folders (admin, web)")
}

var badPatches = map[string]string{
	"hello\n":                                                             "not a unified diff",
	strings.TrimSuffix(simplePatch, " c\n"):                               "does not have the lines",
	simplePatch + "+extra\n":                                              "does not have the lines",
	strings.ReplaceAll(simplePatch, " a\n", " z\n"):                       "neither applies (e2e/x.ts: hunk 1 does not match)",
	strings.ReplaceAll(simplePatch, "e2e/", "../"):                        "outside",
	strings.ReplaceAll(simplePatch, "x.ts", "y.ts"):                       "e2e/y.ts",
	"diff --git a/e2e/x.ts b/e2e/x.ts\nindex 1..2 100644\n":               "hunks are missing",
	"diff --git a/e2e/x.ts b/e2e/x.ts\n--- a/e2e/x.ts\n+++ b/e2e/x.ts\n":  "hunk 1 is damaged",
	"diff --cc x\n--- a/x\n+++ b/x\n@@@ -1 -1 +1 @@@\n":                   "combined diff",
	"--- /dev/null\n+++ b/e2e/x.ts\n@@ -0,0 +1 @@\n+a\n":                  "already exists",
	simplePatch + "--- a/e2e/x.ts\n+++ b/e2e/x.ts\n@@ -1 +1 @@\n-q\n+r\n": "neither applies",
}

func TestBadPatches(t *testing.T) {
	for patch, want := range badPatches {
		_, err := git.Patch(inMemory("e2e/x.ts", unpatched), ".", "the patch", []byte(patch))
		wantError(t, err, want)
	}
}

func FuzzPatch(f *testing.F) {
	f.Add(simplePatch)
	f.Add("diff --git a/e2e/x.ts \"b/\\303 y.ts\"\nsimilarity index 90%\nrename from e2e/x.ts\nrename to \"\\303 y.ts\"\n")
	f.Add("diff --git a/x.png b/x.png\nnew file mode 100644\nindex 0..1\nGIT binary patch\nliteral 0\n")
	for patch := range badPatches {
		f.Add(patch)
	}
	f.Fuzz(func(t *testing.T, patch string) {
		change, err := git.Patch(inMemory("e2e/x.ts", unpatched), "e2e", "the patch", []byte(patch))
		if err != nil {
			return
		}
		for _, file := range change.Files {
			if !fs.ValidPath(strings.ToValidUTF8(file.Path(), "?")) {
				t.Errorf("%q is outside the root", file.Path())
			}
			if _, err := change.Hunks(file); err != nil && !file.Opaque {
				t.Errorf("%v is not in the snapshots: %v", file, err)
			}
		}
	})
}
