// Package history reads what an application's own changes did to a text: an id, a class, a label or a path.
package history

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sourcegraph/go-diff/diff"

	"e2e-review/scanner/source"
)

// Repository is the git history of a project. Outside git, it knows of no change.
type Repository struct {
	root    string
	isTest  func(file string) bool
	diffs   map[string]Changes // by their base
	answers map[string]string  // git's, by their arguments
}

// Open takes a project's folder, and a way to tell its tests from its application.
func Open(root string, isTest func(file string) bool) *Repository {
	return &Repository{root: root, isTest: isTest, diffs: map[string]Changes{}, answers: map[string]string{}}
}

// git gives nothing where git fails: there is no repository, no such line or no match.
func (r *Repository) git(ctx context.Context, arguments ...string) string {
	output, _ := source.GitCommand(ctx, r.root, arguments...).Output()
	return string(output)
}

// Since gives the application's changes since a line of a test was last changed, uncommitted ones included.
func (r *Repository) Since(ctx context.Context, file string, line int) Changes {
	return r.from(ctx, cmp.Or(r.CommitOf(ctx, file, line), "HEAD"))
}

// Latest gives the application's uncommitted changes or, if it has none, those since the last commit that changed it.
func (r *Repository) Latest(ctx context.Context) Changes {
	return r.from(ctx, r.latestBase(ctx))
}

// CommitOf gives the commit that last changed a line, or "" if the line is not committed.
func (r *Repository) CommitOf(ctx context.Context, file string, line int) string {
	commit, _, _ := strings.Cut(r.git(ctx, "blame", "--porcelain", "--no-textconv", "-w", fmt.Sprintf("-L%d,%[1]d", line), "--", file), " ")
	if strings.Trim(commit, "0") == "" {
		return ""
	}
	return commit
}

// SinceRemovalOf gives the changes since just before the last commit that added or removed a text in the application.
// That finds a rename even if the test's line has been touched since.
func (r *Repository) SinceRemovalOf(ctx context.Context, text string) Changes {
	const searched = "HEAD~200..HEAD"
	log := func(revisions string) string {
		return r.git(ctx, "log", "--no-textconv", "--relative", "--name-only", "--format=%x00%H", "-S"+text, revisions, "--", ".")
	}
	revisions := searched
	if r.git(ctx, "rev-parse", "--verify", "--quiet", "HEAD~200") == "" {
		revisions = "HEAD"
	}
	for entry := range strings.SplitSeq(log(revisions), "\x00") {
		if lines := strings.Split(strings.TrimSpace(entry), "\n"); slices.ContainsFunc(lines[1:], r.isApplication) {
			return r.from(ctx, lines[0]+"^")
		}
	}
	return nil
}

// Mentions gives the lines of the application that now hold a text as whole words.
func (r *Repository) Mentions(ctx context.Context, text string) (lines []string) {
	search := func(where string) string {
		return r.git(ctx, "grep", where, "--exclude-standard", "--no-color", "--no-line-number", "--no-column", "-I", "-z", "-F", "-e", text)
	}
	for match := range strings.Lines(cmp.Or(search("--untracked"), search("--no-index"))) {
		if file, line, _ := strings.Cut(match, "\x00"); r.isApplication(file) && HoldsWord(line, text) {
			lines = append(lines, line)
		}
	}
	return lines
}

var notApplication = source.Regexp(`(?i)\.(mdx?|txt|lock|map|snap|log|min\.js|min\.css)$|-lock\.(json|yaml)$|\.(test|spec|cy|stories)\.\w+$`)

func (r *Repository) isApplication(file string) bool {
	return file != "" && !r.isTest(file) && !source.InDependencies(file) && !notApplication().MatchString(path.Base(file))
}

func (r *Repository) from(ctx context.Context, base string) Changes {
	if changes, known := r.diffs[base]; known {
		return changes
	}
	patch := r.git(ctx, "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-prefix", "--relative", "--find-renames", "--unified=4", base, "--", ".")
	files, _ := diff.ParseMultiFileDiff([]byte(patch)) // what cannot be read is no evidence
	var changes Changes
	for _, file := range files {
		name := file.NewName
		if name == "/dev/null" {
			name = file.OrigName
		}
		if r.isApplication(name) {
			for _, hunk := range file.Hunks {
				changes = append(changes, NewHunk(name, int(hunk.NewStartLine), string(hunk.Body)))
			}
		}
	}
	r.diffs[base] = append(changes, r.untracked(ctx)...)
	return r.diffs[base]
}

// untracked gives the files that git does not know of yet, as additions.
func (r *Repository) untracked(ctx context.Context) (changes Changes) {
	const mostFiles = 200
	files := source.NewFiles(source.NewDisk(r.root, "."))
	for name := range strings.SplitSeq(r.git(ctx, "ls-files", "-z", "--others", "--exclude-standard"), "\x00") {
		if !r.isApplication(name) || len(changes) == mostFiles {
			continue
		}
		if file, err := files.Open(name); err == nil {
			changes = append(changes, NewHunk(name, 1, "+"+strings.ReplaceAll(file.Text, "\n", "\n+")))
		}
	}
	return changes
}
