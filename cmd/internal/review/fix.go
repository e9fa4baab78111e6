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
	"e2e-review/scanner/secret"
)

// Fixes is what the safe repairs make of a project. Nothing is written until Save.
type Fixes struct {
	Before, After *Result
	Files         map[string]*fix.File
	Mended        []finding.Finding // each as it was just before its repair
	Left          []Left

	project *Project
}

// Left is a finding whose safe repair was rejected.
type Left struct {
	finding.Finding
	Reason string
}

// maxRounds bounds the repairs that only another makes possible, such as an await in a helper that is now awaited.
const maxRounds = 10

// Fix works out the safe repairs in memory, and reviews the outcome. A repair that would add a finding is left out.
// For a patch, so is one whose lines would show a credential.
func (s *Service) Fix(ctx context.Context, request Request, forPatch bool) (*Fixes, error) {
	if len(request.Paths) == 0 {
		request.Paths = []string{"."} // so that Evaluate stays in the request's folder
	}
	project, err := s.Open(request)
	if err != nil {
		return nil, err
	}
	before, err := project.review(ctx, nil)
	if err != nil {
		return nil, err
	}
	rejected := rejections{}
	for {
		fixes := &Fixes{Before: before, After: before, Files: map[string]*fix.File{}, project: project}
		for round := 0; round < maxRounds && fixes.mend(rejected, forPatch); round++ {
			if err := fixes.review(ctx); err != nil {
				return nil, err
			}
		}
		added, err := fixes.added(ctx)
		if err != nil {
			return nil, err
		}
		if rejected.addCauses(added, fixes.Mended) {
			continue
		}
		for _, f := range fixes.After.Findings {
			if reason := rejected[identify(f)]; reason != "" && Fixable(f) {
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
func (x *Fixes) mend(rejected rejections, forPatch bool) (changed bool) {
	byFile, holdsSecret := map[string][]finding.Finding{}, x.secretTest()
	for _, f := range x.After.Findings {
		switch {
		case !Fixable(f) || rejected[identify(f)] != "":
		case forPatch && holdsSecret(fix.Surroundings(f.Repair)):
			rejected[identify(f)] = "the patch would show a credential; --fix makes this repair"
		default:
			byFile[f.File] = append(byFile[f.File], f)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		if err := x.mendFile(path, byFile[path]); err != nil {
			rejected.add(byFile[path], err.Error())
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

func (x *Fixes) edits() Edits {
	edits := Edits{}
	for path, file := range x.Files {
		edits[path] = []byte(file.Text)
	}
	return edits
}

func (x *Fixes) review(ctx context.Context) (err error) {
	x.After, err = x.project.review(ctx, x.edits())
	return err
}

// added gives the findings that the repairs would bring with them.
func (x *Fixes) added(ctx context.Context) ([]finding.Finding, error) {
	if len(x.Files) == 0 {
		return nil, nil
	}
	evaluation, err := x.project.Evaluate(ctx, x.edits(), nil)
	if err != nil {
		return nil, err
	}
	return evaluation.Counted(), nil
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
