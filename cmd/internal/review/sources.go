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

// listTests lists the optional tests only while the page has few steps. The specs of a batch share the room that is left,
// so that the same source gives the same page.
func listTests(ctx context.Context, session *scanner.Session, specs []report.SpecToList, mask secret.Mask) map[finding.TestRef]report.Listing {
	const batchSize, enoughSteps = 4, 2500
	listings, room := map[finding.TestRef]report.Listing{}, enoughSteps
	for batch := range slices.Chunk(specs, batchSize) {
		found, share := make([][]report.Listing, len(batch)), room/len(batch)
		work.Each(len(batch), func(i int) {
			if (share > 0 || len(batch[i].Needed) > 0) && ctx.Err() == nil {
				found[i] = listSpec(session, batch[i], share, mask)
			}
		})
		for _, listing := range slices.Concat(found...) {
			listings[listing.TestRef], listings[finding.TestRef{File: listing.File, Line: listing.Line}] = listing, listing
			room -= countSteps(listing.Test)
		}
	}
	return listings
}

// listSpec gives nothing for a file that cannot be analysed, which the review names already.
func listSpec(session *scanner.Session, spec report.SpecToList, room int, mask secret.Mask) (listings []report.Listing) {
	work.Guard(new([]finding.Limitation), "", "", func() {
		_ = session.NewReader().AnalyzeBriefly(spec.File, func(unit *model.Unit) {
			for _, test := range unit.Tests {
				at := scanner.Locate(test.Node.Tree().File, test.Node.Span())
				if slices.Contains(spec.Needed, at.Line) || room > 0 && slices.Contains(spec.Optional, at.Line) {
					listed := steps.Of(test, mask)
					listings, room = append(listings, report.Listing{Test: listed, EndLine: at.EndLine}), room-countSteps(listed)
				}
			}
		})
	})
	return listings
}

func countSteps(test steps.Test) int { return len(test.Setup) + len(test.Body) + len(test.Teardown) }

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
