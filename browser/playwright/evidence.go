package playwright

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// ScreenshotFile is the name of the picture in a folder of evidence.
const ScreenshotFile = finding.ScreenshotFile

const (
	keptFolders  = 20
	folderPrefix = "20060102-150405-"
)

var (
	evidenceFolder = source.Regexp(`^\d{8}-\d{6}-\d+$`)
	colorCodes     = source.Regexp(`\x1b\[[0-9;]*[A-Za-z]`)
)

func (s *Session) makeEvidenceFolder() (err error) {
	if s.Evidence != "" {
		return nil
	}
	if s.Evidence, err = newEvidenceFolder(s.work.original, s.command); err != nil {
		return fmt.Errorf("there is no place for the evidence: %w", err)
	}
	return nil
}

// newEvidenceFolder makes a folder outside the project, and removes the oldest of those that earlier runs made.
func newEvidenceFolder(project, command string) (string, error) {
	base, err := os.UserCacheDir()
	if err != nil || within(project, base) {
		base = os.TempDir()
	}
	base = filepath.Join(base, "e2e-review", command)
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

// addSecrets keeps the longest first, so that masking one cannot leave part of another.
func (s *Session) addSecrets(values ...string) {
	s.secrets = append(s.secrets, values...)
	slices.SortFunc(s.secrets, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
	s.secrets = slices.Compact(s.secrets)
}

// Clean makes text from a run fit to keep: no secrets, no colours, and the project's paths rather than the copy's.
func (s *Session) Clean(text string) string {
	text = strings.ReplaceAll(colorCodes().ReplaceAllString(text, ""), s.work.root, s.work.original)
	for _, secret := range s.secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return s.options.Mask(text)
}

func (s *Session) saveEvidence(r *Result, c Case) error {
	if err := os.MkdirAll(r.Evidence, 0o700); err != nil {
		return err
	}
	summary := fmt.Sprintf("%sResult: %s\n", c.Heading, r.Status)
	if r.FailedAt.File != "" {
		summary += fmt.Sprintf("Failing line: %s:%d\n", r.FailedAt.File, r.FailedAt.Line)
	}
	for _, each := range r.Errors {
		summary += "\n" + each.Message + "\n"
	}
	files := map[string]string{"result.txt": summary, "log.txt": r.log}
	var problems []error
	for name, text := range files {
		if text != "" {
			problems = append(problems, os.WriteFile(filepath.Join(r.Evidence, name), []byte(s.Clean(text)), 0o600))
		}
	}
	if screenshots := r.Of("screenshot"); len(screenshots) > 0 {
		problems = append(problems, copyFile(screenshots[len(screenshots)-1].Name, filepath.Join(r.Evidence, ScreenshotFile)))
	}
	return errors.Join(problems...)
}
