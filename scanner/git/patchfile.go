package git

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sourcegraph/go-diff/diff"

	"e2e-review/scanner/source"
)

// filePatch is the part of a patch that changes one file.
type filePatch struct {
	FileChange
	copied bool // Old stays where it is
	hunks  []patchHunk
}

// patchHunk holds lines that start with ' ', '-' or '+'.
type patchHunk struct {
	oldAt, newAt int // how many lines precede it on each side
	lines        []string
}

const (
	gitHeader = "diff --git "
	noFile    = "/dev/null"
)

// parsePatch reads a unified diff, a mailed series of them included.
func parsePatch(saved []byte) ([]filePatch, error) {
	text, err := source.Decode(saved)
	if err != nil {
		return nil, err
	}
	lines := source.SplitLines(text)
	if slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "@@@ -") }) {
		return nil, errors.New("it is the combined diff of a merge: make it with `git diff BASE HEAD`")
	}
	starts := sectionStarts(lines)
	if len(starts) == 0 && strings.TrimSpace(text) != "" {
		return nil, errors.New("it is not a unified diff: make it with `git diff --no-color --no-ext-diff` or `diff -u`")
	}
	var patches []filePatch
	commitStart := 0
	for i, end := range append(starts, len(lines))[1:] {
		section := lines[starts[i]:end]
		patch, err := parseSection(section)
		if err != nil {
			return nil, fmt.Errorf("the file at line %d: %w", starts[i]+1, err)
		}
		at := len(patches)
		if patch.copied { // it describes its original as it was before the commit
			at = commitStart
		}
		patches = slices.Insert(patches, at, patch)
		if slices.ContainsFunc(section, nextCommit().MatchString) {
			commitStart = len(patches)
		}
	}
	return patches, nil
}

var nextCommit = source.Regexp(`^(From|commit) [0-9a-f]{40}`)

// sectionStarts finds where each file begins. Given a whole patch, go-diff drops a plain rename that follows a commit
// message, and fails on a message with a line like "--- note".
func sectionStarts(lines []string) []int {
	var starts []int
	inGitHeader := false
	for i, line := range lines {
		switch {
		case strings.HasPrefix(line, gitHeader):
			starts, inGitHeader = append(starts, i), true
		case startsWith(lines[i:], "--- ", "+++ ", "@@ "):
			if !inGitHeader {
				starts = append(starts, i)
			}
			inGitHeader = false
		}
	}
	return starts
}

func startsWith(lines []string, prefixes ...string) bool {
	return len(lines) >= len(prefixes) && slices.EqualFunc(lines[:len(prefixes)], prefixes, strings.HasPrefix)
}

func parseSection(lines []string) (filePatch, error) {
	header := 0
	for header < len(lines) && !startsWith(lines[header:], "--- ", "+++ ") {
		header++
	}
	var patch filePatch
	var err error
	if header < len(lines) {
		patch.FileChange = headerNames(lines[0], lines[header], lines[header+1])
		patch.hunks, err = parseHunks(lines[header+2:])
	} else {
		patch.Old = withoutPrefixes(gitHeaderNames(lines[0]))
		patch.New = patch.Old
	}
	changesContent := patch.readExtendedHeaders(lines[:header])
	switch {
	case err != nil:
		return patch, err
	case patch.Path() == "":
		return patch, errors.New("it has no name")
	case changesContent && !patch.Opaque && len(patch.hunks) == 0:
		return patch, errors.New("its hunks are missing")
	}
	return patch, nil
}

// epoch is the date by which `diff -N` marks a file that does not exist, in any time zone.
var epoch = source.Regexp(`^(1970-01-01|1969-12-31) |^\(nonexistent\)`)

func headerNames(firstLine, oldLine, newLine string) (file FileChange) {
	before, existed := headerName(oldLine)
	after, exists := headerName(newLine)
	if strings.HasPrefix(firstLine, gitHeader) && (!existed || !exists) {
		before, after = gitHeaderNames(firstLine)
	}
	name := withoutPrefixes(before, after)
	if existed {
		file.Old = name
	}
	if exists {
		file.New = name
	}
	return file
}

// headerName reads a "---" or "+++" line. go-diff rejects the dates that Subversion and Mercurial put there.
func headerName(line string) (name string, exists bool) {
	name, stamp, _ := strings.Cut(line[len("--- "):], "\t")
	if name == noFile {
		return "", false
	}
	return unquote(strings.TrimSpace(name)), !epoch().MatchString(stamp)
}

func unquote(name string) string {
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return unquoted
	}
	return name
}

// gitHeaderNames has go-diff split a "diff --git" line, which it does for a change of mode.
func gitHeaderNames(line string) (before, after string) {
	parsed, err := diff.NewFileDiffReader(strings.NewReader(line + "\nold mode 100644\nnew mode 100755\n")).ReadAllHeaders()
	if err != nil {
		return "", ""
	}
	return parsed.OrigName, parsed.NewName
}

// withoutPrefixes drops what tells the two sides of one file apart: a/ and b/, old/ and new/, or an ending like .orig.
func withoutPrefixes(before, after string) string {
	switch name := commonTail(before, after); {
	case name != "":
		return name
	case before == "" || after == "":
		return strings.TrimPrefix(before, "a/") + strings.TrimPrefix(after, "b/")
	case strings.HasPrefix(after, before):
		return before
	}
	return after
}

func commonTail(a, b string) string {
	left, right := strings.Split(a, "/"), strings.Split(b, "/")
	shared := 0
	for shared < min(len(left), len(right)) && left[len(left)-1-shared] == right[len(right)-1-shared] {
		shared++
	}
	return strings.Join(left[len(left)-shared:], "/")
}

var extendedHeader = source.Regexp(`^((?:rename|copy) (?:from|to)|new file|deleted file|index|Binary files|GIT binary) (.*)`)

// readExtendedHeaders reports whether the headers promise changed content.
func (p *filePatch) readExtendedHeaders(lines []string) (changesContent bool) {
	for _, line := range lines {
		if line == "" || line == mailSignature {
			break
		}
		match := extendedHeader().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		switch match[1] {
		case "rename from", "copy from":
			p.Old, p.copied = unquote(match[2]), match[1] == "copy from"
		case "rename to", "copy to":
			p.New = unquote(match[2])
		case "new file":
			p.Old = ""
		case "deleted file":
			p.New = ""
		case "index":
			changesContent = p.Old != "" && p.New != ""
		default:
			p.Opaque = true
		}
	}
	return changesContent
}

const mailSignature = "-- "

func parseHunks(lines []string) ([]patchHunk, error) {
	reader := diff.NewHunksReader(strings.NewReader(strings.Join(lines, "\n") + "\n"))
	var hunks []patchHunk
	for {
		parsed, err := reader.ReadHunk()
		if errors.Is(err, io.EOF) && len(hunks) > 0 {
			return hunks, nil
		}
		var failure *diff.ParseError
		var prose *diff.ErrBadHunkLine
		atProse := errors.As(err, &failure) && errors.As(failure.Err, &prose)
		if err != nil && !atProse {
			return nil, fmt.Errorf("hunk %d is damaged: %w", len(hunks)+1, err)
		}
		hunk, whole := newPatchHunk(parsed)
		if !whole {
			return nil, fmt.Errorf("hunk %d does not have the lines that its header counts", len(hunks)+1)
		}
		if hunks = append(hunks, hunk); atProse {
			return hunks, nil
		}
	}
}

// newPatchHunk takes as many lines as the header counts. Only empty lines or a mail's signature may follow them.
func newPatchHunk(parsed *diff.Hunk) (hunk patchHunk, whole bool) {
	before, after := int(parsed.OrigLines), int(parsed.NewLines)
	hunk.oldAt, hunk.newAt = int(parsed.OrigStartLine)-min(before, 1), int(parsed.NewStartLine)-min(after, 1)
	for _, line := range source.SplitLines(string(parsed.Body)) {
		switch {
		case strings.HasPrefix(line, `\`): // "No newline at end of file", in another language
			continue
		case before == 0 && after == 0 && (line == "" || line == mailSignature):
			continue
		case line == "": // an editor trimmed it
			line = " "
		}
		if line[0] != '+' {
			before--
		}
		if line[0] != '-' {
			after--
		}
		hunk.lines = append(hunk.lines, line)
	}
	return hunk, before == 0 && after == 0 && len(hunk.lines) > 0
}
