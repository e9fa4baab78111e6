package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"e2e-review/browser/heal"
	"e2e-review/browser/task"
	"e2e-review/browser/verify"
	"e2e-review/scanner/secret"
	"e2e-review/scanner/suite"
)

// TaskRequest says which tasks to do. Its paths start at Dir.
type TaskRequest struct {
	task.Options
	Tasks        []task.Task
	Dir          string // "" for the working directory
	Like         string // a spec or a folder whose fixtures, style and Playwright project to take; "" for Dir
	StorageState string
	Output       string // where the spec is to lie; "" if none is to be generated
}

// taskSite is a project, with the options for tasks in it.
type taskSite struct {
	*State
	options task.Options
	specs   int
}

// RunTasks runs the project's own code.
func (s *Service) RunTasks(ctx context.Context, request TaskRequest) (task.Report, error) {
	site, err := s.placeTasks(ctx, request)
	if err != nil {
		return task.Report{}, err
	}
	return task.Run(ctx, request.Tasks, site.options)
}

// Generate runs the project's own code, and writes no file of it.
func (s *Service) Generate(ctx context.Context, request TaskRequest) (task.Report, error) {
	site, err := s.placeTasks(ctx, request)
	if err != nil {
		return task.Report{}, err
	}
	whole, err := s.Open(Request{Dir: site.Root, NoBaseline: true})
	if err != nil {
		return task.Report{}, err
	}
	whole.ignoresConfigs = true
	return task.Generate(ctx, generatedProject{healedProject{whole}}, request.Tasks, site.options)
}

func (s *Service) placeTasks(ctx context.Context, request TaskRequest) (*taskSite, error) {
	state, err := s.loadTargets(VerifyRequest{Dir: request.Dir, Targets: []Target{{Path: cmp.Or(request.Like, ".")}}})
	if err != nil {
		return nil, err
	}
	output, err := state.newSpecPath(request.Output)
	if err != nil {
		return nil, err
	}
	session, review, err := state.analyze(ctx)
	if err != nil {
		return nil, err
	}
	specs := task.SpecsOf(session, review.Files)
	if len(specs) == 0 && request.Like != "" {
		return nil, fmt.Errorf("%q holds no Playwright spec", request.Like)
	}
	spec, err := task.SpecLike(session, specs, output, request.Tasks)
	if err != nil {
		return nil, err
	}
	if spec.Path == "" {
		spec.Path, _ = state.Relative("tests/task.spec.ts")
	}
	placed, err := healedProject{state.Project}.Open(ctx, heal.Edits{spec.Path: "import { test } from '@playwright/test';\ntest('a task', () => {});\n"}, []string{spec.Path})
	if err != nil {
		return nil, err
	}
	spec.Config = placed.Suite.Config(spec.Path)
	if spec.StorageState, err = state.storageState(request, spec); err != nil {
		return nil, err
	}
	site := &taskSite{State: state, options: request.Options, specs: len(specs)}
	site.options.Spec, site.options.Root, site.options.Mask = spec, state.Root, secret.Masker(review.Secrets)
	return site, nil
}

// newSpecPath gives the path from the root of a spec that does not exist yet, or "" for none.
func (p *Project) newSpecPath(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	file, inside := p.Relative(name)
	if !inside || !suite.IsSource(file) {
		return "", fmt.Errorf("the spec needs a JavaScript or TypeScript file in the project, and %q is none", name)
	} else if _, err := os.Lstat(p.Absolute(name)); !errors.Is(err, fs.ErrNotExist) {
		return "", cmp.Or(err, fmt.Errorf("%q exists, and is never written over", name))
	}
	return file, nil
}

// storageState gives the path by which a spec names the file. A generated one must find it on other machines too.
func (p *Project) storageState(request TaskRequest, spec task.Spec) (string, error) {
	name := request.StorageState
	if name == "" {
		return "", nil
	} else if _, err := os.Stat(p.Absolute(name)); err != nil {
		return "", p.unreadable(name, err)
	} else if request.Output == "" {
		return p.Absolute(name), nil
	}
	file, inside := p.Relative(name)
	if !inside {
		return "", fmt.Errorf("a spec can use only a storage state in its project, and %q is outside", name)
	}
	relative, err := filepath.Rel(path.Dir(spec.Config), file)
	return filepath.ToSlash(relative), err
}

// generatedProject gives package task its gates.
type generatedProject struct{ healedProject }

func (p generatedProject) Verify(ctx context.Context, edits heal.Edits, options verify.Options) (verify.Result, error) {
	evaluation, err := p.Evaluate(ctx, edits.Bytes(), &options)
	if err != nil || evaluation.Verified == nil {
		return verify.Result{}, err
	}
	return verify.Result{Tests: evaluation.Verified.Runtime.Tests, Evidence: evaluation.Verified.Runtime.Evidence}, nil
}
