package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"e2e-review/report"
)

// check refuses to overwrite the user's own file, as in `--output tests/*.ts` with the report's name forgotten.
func (d destination) check() error {
	info, err := os.Stat(d.file)
	switch {
	case err != nil: // the write will report it
		return nil //nolint:nilerr // there is nothing to overwrite
	case info.IsDir():
		return fmt.Errorf("--output needs a file, and %q is a folder", d.file)
	case info.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe|fs.ModeSocket) != 0, d.stream() != nil, d.isJobSummary():
		return nil
	case info.Mode().IsRegular():
		saved, err := os.ReadFile(d.file)
		if err != nil {
			return fmt.Errorf("--output cannot tell whether it would overwrite a report: %w", err)
		} else if len(saved) == 0 || report.IsReport(saved, d.format) {
			return nil
		}
	}
	return fmt.Errorf("--output would overwrite %q, which is no report of e2e-review; name another file, or delete this one", d.file)
}

// stream gives the standard stream that the file is, as /dev/stdout is even when the shell sends it to a log.
func (d destination) stream() *os.File {
	named, _ := os.Stat(d.file)
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if open, _ := stream.Stat(); os.SameFile(named, open) {
			return stream
		}
	}
	return nil
}

// isJobSummary reports whether the file is the page that the commands of a GitHub Actions step add to.
func (d destination) isJobSummary() bool {
	page := os.Getenv("GITHUB_STEP_SUMMARY")
	return page != "" && isSameFile(page, d.file)
}

// save puts a report in the file, which may have been made since the first check.
func (d destination) save(content []byte) error {
	if stream := d.stream(); stream != nil {
		_, err := stream.Write(content)
		return err
	}
	if err := d.check(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(d.file), 0o777); err != nil {
		return err
	}
	mode := os.O_TRUNC
	if d.isJobSummary() {
		mode = os.O_APPEND
	}
	file, err := os.OpenFile(d.file, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// isSameFile reports whether two paths lead to one file, which need not exist yet.
func isSameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second) || linkTarget(a) == linkTarget(b)
}

// linkTarget gives the absolute path at which writing to a name would make a file.
func linkTarget(name string) string {
	const maxLinks = 40
	name, _ = filepath.Abs(name) // without a working directory, nothing can be written either
	for range maxLinks {
		if folder, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil {
			name = filepath.Join(folder, filepath.Base(name))
		}
		target, err := os.Readlink(name)
		if err != nil {
			break
		} else if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(name), target)
		}
		name = target
	}
	return name
}
