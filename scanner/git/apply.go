package git

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// fit is the result of applying a patch to the working tree, or of undoing it there.
type fit struct {
	result  source.Overlay
	undone  bool
	drift   int // how many lines the hunks lie from where the patch says
	matched int // how many lines and files of the tree match the patch
}

func tryPatch(workTree source.Snapshot, patches []filePatch, undo bool) (*fit, error) {
	f := &fit{result: source.Overlay{Base: workTree, Changed: map[string][]byte{}}, undone: undo}
	order := slices.All(patches)
	if undo {
		order = slices.Backward(patches)
	}
	for _, patch := range order {
		if err := f.apply(patch); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *fit) apply(patch filePatch) error {
	if patch.Opaque || source.InDependencies(patch.Path()) {
		return nil
	}
	from, to := patch.Old, patch.New
	if f.undone {
		from, to = to, from
	}
	if f.undone && patch.copied {
		to = ""
	}
	if to != "" && to != from {
		if _, err := f.result.Read(to); !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s already exists", to)
		}
	}
	lines, err := savedLines(f.result, from)
	if _, tooLarge := errors.AsType[*source.LimitError](err); tooLarge {
		return nil // a lock file or a bundle; reading it fails on both sides
	}
	if err != nil {
		return err
	}
	if lines, err = f.applyHunks(lines, patch.hunks); err != nil {
		return fmt.Errorf("%s: %w", patch.Path(), err)
	}
	if to == "" && len(lines) > 0 && !patch.copied {
		return fmt.Errorf("%s has more lines than the patch knows", from)
	}
	if from != "" && (f.undone || !patch.copied) {
		f.result.Changed[from] = nil
		f.matched++
	}
	if to != "" {
		f.result.Changed[to] = append([]byte{}, strings.Join(append(lines, ""), "\n")...)
	}
	return nil
}

// savedLines gives a file's lines as a patch counts them, where a lone CR ends none. The empty path has none.
func savedLines(snapshot source.Snapshot, path string) ([]string, error) {
	if path == "" {
		return nil, nil
	}
	saved, err := snapshot.Read(path)
	if err != nil {
		return nil, err
	}
	text, err := source.Decode(saved)
	return source.SplitLines(text), err
}

func (f *fit) applyHunks(lines []string, hunks []patchHunk) ([]string, error) {
	var result []string
	done, shift := 0, 0
	for i, hunk := range hunks {
		expected, added := hunk.oldAt, byte('+')
		if f.undone {
			expected, added = hunk.newAt, '-'
		}
		at, found := hunk.locate(lines, done, expected+shift, added)
		if !found {
			return nil, fmt.Errorf("hunk %d does not match", i+1)
		}
		shift = at - expected
		f.drift += max(shift, -shift)
		result = append(result, lines[done:at]...)
		for _, line := range hunk.lines {
			if line[0] == added {
				result = append(result, withoutBOM(line[1:]))
				continue
			}
			if line[0] == ' ' {
				result = append(result, lines[at])
			}
			at++
			f.matched++
		}
		done = at
	}
	return append(result, lines[done:]...), nil
}

// locate finds the place nearest to expected, at or after first, where the hunk's lines stand.
func (h patchHunk) locate(lines []string, first, expected int, added byte) (int, bool) {
	wanted := slices.DeleteFunc(slices.Clone(h.lines), func(line string) bool { return line[0] == added })
	last := len(lines) - len(wanted)
	// Context on one side only means that the file starts or ends there.
	leads, trails := h.lines[0][0] == ' ', h.lines[len(h.lines)-1][0] == ' '
	if leads && !trails {
		first = max(first, last)
	} else if trails && !leads {
		last = min(last, 0)
	}
	expected = max(first, min(expected, last))
	for distance := range last - first + 1 {
		for _, at := range []int{expected - distance, expected + distance} {
			if first <= at && at <= last && slices.EqualFunc(wanted, lines[at:at+len(wanted)], sameLine) {
				return at, true
			}
		}
	}
	return 0, false
}

// sameLine overlooks trailing spaces, which editors and mailers trim from a patch.
func sameLine(inPatch, inFile string) bool {
	return strings.TrimRight(withoutBOM(inPatch[1:]), " \t") == strings.TrimRight(inFile, " \t")
}

// withoutBOM drops the mark that a patch shows as part of a file's first line.
func withoutBOM(line string) string { return strings.TrimPrefix(line, "\ufeff") }
