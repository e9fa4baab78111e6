package review

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/fix"
	"e2e-review/scanner/git"
	"e2e-review/scanner/secret"
	"e2e-review/scanner/source"
)

// Fixes is what the safe repairs make of a project. Nothing is written until Save.
type Fixes struct {
	Before, After *Result
	Files         map[string]*fix.File
	Mended        []finding.Finding // each as it stood when its turn came
	Left          []Left

	service *Service
	request Request
}

// Left is a safe repair that is not made after all.
type Left struct {
	finding.Finding
	Reason string
}

// maxRounds bounds the repairs that only another makes possible, such as an await in a helper that is now awaited.
const maxRounds = 10

// Fix works out the safe repairs in memory, and reviews the outcome. A repair that would add a finding is left out.
// For a patch, so is one whose lines would show a credential.
func (s *Service) Fix(ctx context.Context, request Request, forPatch bool) (*Fixes, error) {
	before, err := s.Review(ctx, request)
	if err != nil {
		return nil, err
	}
	held := heldBack{}
	for {
		fixes := &Fixes{Before: before, After: before, Files: map[string]*fix.File{}, service: s, request: request}
		for round := 0; round < maxRounds && fixes.mend(held, forPatch); round++ {
			if err := fixes.review(ctx); err != nil {
				return nil, err
			}
		}
		if held.blame(fixes) {
			continue
		}
		for _, f := range fixes.After.Findings {
			if reason := held[identify(f)]; reason != "" && Fixable(f) {
				fixes.Left = append(fixes.Left, Left{f, reason})
			}
		}
		return fixes, nil
	}
}

// Fixable reports whether a finding is one for --fix.
func Fixable(f finding.Finding) bool {
	return f.Repair != nil && f.Repair.Safe && f.Attribution != finding.PreExisting
}

// mend makes the repairs of the latest review, and reports whether there were any.
func (x *Fixes) mend(held heldBack, forPatch bool) (changed bool) {
	byFile, holdsSecret := map[string][]finding.Finding{}, x.secretTest()
	for _, f := range x.After.Findings {
		switch {
		case !Fixable(f) || held[identify(f)] != "":
		case forPatch && holdsSecret(fix.Surroundings(f.Repair)):
			held[identify(f)] = "the patch would show a credential; --fix makes this repair"
		default:
			byFile[f.File] = append(byFile[f.File], f)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		if err := x.mendFile(path, byFile[path]); err != nil {
			held.add(byFile[path], err.Error())
		} else {
			changed = true
		}
	}
	return changed
}

func (x *Fixes) mendFile(path string, findings []finding.Finding) error {
	file := x.Files[path]
	if file == nil {
		saved, err := os.ReadFile(filepath.Join(x.Before.Root, path))
		if err != nil {
			return err
		}
		if file, err = fix.Open(path, saved, findings[0].Repair.Text); err != nil {
			return err
		}
	}
	text, mended, err := fix.Apply(findings)
	if err != nil {
		return err
	}
	x.Files[path], x.Mended = file, append(x.Mended, mended...)
	return file.SetText(text)
}

func (x *Fixes) review(ctx context.Context) (err error) {
	request := x.request
	request.repaired = map[string][]byte{}
	for path, file := range x.Files {
		request.repaired[path] = []byte(file.Text)
	}
	x.After, err = x.service.Review(ctx, request)
	return err
}

// withRepairs gives a snapshot as Fix would leave it.
func (p *Project) withRepairs(snapshot source.Snapshot) source.Snapshot {
	if p.request.repaired == nil {
		return snapshot
	}
	return source.Overlay{Base: snapshot, Changed: p.request.repaired}
}

// addRepairs makes what Fix has done a part of a change.
func (p *Project) addRepairs(change *git.Change) {
	change.Head = p.withRepairs(change.Head)
	for path := range p.request.repaired {
		at, listed := slices.BinarySearchFunc(change.Files, path, func(file git.FileChange, path string) int { return strings.Compare(file.Path(), path) })
		if !listed {
			change.Files = slices.Insert(change.Files, at, git.FileChange{Old: path, New: path})
		}
	}
}

func (x *Fixes) secretTest() func(string) bool {
	mask := secret.Masker(x.Before.Secrets)
	return func(text string) bool { return mask(text) != text }
}

// Save writes the files, until the context ends. One that cannot be written is an error, and its findings come back
// into After.
func (x *Fixes) Save(ctx context.Context) (failures []error, err error) {
	planned := len(x.Files)
	for _, path := range slices.Sorted(maps.Keys(x.Files)) {
		if ctx.Err() != nil {
			delete(x.Files, path)
		} else if err := x.Files[path].Save(x.Before.Root); err != nil {
			failures = append(failures, fmt.Errorf("cannot fix %s: %w", x.Before.Path(path), err))
			delete(x.Files, path)
		}
	}
	x.Mended = slices.DeleteFunc(x.Mended, func(f finding.Finding) bool { return x.Files[f.File] == nil })
	if err = ctx.Err(); err == nil && len(x.Files) < planned {
		err = x.review(ctx)
	}
	return failures, err
}

// Patch gives the repairs for `git apply`: from the top of a repository, or else from the request's folder.
func (x *Fixes) Patch() (string, error) {
	_, noRepository := os.Stat(filepath.Join(x.Before.Root, ".git"))
	targets := map[string]*fix.File{} // git would patch a link itself
	for _, path := range slices.Sorted(maps.Keys(x.Files)) {
		target, _ := (&Project{Root: x.Before.Root, Dir: x.Before.Root}).Relative(path)
		targets[target] = x.Files[path]
	}
	var patch strings.Builder
	for _, path := range slices.Sorted(maps.Keys(targets)) {
		name := path
		if shown := x.Before.Path(path); noRepository != nil && filepath.IsLocal(shown) {
			name = shown
		}
		part, err := targets[path].Patch(name, x.secretTest())
		if err != nil {
			return "", err
		}
		patch.WriteString(part)
	}
	return patch.String(), nil
}
