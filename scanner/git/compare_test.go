package git_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"e2e-review/scanner/git"
	"e2e-review/scanner/git/gittest"
	"e2e-review/scanner/source"
)

// numbered gives ten lines that no other file has.
func numbered(word string) string {
	var text strings.Builder
	for line := range 10 {
		fmt.Fprintf(&text, "%s %d\n", word, line+1)
	}
	return text.String()
}

// open reviews the index when revisions is empty.
func open(t *testing.T, r gittest.Repository, revisions string) (*git.Change, error) {
	t.Helper()
	var change *git.Change
	var err error
	if revisions == "" {
		change, err = git.Staged(t.Context(), source.NewDisk(r.Root))
	} else {
		change, err = git.Diff(t.Context(), source.NewDisk(r.Root), revisions)
	}
	if err == nil {
		t.Cleanup(change.Close)
	}
	return change, err
}

func wantChange(t *testing.T, r gittest.Repository, revisions string, files ...string) *git.Change {
	t.Helper()
	change, err := open(t, r, revisions)
	if err != nil {
		t.Fatal(err)
	}
	wantFiles(t, change, files...)
	return change
}

func wantFiles(t *testing.T, change *git.Change, want ...string) {
	t.Helper()
	var got []string
	for _, file := range change.Files {
		got = append(got, file.Old+">"+file.New)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: files are %q, want %q", change.Range, got, want)
	}
}

// wantContent takes pairs of path and content. Empty content means that there is no such file.
func wantContent(t *testing.T, snapshot source.Snapshot, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		got, err := snapshot.Read(pair[0])
		if string(got) != pair[1] || errors.Is(err, fs.ErrNotExist) != (pair[1] == "") {
			t.Errorf("%s is %q (%v), want %q", pair[0], got, err, pair[1])
		}
	}
}

func wantList(t *testing.T, snapshot source.Snapshot, want ...string) {
	t.Helper()
	if got, err := snapshot.List(); err != nil || !slices.Equal(got, want) {
		t.Errorf("listed %q (%v), want %q", got, err, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("error is %v, want %q", err, want)
	}
}

const oddName = "tests/caf\u00e9 menu.ts"

// edited has a commit on main, and on a branch an uncommitted change of every kind.
func edited(t *testing.T) gittest.Repository {
	t.Helper()
	r := gittest.New(t)
	r.Commit(oddName, numbered("menu"), "gone.ts", numbered("gone"), "old.ts", numbered("moved"), "same.ts", "same\n",
		"logo.png", "\x00one", "node_modules/x/index.js", "one\n")
	r.Git("switch", "--quiet", "--create", "topic")
	r.Write(oddName, strings.Replace(numbered("menu"), "menu 5\n", "five\nsix\n", 1), "gone.ts", "", "old.ts", "",
		"new name.ts", numbered("moved")+"more\n", "added.ts", "added\n", "logo.png", "\x00two", "node_modules/x/index.js", "two\n")
	return r
}

var editedFiles = []string{">added.ts", "gone.ts>", "logo.png>logo.png", "old.ts>new name.ts", oddName + ">" + oddName}

func wantEdited(t *testing.T, change *git.Change) {
	t.Helper()
	wantFiles(t, change, editedFiles...)
	wantContent(t, change.Base, oddName, numbered("menu"), "gone.ts", numbered("gone"), "old.ts", numbered("moved"), "added.ts", "")
	wantContent(t, change.Head, "added.ts", "added\n", "new name.ts", numbered("moved")+"more\n", "old.ts", "", "gone.ts", "")
	hunks, err := change.Hunks(git.FileChange{Old: oddName, New: oddName})
	if want := []git.Hunk{{Old: git.Lines{Start: 5, End: 6}, New: git.Lines{Start: 5, End: 7}}}; !slices.Equal(hunks, want) {
		t.Errorf("hunks are %v (%v), want %v", hunks, err, want)
	}
}

func TestEveryModeGivesTheSameChange(t *testing.T) {
	r := edited(t)
	for _, setting := range []string{
		"diff.noprefix=true", "diff.renames=false", "diff.external=false", "diff.orderFile=same.ts", "color.ui=always",
		"core.quotePath=true", "core.abbrev=4", "diff.autoRefreshIndex=false", "diff.renameLimit=1",
	} {
		name, value, _ := strings.Cut(setting, "=")
		r.Git("config", name, value)
	}
	check := func(revisions string) {
		change := wantChange(t, r, revisions, editedFiles...)
		wantEdited(t, change)
		wantList(t, change.Base, "gone.ts", "logo.png", "old.ts", "same.ts", oddName)
		wantList(t, change.Head, "added.ts", "logo.png", "new name.ts", "same.ts", oddName)
	}
	r.Write("same.ts", "", "same.ts", "same\n")
	check("main")
	r.Git("add", "--all")
	r.Write("added.ts", "not staged\n")
	check("")
	r.Commit("added.ts", "added\n")
	check("main..")
	r.Git("switch", "--quiet", "main")
	r.Commit("later.ts", "main moved on\n")
	check("main..topic")
	check("main...topic")
}

func TestFirstCommit(t *testing.T) {
	r := gittest.New(t)
	r.Write("a.ts", "a\n", "intended.ts", "b\n")
	r.Git("add", "a.ts")
	r.Git("add", "--intent-to-add", "intended.ts")
	wantContent(t, wantChange(t, r, "", ">a.ts").Base, "a.ts", "")
	_, err := open(t, r, "HEAD")
	wantError(t, err, "--staged")
}

func TestRootInASubfolderAndInAWorktree(t *testing.T) {
	r := gittest.New(t)
	r.Commit("web/a.ts", "one\n", "other.ts", "one\n")
	r.Git("worktree", "add", "--quiet", "linked")
	linked := r.In("linked")
	linked.Write("web/a.ts", "two\n", "other.ts", "two\n")
	linked.Git("add", "--all")
	t.Setenv("GIT_DIR", filepath.Join(r.Root, ".git/worktrees/linked")) // as git sets it for a hook
	for _, revisions := range []string{"", "main"} {
		change := wantChange(t, linked.In("web"), revisions, "a.ts>a.ts")
		wantList(t, change.Base, "a.ts")
		wantContent(t, change.Base, "a.ts", "one\n", "../other.ts", "")
	}
}

func TestIndexOfAHook(t *testing.T) {
	r, other := gittest.New(t), gittest.New(t)
	r.Commit("a.ts", "one\n")
	other.Commit("b.ts", "one\n")
	r.Write("a.ts", "two\n")
	t.Setenv("GIT_INDEX_FILE", ".git/next-index")
	r.Git("add", "--all")
	wantChange(t, r, "", "a.ts>a.ts")
	t.Setenv("GIT_INDEX_FILE", filepath.Join(r.Root, ".git/next-index"))
	wantChange(t, other, "")
}

func TestMergeInProgress(t *testing.T) {
	r := gittest.New(t)
	r.Commit("both.ts", numbered("line"), "conflict.ts", "one\n")
	r.Git("branch", "topic")
	r.Commit("both.ts", "first\n"+numbered("line"), "conflict.ts", "main\n", "theirs.ts", "theirs\n")
	r.Git("switch", "--quiet", "topic")
	r.Commit("both.ts", numbered("line")+"last\n", "conflict.ts", "topic\n")
	if r.Command("merge", "main").Run() == nil {
		t.Fatal("the merge has no conflict")
	}
	_, err := open(t, r, "")
	wantError(t, err, "conflict.ts has a merge conflict")
	r.Write("conflict.ts", "resolved\n")
	r.Git("add", "--all")
	wantContent(t, wantChange(t, r, "", "conflict.ts>conflict.ts").Base, "theirs.ts", "theirs\n")
}

func TestLinksReadAsOnDisk(t *testing.T) {
	r := gittest.New(t)
	for link, target := range map[string]string{
		"file.ts": "real/a.ts", "folder": "real", "chain.ts": "folder/a.ts", "loop": "loop", "out.ts": "../a.ts",
		"absolute.ts": filepath.Join(r.Root, "real/a.ts"),
	} {
		if err := os.Symlink(target, filepath.Join(r.Root, link)); err != nil {
			t.Skip("cannot make links:", err)
		}
	}
	r.Commit("real/a.ts", "a\n", "large.js", strings.Repeat("x", source.MaxFileSize+1))
	for _, snapshot := range []source.Snapshot{source.NewDisk(r.Root), wantChange(t, r, "HEAD..HEAD").Head} {
		_, err := snapshot.Read("large.js")
		if limit, ok := errors.AsType[*source.LimitError](err); !ok || limit.Path != "large.js" {
			t.Errorf("reading a large file gives %v", err)
		}
		wantContent(t, snapshot, "file.ts", "a\n", "folder/a.ts", "a\n", "chain.ts", "a\n", "absolute.ts", "a\n",
			"loop", "", "out.ts", "", "folder", "", "real", "", "real/a.ts/x", "")
	}
}

func TestSubmodule(t *testing.T) {
	r, shared := gittest.New(t), gittest.New(t)
	shared.Commit("helper.ts", "one\n")
	r.Git("submodule", "--quiet", "add", shared.Root, "shared")
	r.Commit()
	r.In("shared").Commit("helper.ts", "two\n")
	r.Commit()
	change := wantChange(t, r, "HEAD~1..HEAD")
	wantList(t, change.Head, ".gitmodules")
	wantContent(t, change.Head, "shared/helper.ts", "two\n")
	wantContent(t, wantChange(t, r, "HEAD~1..HEAD~1").Head, "shared/helper.ts", "one\n")
	wantChange(t, r.In("shared"), "HEAD~1", "helper.ts>helper.ts")
	wantContent(t, wantChange(t, r.Clone(), "HEAD~1..HEAD").Head, "shared/helper.ts", "")
}

func TestIgnoredFilesAreOnBothSidesOfTheWorkingTree(t *testing.T) {
	r := gittest.New(t)
	r.Commit(".gitignore", "generated.ts\n", "untracked.ts", "one\n")
	r.Git("rm", "--quiet", "--cached", "untracked.ts")
	r.Write("generated.ts", "generated\n")
	wantContent(t, wantChange(t, r, "HEAD", "untracked.ts>untracked.ts").Base, "generated.ts", "generated\n")
}

func TestLineEndsAndEncodingsMakeNoHunk(t *testing.T) {
	r := gittest.New(t)
	r.Commit("a.ts", numbered("line"), "b.ts", numbered("line"))
	r.Write("a.ts", "\ufeff"+crlf(strings.TrimSpace(numbered("line"))), "b.ts", utf16(t, numbered("line")))
	change := wantChange(t, r, "HEAD", "a.ts>a.ts", "b.ts>b.ts")
	for _, file := range change.Files {
		if hunks, err := change.Hunks(file); len(hunks) > 0 || err != nil {
			t.Errorf("%s has hunks %v (%v)", file.New, hunks, err)
		}
	}
}

var mendingCommand = regexp.MustCompile("run `git ([^`]+)`")

func TestTheErrorsCommandMendsTheClone(t *testing.T) {
	origin := gittest.New(t)
	origin.Git("config", "uploadpack.allowFilter", "true")
	first := origin.Commit("a.ts", "one\n")
	origin.Git("branch", "topic")
	origin.Commit("b.ts", "main\n")
	origin.Git("switch", "--quiet", "topic")
	origin.Commit("a.ts", "two\n")
	for _, test := range []struct{ clone, revisions, cause string }{
		{"--depth=1 --no-single-branch", "origin/main...HEAD", "no merge base in this shallow clone"},
		{"--depth=1", "origin/main...HEAD", "unknown ref"},
		{"--depth=1", "main", "unknown ref"},
		{"--depth=1", "HEAD~1", "shallow"},
		{"--depth=1", first, "unknown ref"},
		{"--no-tags", "main", "use origin/main"},
		{"--filter=blob:none", "origin/main..HEAD", "never uses the network"},
		{"--filter=tree:0", "origin/main", "never uses the network"},
	} {
		t.Run(test.clone+" "+test.revisions, func(t *testing.T) {
			clone := origin.Clone(strings.Fields(test.clone)...)
			_, err := open(t, clone, test.revisions)
			wantError(t, err, test.cause)
			clone.Git("config", "maintenance.auto", "false") // a fetch would go on repacking in the background
			clone.Git(strings.Fields(mendingCommand.FindStringSubmatch(err.Error())[1])...)
			wantContent(t, wantChange(t, clone, test.revisions, "a.ts>a.ts").Base, "a.ts", "one\n")
		})
	}
}

func TestBadRefs(t *testing.T) {
	r := gittest.New(t)
	r.Commit("a.ts", "one\n")
	for _, revisions := range []string{"nope", "--output=written", "HEAD..--output=written", "HEAD\nHEAD", "HEAD:a.ts", "@{u}", "a b 1"} {
		_, err := open(t, r, revisions)
		wantError(t, err, "unknown ref")
	}
	wantList(t, source.NewDisk(r.Root), "a.ts")
	r.Git("switch", "--quiet", "--orphan", "unrelated")
	r.Commit("b.ts", "one\n")
	_, err := open(t, r, "main")
	wantError(t, err, "no common history")
	_, err = git.Staged(t.Context(), source.NewDisk(t.TempDir()))
	wantError(t, err, "git init")
}

func TestConcurrentReadsAndClose(t *testing.T) {
	r := edited(t)
	r.Commit()
	change := wantChange(t, r, "main..topic", editedFiles...)
	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() { wantEdited(t, change) })
	}
	readers.Wait()
	change.Close()
	r.Write("added.ts", "no longer the blob, so only git could give it\n")
	if _, err := change.Head.Read("added.ts"); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("reading after Close gives %v", err)
	}
}
