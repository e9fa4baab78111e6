//go:build bench && unix

// Command bench times e2e-review beside ESLint and Biome, as whole processes, on copies of some checkouts.
// Run it at the top of this repository:
//
//	go run -tags bench ./bench [-runs N] CHECKOUT:TEST-FOLDER...
//
// The build tag keeps it out of `go install ./...`.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

func main() {
	log.SetFlags(0)
	runs := flag.Int("runs", 3, "how often each command runs; the median counts. ESLint runs once")
	flag.Parse()
	if flag.NArg() == 0 || *runs < 1 {
		log.Fatal("usage: go run -tags bench ./bench [-runs N] CHECKOUT:TEST-FOLDER...")
	}
	work := must(os.MkdirTemp("", "e2e-review-bench"))
	defer func() { check(os.RemoveAll(work)) }()
	b := &bench{runs: *runs, work: work}
	b.install()
	for i, argument := range flag.Args() {
		checkout, folder, _ := strings.Cut(argument, ":")
		c := b.copyOf(checkout, filepath.Clean(folder))
		b.compare(c)
		if i == 0 {
			b.scale(c)
		}
		check(os.RemoveAll(c.root))
	}
	fmt.Printf("\n%d checkout(s), %d cores, %s/%s, median of %d run(s)\n\n", flag.NArg(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, *runs)
	b.table.print()
}

type bench struct {
	runs                int
	work                string
	ours, eslint, biome tool
	table               table
}

// install builds this working tree, and installs the pinned peers. Biome is timed without its Node.js launcher.
func (b *bench) install() {
	program, peers := filepath.Join(b.work, "e2e-review"), must(filepath.Abs("bench/peers"))
	run(".", "go", "build", "-o", program, "./cmd/e2e-review")
	run(peers, "npm", "install", "--no-save", "--loglevel=error", "--ignore-scripts", "--no-audit", "--no-fund")
	native := must(filepath.Glob(peers + "/node_modules/@biomejs/cli-*/biome"))
	b.ours = tool{name: "e2e-review", command: []string{program, "scan"}, home: b.work}
	b.biome = tool{name: "Biome", command: []string{native[0], "lint"}, home: b.work, says: "Checked "}
	b.eslint = tool{name: "ESLint", once: true, home: b.work,
		command: []string{"node", peers + "/node_modules/eslint/bin/eslint.js", "--config", peers + "/eslint.config.mjs"}}
	b.eslint.with("eslint.config.mjs").time(peers) // its one run that counts must not be its first
}

func (b *bench) compare(c *checkout) {
	one, ten := c.someSpecs(1), c.someSpecs(10)
	b.race(c, "First scan of the test folder", nil, b.ours.with("--no-cache", c.folder), b.eslint.with(c.folder), b.biome.with(c.folder))
	b.race(c, "First scan of the whole repository", nil, b.ours.with("--no-cache", "."), b.biome.with("."))

	b.ours.with(c.folder).time(c.root)
	b.race(c, "Scan again, one spec changed", func() { c.edit(one) }, b.ours.with(c.folder), b.biome.with(c.folder))

	run(c.root, "git", "add", "--", one[0])
	b.race(c, "`--staged`, one spec", nil, b.ours.with("--no-cache", "--staged"), b.eslint.with(one...))

	c.edit(ten)
	b.race(c, "`--diff`, ten specs", nil, b.ours.with("--no-cache", "--diff", "HEAD"), b.eslint.with(ten...))
}

// scale lays nine copies of the test folder beside it.
func (b *bench) scale(c *checkout) {
	folders := []string{c.folder}
	b.race(c, "The first test folder", nil, b.ours.with("--no-cache", c.folder), b.biome.with(c.folder))
	for i := 1; i < 10; i++ {
		folders = append(folders, c.folder+"-"+strconv.Itoa(i))
		check(os.CopyFS(filepath.Join(c.root, folders[i]), os.DirFS(filepath.Join(c.root, c.folder))))
	}
	b.race(c, "Ten copies of it", nil, b.ours.with("--no-cache").with(folders...), b.biome.with(folders...))
}

// race runs the tools in turn, so that a change in the machine's load meets them all. Ours comes first.
func (b *bench) race(c *checkout, work string, prepare func(), tools ...tool) {
	samples := make([][]cost, len(tools))
	for round := range b.runs {
		if prepare != nil {
			prepare()
		}
		for i, each := range tools {
			if round == 0 || !each.once {
				samples[i] = append(samples[i], each.time(c.root))
			}
		}
	}
	for i, peer := range tools[1:] {
		ours, theirs := median(samples[0]), median(samples[i+1])
		log.Printf("%s: %s: %v; %s %v", c.name, work, ours, peer.name, theirs)
		b.table.add(work, peer.name, ours, theirs)
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err) // unlike Fatal, it lets main remove the copies
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
