package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

// instrumentation wraps the steps of all chosen tests in calls of runtime/steps.cjs, and moves no line. The same text
// serves every run, and each test's fault names the sites that it is about.
type instrumentation struct {
	numbers map[place]int
	sites   []site // by number
	bodies  map[place]region
}

// place is a region, for use as a key.
type place struct {
	path string
	source.Span
}

func (r region) place() place { return place{r.file.Path, r.Span} }

// target is the typedef of the same name in runtime/trial.cjs.
type target struct {
	Site    int   `json:"site"`
	Callers []int `json:"callers"`
}

func instrument(plans []*Plan) *instrumentation {
	in := &instrumentation{numbers: map[place]int{}, bodies: map[place]region{}}
	for _, plan := range plans {
		for _, s := range plan.sites() {
			in.add(s.region)
			in.sites[in.number(s.region)] = s
			for _, caller := range s.callers {
				in.add(caller)
			}
		}
		for _, wait := range plan.waits {
			in.add(wait)
		}
		if plan.body.End-plan.body.Start > len("{}") {
			in.bodies[plan.body.place()] = plan.body
		}
	}
	return in
}

func (in *instrumentation) add(r region) {
	if _, known := in.numbers[r.place()]; !known {
		in.numbers[r.place()] = len(in.sites)
		in.sites = append(in.sites, site{region: r})
	}
}

func (in *instrumentation) number(r region) int { return in.numbers[r.place()] }

func (in *instrumentation) targets(sites ...site) (targets []target) {
	for _, s := range sites {
		t := target{Site: in.number(s.region), Callers: []int{}}
		for _, caller := range s.callers {
			t.Callers = append(t.Callers, in.number(caller))
		}
		targets = append(targets, t)
	}
	return targets
}

// insert is text to put at an offset.
type insert struct {
	offset int
	order  int // among inserts at one offset: closings from the inside out, then openings from the outside in
	text   string
}

// overlay gives the instrumented text of each file, by its path.
func (in *instrumentation) overlay() map[string]string {
	inserts, texts := map[string][]insert{}, map[string]string{}
	wrap := func(file *source.File, span source.Span, opening, closing string) {
		texts[file.Path] = file.Text
		inserts[file.Path] = append(inserts[file.Path],
			insert{span.Start, len(file.Text) - span.End, opening}, insert{span.End, -1 - span.Start, closing})
	}
	for _, body := range in.bodies {
		wrap(body.file, source.Span{Start: body.Start + 1, End: body.End - 1}, "e2eReview.start(); try {",
			"} catch (error) { e2eReview.fail(error); } finally { await e2eReview.finish(); }")
	}
	for number, s := range in.sites {
		wrap(s.file, s.Span, fmt.Sprintf("e2eReview.end(e2eReview.begin(%d, %t), ", number, s.canNegate), ")")
		if s.subject.End > s.subject.Start {
			wrap(s.file, s.subject, fmt.Sprintf("e2eReview.subject(%d, ", number), ")")
		}
	}
	for path, text := range texts {
		texts[path] = inserted(text, inserts[path])
	}
	return texts
}

func inserted(original string, inserts []insert) string {
	slices.SortStableFunc(inserts, func(a, b insert) int { return cmp.Or(a.offset-b.offset, a.order-b.order) })
	var text strings.Builder
	done := 0
	for _, each := range inserts {
		text.WriteString(original[done:each.offset] + each.text)
		done = each.offset
	}
	return text.String() + original[done:]
}
