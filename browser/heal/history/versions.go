package history

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Versions gives the revisions that hold the earlier texts of some files, newest first.
func (r *Repository) Versions(ctx context.Context, files []string) []string {
	const mostCommits = 20
	revisions := []string{"HEAD"}
	for commit := range strings.FieldsSeq(r.recall(ctx, append([]string{"log", "--format=%h", fmt.Sprint("-", mostCommits), "--"}, files...)...)) {
		revisions = append(revisions, commit+"^")
	}
	return revisions
}

// TextAt gives a file's text in a revision, or "".
func (r *Repository) TextAt(ctx context.Context, revision, file string) string {
	return r.recall(ctx, "cat-file", "blob", revision+":./"+file)
}

// recall asks git only once, since the tests of a spec share their questions.
func (r *Repository) recall(ctx context.Context, arguments ...string) string {
	question := strings.Join(arguments, "\x00")
	if _, isKnown := r.answers[question]; !isKnown {
		r.answers[question] = r.git(ctx, arguments...)
	}
	return r.answers[question]
}

// Former gives the application's files that its latest change has touched, as they were before. One that it has added is nil.
func (r *Repository) Former(ctx context.Context) map[string][]byte {
	const mostFiles = 300
	base := r.latestBase(ctx)
	files := r.changedSince(ctx, base)
	if len(files) > mostFiles {
		return nil
	}
	contents := map[string][]byte{}
	for _, file := range files {
		if contents[file] = nil; r.TextAt(ctx, base, file) != "" {
			contents[file] = []byte(r.TextAt(ctx, base, file))
		}
	}
	return contents
}

// IsNew reports whether the project had a text nowhere before the application's latest change.
func (r *Repository) IsNew(ctx context.Context, text string) bool {
	return !HoldsWord(r.recall(ctx, "grep", "--no-color", "-h", "-I", "-F", "-e", text, r.latestBase(ctx), "--", "."), text)
}

// latestBase gives the newest revision in which the application differs from the working tree.
func (r *Repository) latestBase(ctx context.Context) string {
	const mostCommits = 10
	for age := range mostCommits {
		if base := fmt.Sprint("HEAD~", age); len(r.changedSince(ctx, base)) > 0 {
			return base
		}
	}
	return "HEAD"
}

func (r *Repository) changedSince(ctx context.Context, base string) []string {
	files := strings.Split(r.recall(ctx, "diff", "--name-only", "-z", "--no-renames", "--relative", base, "--", "."), "\x00")
	return slices.DeleteFunc(files, func(file string) bool { return !r.isApplication(file) })
}
