package review

import (
	"context"
	"slices"
	"strings"

	"github.com/hmarr/codeowners"

	"e2e-review/report"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/secret"
	"e2e-review/scanner/source"
	"e2e-review/scanner/steps"
	"e2e-review/scanner/work"
)

// addSources gives a report the steps, code and owners of its tests, if the request asks for them. A scan keeps no
// steps, so this reads the specs of the most urgent tests again.
func (s *State) addSources(ctx context.Context, result *report.Report) error {
	if !s.request.WithSources {
		return nil
	}
	request := s.ScanRequest()
	request.Saved, request.Paths = nil, nil
	session, err := scanner.Open(request)
	if err != nil {
		return err
	}
	mask := secret.NewMask(result.Secrets)
	result.Sources = report.Sources{Tests: listTests(ctx, session, result.SpecsToList(), mask.Remembering()), Owners: ownersIn(s.Snapshot)}
	files := result.FilesToShow()
	texts := make([][]string, len(files))
	work.Each(len(files), func(i int) {
		if file, err := session.Files.Open(files[i]); err == nil { // a change may have deleted it
			texts[i] = source.SplitLines(mask.Text(file.Text))
		}
	})
	result.Sources.Lines = map[string][]string{}
	for i, file := range files {
		result.Sources.Lines[file] = texts[i]
	}
	return ctx.Err()
}

// listTests lists the optional tests only while the page has few steps. It looks between batches, so that the same
// source gives the same page. A test whose steps cannot be listed goes without.
func listTests(ctx context.Context, session *scanner.Session, specs []report.SpecToList, mask secret.Mask) map[finding.TestRef]report.Listing {
	const batchSize, enoughSteps = 4, 2500
	listings, listedSteps := map[finding.TestRef]report.Listing{}, 0
	for batch := range slices.Chunk(specs, batchSize) {
		found := make([][]report.Listing, len(batch))
		work.Each(len(batch), func(i int) {
			lines := batch[i].Needed
			if listedSteps < enoughSteps {
				lines = slices.Concat(lines, batch[i].Optional)
			}
			if len(lines) > 0 && ctx.Err() == nil {
				found[i] = listSpec(session, batch[i].File, lines, mask)
			}
		})
		for _, listing := range slices.Concat(found...) {
			listings[listing.TestRef], listings[finding.TestRef{File: listing.File, Line: listing.Line}] = listing, listing
			listedSteps += len(listing.Setup) + len(listing.Body) + len(listing.Teardown)
		}
	}
	return listings
}

func listSpec(session *scanner.Session, spec string, lines []int, mask secret.Mask) (listings []report.Listing) {
	// The review already names a file that cannot be analysed.
	work.Guard(new([]finding.Limitation), "", "", func() {
		_ = session.NewReader().AnalyzeBriefly(spec, func(unit *model.Unit) {
			for _, test := range unit.Tests {
				if at := scanner.Locate(test.Node.Tree().File, test.Node.Span()); slices.Contains(lines, at.Line) {
					listings = append(listings, report.Listing{Test: steps.Of(test, mask), EndLine: at.EndLine})
				}
			}
		})
	})
	return listings
}

// ownersIn reads the first CODEOWNERS in a place where GitHub or GitLab looks. It gives nil if there is none.
func ownersIn(snapshot source.Snapshot) func(file string) []string {
	for _, name := range []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"} {
		saved, err := snapshot.Read(name)
		if err != nil {
			continue
		}
		var rules codeowners.Ruleset
		for line := range strings.Lines(string(saved)) {
			rule, _ := codeowners.ParseFile(strings.NewReader(line)) // GitHub too passes over a line that it cannot read
			rules = append(rules, rule...)
		}
		return func(file string) (names []string) {
			if rule, _ := rules.Match(file); rule != nil { // likewise
				for _, owner := range rule.Owners {
					names = append(names, owner.String())
				}
			}
			return names
		}
	}
	return nil
}
