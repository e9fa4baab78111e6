//go:build bench && unix

package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// checkout is a copy of a repository, which the benchmark may change.
type checkout struct {
	name, root, folder string
	specs              []string // the smallest first
	edits              int
}

var (
	script    = regexp.MustCompile(`\.[cm]?[jt]sx?$`)
	testTitle = regexp.MustCompile("(?m)^\\s*(test|it)\\(\\s*['\"`]")
)

func (b *bench) copyOf(original, folder string) *checkout {
	// A linked working tree's copy would share its index with the original.
	if info, err := os.Stat(filepath.Join(original, ".git")); err != nil || !info.IsDir() || !filepath.IsLocal(folder) || folder == "." {
		log.Panicf("%s:%s is not the top of a git clone and a folder in it", original, folder)
	}
	c := &checkout{name: filepath.Base(original), root: filepath.Join(b.work, "checkout"), folder: folder}
	check(os.CopyFS(c.root, os.DirFS(original)))
	sizes := map[string]int{}
	for file := range strings.SplitSeq(run(c.root, "git", "ls-files", "-z"), "\x00") {
		if name := filepath.Base(file); name == "biome.json" || name == "biome.jsonc" {
			check(os.RemoveAll(filepath.Join(c.root, file)))
		} else if strings.HasPrefix(file, folder+"/") && script.MatchString(file) {
			if code, err := os.ReadFile(filepath.Join(c.root, file)); err == nil && testTitle.Match(code) {
				c.specs, sizes[file] = append(c.specs, file), len(code)
			}
		}
	}
	if len(c.specs) == 0 {
		log.Panicf("%s holds no spec in %s", original, folder)
	}
	slices.SortStableFunc(c.specs, func(a, b string) int { return cmp.Compare(sizes[a], sizes[b]) })
	check(os.WriteFile(filepath.Join(c.root, "biome.json"), must(os.ReadFile("bench/peers/biome-rules.json")), 0o666))
	// Neither git nor the cache trusts the dates of files that were written a moment ago.
	run(c.root, "sh", "-c", "sleep 2 && git status --short")
	return c
}

// someSpecs gives specs that are spread evenly by size. A single one is the median.
func (c *checkout) someSpecs(count int) (specs []string) {
	for i := range count {
		specs = append(specs, c.specs[(2*i+1)*len(c.specs)/(2*count)])
	}
	return slices.Compact(specs)
}

// edit gives the first test of each spec a title that it has not had before.
func (c *checkout) edit(specs []string) {
	c.edits++
	for _, spec := range specs {
		file := filepath.Join(c.root, spec)
		code := must(os.ReadFile(file))
		check(os.WriteFile(file, slices.Insert(code, testTitle.FindIndex(code)[1], fmt.Appendf(nil, "%d ", c.edits)...), 0o666))
	}
}
