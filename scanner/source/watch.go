package source

import (
	"sync"

	"e2e-review/scanner/work"
)

// Seen is a file that a scan has read.
type Seen struct {
	Path    string
	Stamp   Stamp
	Problem string // why it could not be read; it then has no stamp
}

// IsSameIn reports whether the file is as it was, or still cannot be read for the same reason.
func (s Seen) IsSameIn(snapshot Snapshot) bool {
	if s.Problem == "" {
		return s.Stamp.Matches(StampIn(snapshot, s.Path))
	}
	_, err := snapshot.Read(s.Path)
	return problemOf(err) == s.Problem
}

func problemOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// Watch starts the list that Seen gives. It must come before any use of the files.
func (f *Files) Watch() { f.problems = &sync.Map{} }

func (f *Files) note(path string, err error) {
	if f.problems != nil && err != nil {
		f.problems.Store(path, problemOf(err))
	} else if f.problems != nil {
		f.problems.LoadOrStore(path, "")
	}
}

// Seen gives the files that were opened or peeked at since Watch.
func (f *Files) Seen() (seen []Seen) {
	for path, problem := range f.problems.Range {
		file := Seen{}
		file.Path, _ = path.(string)
		file.Problem, _ = problem.(string)
		seen = append(seen, file)
	}
	work.Each(len(seen), func(i int) {
		if seen[i].Problem == "" {
			seen[i].Stamp = StampIn(f.Snapshot, seen[i].Path)
		}
	})
	return seen
}
