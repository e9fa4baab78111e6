package verify

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"e2e-review/scanner/source"
)

const (
	keptFolders  = 20
	folderPrefix = "20060102-150405-"
)

var (
	evidenceFolder = source.Regexp(`^\d{8}-\d{6}-\d+$`)
	colorCodes     = source.Regexp(`\x1b\[[0-9;]*[A-Za-z]`)
	notInSlug      = source.Regexp(`[^a-z0-9]+`)
)

// newEvidenceFolder makes a folder outside the project, and removes the oldest of those that earlier runs made.
func newEvidenceFolder(project string) (string, error) {
	base, err := os.UserCacheDir()
	if err != nil || within(project, base) {
		base = os.TempDir()
	}
	base = filepath.Join(base, "e2e-review", "verify")
	if err := os.MkdirAll(base, 0o700); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(base)
	if err != nil {
		return "", err
	}
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !evidenceFolder().MatchString(entry.Name()) })
	for _, old := range entries[:max(len(entries)-keptFolders+1, 0)] {
		if err := os.RemoveAll(filepath.Join(base, old.Name())); err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(base, time.Now().UTC().Format(folderPrefix))
}

func slug(title string) string {
	const longest = 50
	words := notInSlug().ReplaceAllString(strings.ToLower(title), "-")
	return strings.Trim(words[:min(len(words), longest)], "-")
}

// secrets are the values that no output may show, longest first so that one cannot leave part of another.
type secrets []string

func (s *secrets) add(values ...string) {
	*s = append(*s, values...)
	slices.SortFunc(*s, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
	*s = slices.Compact(*s)
}

// clean makes text from a run fit to keep: no secrets, no colours, and the project's paths rather than the copy's.
func (s *session) clean(text string) string {
	text = strings.ReplaceAll(colorCodes().ReplaceAllString(text, ""), s.work.root, s.work.original)
	for _, secret := range s.secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return s.Mask(text)
}

// keep saves a run's evidence in its folder.
func (s *session) keep(r *run, f fault) error {
	if err := os.MkdirAll(r.Evidence, 0o700); err != nil {
		return err
	}
	summary := fmt.Sprintf("Fault: %s\nResult: %s\n", f.words, r.Result)
	if r.FailedAt.File != "" {
		summary += fmt.Sprintf("Failing line: %s:%d\n", r.FailedAt.File, r.FailedAt.Line)
	}
	for _, each := range r.end.Errors {
		summary += "\n" + each.Message + "\n"
	}
	var patch string
	for _, file := range f.files() {
		patch += udiff.Unified("a/"+file.Path, "b/"+file.Path, file.Text, f.patched(file))
	}
	var problems []error
	for name, text := range map[string]string{"result.txt": summary, "fault.patch": patch, "log.txt": r.log} {
		if text != "" {
			problems = append(problems, os.WriteFile(filepath.Join(r.Evidence, name), []byte(s.clean(text)), 0o600))
		}
	}
	if screenshot := filepath.Join(r.folder, fmt.Sprintf("worker-%d.png", r.end.Worker)); exists(screenshot) {
		problems = append(problems, copyFile(screenshot, filepath.Join(r.Evidence, "screenshot.png")))
	}
	return errors.Join(problems...)
}
