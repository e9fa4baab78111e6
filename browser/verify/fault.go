package verify

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// fault is what one run does to a test.
type fault struct {
	name        string // for its evidence folder
	description string
	repeat      int
	isPatient   bool // the test waits as long as it always does

	// The typedef Fault in runtime/trial.cjs.
	Kind        string             `json:"kind"`
	Targets     []target           `json:"targets,omitempty"`
	Next        []target           `json:"next,omitempty"`
	Echoes      []target           `json:"echoes,omitempty"`
	Optional    []target           `json:"optional,omitempty"`
	Patience    map[int]int64      `json:"patience,omitempty"`
	Timeout     int64              `json:"timeout,omitempty"`
	Answers     map[string]*answer `json:"answers,omitempty"`
	AwaitsWrite bool               `json:"awaitsWrite,omitempty"`
	Linger      int64              `json:"linger,omitempty"`
	KeepsWorker bool               `json:"keepsWorker,omitempty"`
}

const (
	// Under a fault, a step gets a few times what it took in the first run, and a little more.
	patienceFactor = 3
	stepAllowance  = 300 * time.Millisecond
	testAllowance  = 10 * time.Second
	// A step whose failure is passed over needs a limit even at full patience, for an action has none of its own.
	optionalAllowance = 3 * time.Second
	// How long an effect may take to show, after a test that did not wait for it.
	linger = time.Second
)

func (t *trial) noFault(name string) fault {
	f := fault{name: name, description: "none", Kind: "none", isPatient: true}
	if len(t.plan.actions) > 0 {
		t.watch(&f, t.plan.actions[0])
	}
	return f
}

// watch marks the part of the test in which writes count as sent by an action.
func (t *trial) watch(f *fault, a *action) {
	f.Targets, f.Next, f.AwaitsWrite = t.code.targets(a.site), t.code.targets(a.next...), a.isPromised && t.wants("V4")
}

func (t *trial) negation(proofs []*proof) fault {
	description := "each check is followed by its negation"
	if len(proofs) == 1 {
		description = t.quote(proofs[0].region) + " is followed by its negation"
	}
	return fault{name: "V2", description: description, Kind: "negate", Targets: t.code.targets(sitesOf(proofs)...), isPatient: true}
}

func (t *trial) omission(a *action) fault {
	description := t.quote(a.region) + " is left out"
	if len(a.callers) > 0 {
		description += " of " + t.quote(a.outermost())
	}
	f := fault{
		name: "V3", description: description, Kind: "omit",
		Targets: t.code.targets(a.site), Echoes: t.code.targets(a.echoes...),
		Optional: t.code.targets(slices.Concat(a.between, a.helper, sitesOf(a.incidental))...),
	}
	if a.isPromised { // only then can the page's last state decide a verdict
		f.Linger = linger.Milliseconds()
	}
	return f
}

// writeFaults gives the ways to break an action's writes. Only those that a script sends can be held back unseen.
func (t *trial) writeFaults(a *action, writes []write) []fault {
	rejected, dropped := map[string]*answer{}, map[string]*answer{}
	for _, w := range writes {
		if rejected[w.name] = nil; w.scripted {
			dropped[w.name] = w.answer
		}
	}
	faults := []fault{{name: "V4-fails", description: t.describe(rejected, "answered with status 500"), Kind: "reject", Answers: rejected}}
	if len(dropped) > 0 {
		faults = append(faults, fault{name: "V4-never-sent", description: t.describe(dropped, "never sent"), Kind: "drop", Answers: dropped})
	}
	for i := range faults {
		t.watch(&faults[i], a)
		faults[i].Optional, faults[i].AwaitsWrite = t.code.targets(a.between...), true
	}
	return faults
}

// emptyData answers each read with its lists emptied or, if it has none, with a failure.
func (t *trial) emptyData(reads map[string]*answer) fault {
	how := "answered with empty lists"
	if slices.Contains(slices.Collect(maps.Values(reads)), nil) {
		how = "answered with no data"
	}
	return fault{name: "V6-no-data", description: t.describe(reads, how), Kind: "empty", Answers: reads}
}

func (t *trial) removal(p *proof) fault {
	return fault{
		name: "V6-no-content", description: fmt.Sprintf("what %s looks at is taken off the page", t.quote(p.region)),
		Kind: "remove", Targets: t.code.targets(p.content...),
	}
}

// setPatience limits the steps by what they took in the first run.
func (t *trial) setPatience(f *fault) {
	limit := func(site int, allowance time.Duration) int64 {
		took, known := t.durations[site]
		if !known {
			took = t.first.Duration
		}
		return (patienceFactor*took + allowance).Milliseconds()
	}
	f.Patience = map[int]int64{}
	if f.isPatient {
		for _, optional := range f.Optional {
			f.Patience[optional.Site] = limit(optional.Site, optionalAllowance)
		}
		return
	}
	for _, wait := range t.plan.waits {
		f.Patience[t.code.number(wait)] = limit(t.code.number(wait), stepAllowance)
	}
	f.Timeout = (2*patienceFactor*t.first.Duration + testAllowance).Milliseconds()
}

// describe says what happens to some requests.
func (t *trial) describe(requests map[string]*answer, how string) string {
	const mostNamed = 3
	names := slices.Sorted(maps.Keys(requests))
	named := t.session.Clean("`" + strings.Join(names[:min(len(names), mostNamed)], "`, `") + "`")
	switch {
	case len(names) == 1:
		return named + " is " + how
	case len(names) > mostNamed:
		named += fmt.Sprintf(" and %d more", len(names)-mostNamed)
	}
	return named + " are " + how
}

// quote gives code for a message. It is cut after masking, so that no credential is cut in two.
func (t *trial) quote(r region) string {
	const longest = 80
	code := strings.Join(strings.Fields(t.session.Clean(r.text())), " ")
	code = strings.NewReplacer("`", "'", " .", ".").Replace(code)
	if runes := []rune(code); len(runes) > longest {
		code = string(runes[:longest]) + "…"
	}
	return "`" + code + "`"
}
