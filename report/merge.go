package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

// ShardScope is what all shards of a run have in common, and their JSON does not otherwise say. Its paths start at the
// project's root.
type ShardScope struct {
	Dir        string   `json:"dir"` // where the document's other paths start
	Paths      []string `json:"paths"`
	Files      []string `json:"files"`
	Frameworks []string `json:"frameworks"`
	Suites     []string `json:"suites"`
	Exclusions []string `json:"exclusions"`
}

func (r *Report) shardScope() *ShardScope {
	if r.Runtime.Shard.Total == 0 {
		return nil
	}
	dir, err := filepath.Rel(r.Root, cmp.Or(r.Dir, r.Root))
	if err != nil { // across Windows drives, Path gives whole paths
		dir = "."
	}
	return &ShardScope{filepath.ToSlash(dir), r.Scope, r.Files, r.Frameworks, r.Suites, r.Exclusions}
}

// ReadShard reads the JSON report of `verify --shard`.
func ReadShard(content []byte) (Document, error) {
	var document Document
	if err := json.Unmarshal(content, &document); err != nil || document.Schema == 0 {
		return document, errors.New("it is no JSON report of e2e-review")
	}
	run := document.Verification
	if run == nil || run.Scope == nil || run.Shard.Index < 1 || run.Shard.Index > run.Shard.Total {
		return document, errors.New("it is not the report of `verify --shard`")
	}
	return document, nil
}

// Merge joins the shards of one run. One that is missing leaves the review incomplete.
func Merge(shards []Document, rules []finding.Rule) (*Report, error) {
	shards = slices.SortedFunc(slices.Values(shards), func(a, b Document) int { return a.Verification.Shard.Index - b.Verification.Shard.Index })
	first := shards[0]
	scope, total := first.Verification.Scope, first.Verification.Shard.Total
	merged := &Report{Rules: rules, Version: first.Version, Root: ".", Dir: scope.Dir, Runtime: &Runtime{}, Review: &finding.Review{
		Scope: scope.Paths, Files: scope.Files, Frameworks: scope.Frameworks, Suites: scope.Suites, Exclusions: scope.Exclusions,
		Tests: first.Summary.Tests,
	}}
	var present []int
	var folders []string
	for _, shard := range shards {
		run := shard.Verification
		if run.Shard.Total != total || shard.Version != first.Version || !reflect.DeepEqual(run.Scope, scope) {
			return nil, errors.New("the reports are not of one run: their numbers of shards, their versions or their tests differ")
		} else if slices.Contains(present, run.Shard.Index) {
			return nil, fmt.Errorf("shard %d/%d is given twice", run.Shard.Index, total)
		}
		present, folders = append(present, run.Shard.Index), append(folders, run.Evidence)
		merged.addShard(shard)
	}
	if len(present) < total {
		merged.Limitations = append(merged.Limitations, finding.Limitation{Incomplete: true, Message: missingShards(present, total)})
	}
	slices.SortStableFunc(merged.Findings, func(a, b finding.Finding) int { return finding.Compare(&a, &b) })
	slices.SortStableFunc(merged.Runtime.Tests, func(a, b finding.Verification) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	merged.Runtime.Verdict = finding.Overall(merged.Runtime.Tests)
	merged.Runtime.Evidence = strings.Join(filter(source.SortedSet(folders), func(folder string) bool { return folder != "" }), ", ")
	return merged, nil
}

func missingShards(present []int, total int) string {
	first := 1
	for slices.Contains(present, first) {
		first++
	}
	message := fmt.Sprintf("the report of shard %d/%d is missing", first, total)
	if more := total - len(present) - 1; more > 0 {
		message += fmt.Sprintf(", as are %d more", more)
	}
	return message
}

func (r *Report) addShard(shard Document) {
	// Showing a shard from the root gives its paths back as a review has them.
	part := &Report{Root: r.Dir, Dir: ".", Runtime: &Runtime{Tests: shard.Verification.Tests},
		Review: &finding.Review{Findings: shard.Findings, Systemic: shard.Systemic, Limitations: shard.Limitations}}
	rooted := part.Document()
	if shard.Diff != nil {
		r.Diff = &finding.Diff{Range: shard.Diff.Range, Changed: part.paths(shard.Diff.Changed)}
	}
	r.Systemic = rooted.Systemic // the scan's, and so the same in each
	for _, l := range rooted.Limitations {
		if !slices.Contains(r.Limitations, l) {
			r.Limitations = append(r.Limitations, l)
		}
	}
	for _, f := range rooted.Findings {
		r.addFinding(f)
	}
	r.Baselined = append(r.Baselined, make([]finding.Finding, max(shard.Summary.Baselined, 0))...) // only their number is known
	r.TurnedOff += shard.Summary.TurnedOff
	r.Runtime.Tests = append(r.Runtime.Tests, rooted.Verification.Tests...)
	r.Runtime.LeftOut += shard.Verification.LeftOut
}

// addFinding keeps one finding for a helper whose tests are in several shards, confirmed if any of them confirms it.
func (r *Report) addFinding(f finding.Finding) {
	index := slices.IndexFunc(r.Findings, func(known finding.Finding) bool {
		return known.Fingerprint == f.Fingerprint && known.Location == f.Location
	})
	if index < 0 {
		f.Traits = r.rule(f).Traits
		r.Findings = append(r.Findings, f)
		return
	}
	known := &r.Findings[index]
	if f.Verdict == finding.Confirmed {
		known.Verdict, known.Question = finding.Confirmed, ""
	}
	known.Evidence = append(known.Evidence, filter(f.Evidence, func(e finding.Evidence) bool { return !slices.Contains(known.Evidence, e) })...)
}
