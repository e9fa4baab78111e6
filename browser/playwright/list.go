package playwright

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Test is a test as Playwright knows it: in one project, with its title worked out.
type Test struct {
	Frame            // its declaration, which may be in a helper
	ID      string   // tells it from the other tests of its config
	Spec    string   // the file that Playwright loads for it
	Titles  []string // of its suites, and then its own
	Project string
	Browser string
	Version string // Playwright's

	Serial  string // names the serial suite that it is part of, if any
	IsSetup bool   // it prepares for other projects, or cleans up after them
	// FailedLast means that it failed, in any project, when the user last ran Playwright.
	FailedLast bool

	Host     string // of its baseURL
	Admitted bool   // that host is this machine, or allowed by name

	runner *runner
}

// Title gives the test's own title.
func (t Test) Title() string { return t.Titles[len(t.Titles)-1] }

// RunsWith reports whether two tests are under the same config, so that one run can hold both.
func (t Test) RunsWith(other Test) bool { return t.runner == other.runner }

// sameAs ignores the project.
func (t Test) sameAs(other Test) bool {
	return t.Frame == other.Frame && t.Spec == other.Spec && slices.Equal(t.Titles, other.Titles)
}

// Listing is the tests of a spec, each in one project, or why they are not known.
type Listing struct {
	Tests []Test
	Err   error
}

// List gives the listings of some specs, from the config of each, which may be "". It loads them, and runs nothing else.
func (s *Session) List(ctx context.Context, configs map[string]string) map[string]Listing {
	specs := map[*runner][]string{}
	for _, spec := range slices.Sorted(maps.Keys(configs)) {
		if runner, err := s.findRunner(spec, configs[spec]); err != nil {
			s.listings[spec] = Listing{Err: err}
		} else {
			specs[runner] = append(specs[runner], spec)
		}
	}
	for _, runner := range s.runners {
		runner.list(ctx, specs[runner])
	}
	return maps.Clone(s.listings)
}

// list loads specs together. Playwright lists none if one is broken, so it tries again without those that errors name.
func (r *runner) list(ctx context.Context, specs []string) {
	if len(specs) == 0 {
		return
	}
	r.options.Progress("Loading the tests")
	out, err := r.run(ctx, launch{isOriginal: true, arguments: append(fileFilters(specs), "--list", "--pass-with-no-tests")})
	if listed := out.Of("listed"); err == nil && len(listed) > 0 && !out.Has("error") {
		for _, spec := range specs {
			r.listings[spec] = Listing{Tests: r.oneProjectEach(listed[0].Tests, spec)}
		}
		return
	}
	var unblamed []string
	for _, spec := range specs {
		cause, isBlamed := out.errorIn(spec)
		if r.listings[spec] = (Listing{Err: err}); err == nil {
			r.listings[spec] = Listing{Err: fmt.Errorf("the spec could not be loaded: %s", cause)}
		}
		if !isBlamed {
			unblamed = append(unblamed, spec)
		}
	}
	if err == nil && len(unblamed) < len(specs) {
		r.list(ctx, unblamed)
	}
}

// errorIn gives the error that names a file, or else the first.
func (out output) errorIn(file string) (message string, found bool) {
	for _, e := range out.Of("error") {
		failure := e.Errors[0]
		if strings.Contains(failure.Message, file) || slices.ContainsFunc(failure.Frames, func(f Frame) bool { return f.File == file }) {
			return firstLine(failure.Message), true
		}
	}
	return out.firstError(), false
}

func (r *runner) oneProjectEach(listed []Test, spec string) (tests []Test) {
	for _, test := range listed {
		if test.Spec != spec || r.options.Project != "" && test.Project != r.options.Project {
			continue
		}
		test.runner = r
		switch index := slices.IndexFunc(tests, test.sameAs); {
		case index < 0:
			tests = append(tests, test)
		case tests[index].Browser != "chromium" && test.Browser == "chromium":
			test.FailedLast = test.FailedLast || tests[index].FailedLast
			tests[index] = test
		default:
			tests[index].FailedLast = tests[index].FailedLast || test.FailedLast
		}
	}
	return tests
}

// Shard gives the IDs of those tests that Playwright puts in one of several shards. All must be under one config.
func (s *Session) Shard(ctx context.Context, tests []Test, index, total int) ([]string, error) {
	options := choosing(tests)
	options.arguments = append(options.arguments, "--list", "--pass-with-no-tests", fmt.Sprintf("--shard=%d/%d", index, total))
	out, err := tests[0].runner.run(ctx, options)
	if err != nil {
		return nil, err
	}
	listed := out.Of("listed")
	if len(listed) == 0 || out.Has("error") {
		return nil, fmt.Errorf("the tests could not be sharded: %s", out.firstError())
	}
	var ids []string
	for _, test := range listed[0].Tests {
		ids = append(ids, test.ID)
	}
	return ids, nil
}

// fileFilters gives the regular expressions that Playwright matches against absolute paths.
func fileFilters(files []string) (filters []string) {
	for _, file := range files {
		filters = append(filters, `[/\\]`+regexp.QuoteMeta(file)+"$")
	}
	return filters
}
