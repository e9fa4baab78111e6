// Package finding holds the plain data that a review produces.
package finding

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
)

// Severity says how much a finding matters. A lower value is more severe.
type Severity string

// The severities.
const (
	P0 Severity = "P0" // the test stays green while the feature is broken
	P1 Severity = "P1" // the test can fail, but is flaky, misleading or hard to diagnose
	P2 Severity = "P2" // upkeep
)

// Severities lists them from the gravest.
var Severities = []Severity{P0, P1, P2}

// Verdict says how sure a finding is.
type Verdict string

// The verdicts.
const (
	Confirmed Verdict = "confirmed" // the source proves it
	Candidate Verdict = "candidate" // one fact is left open, and Question names it
)

// Attribution says what a diff has to do with a finding. It is empty outside diff mode.
type Attribution string

// The attributions.
const (
	Introduced  Attribution = "introduced"
	Worsened    Attribution = "worsened"
	PreExisting Attribution = "pre-existing"
)

// Location is a range in a file. Lines and columns start at 1, columns count code points, and the end is exclusive.
// The scanner gives File relative to the snapshot's root.
type Location struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
}

// Evidence is a place that a finding rests on, such as a link of its helper chain.
type Evidence struct {
	Location
	Note string `json:"note"`
}

// Notes of evidence that reports show in a way of their own.
const (
	NoteBefore  = "before: " // followed by a weakening's old code
	NoteAfter   = "after: "
	NoteWaived  = "waived: "
	NoteSkipped = "skipped on that path"
)

// Edit replaces a range of the finding's file.
type Edit struct {
	Location
	NewText string `json:"newText"`
}

// Repair is a known change that mends a finding.
type Repair struct {
	ID    string `json:"id"` // the pattern that it mends: the finding's own, or one in Also
	Title string `json:"title"`
	Edits []Edit `json:"edits"` // none if they would show a credential
	// Safe means that it has one right answer and never asks less of the test. Others are only suggested.
	Safe bool `json:"safe"`
	// Before and After are the whole lines that the edits touch, from FirstLine on, for showing as a diff.
	FirstLine int    `json:"firstLine"`
	Before    string `json:"before"`
	After     string `json:"after"`

	// Text is the whole file as it was reviewed, and Changes are the edits to it. Neither is masked, or ever shown.
	Text    string   `json:"-"`
	Changes []Change `json:"-"`
}

// Change replaces a range of byte offsets.
type Change struct {
	Start, End int
	Text       string
}

// TestRef names a test.
type TestRef struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Title string `json:"title"`
}

// Finding is one defect, at its anchor. Package finish masks credential values in all of its text.
type Finding struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Severity Severity `json:"severity"`
	Verdict  Verdict  `json:"verdict"`
	Also     []string `json:"also"` // other patterns that describe the same defect
	Location
	Test          string      `json:"test"`                  // title of the test that holds the anchor; empty in a helper
	Tests         []TestRef   `json:"tests,omitempty"`       // every test that the defect affects
	StillProven   []TestRef   `json:"stillProven,omitempty"` // those of Tests that keep a working proof of their outcome
	Message       string      `json:"message"`
	Question      string      `json:"question,omitempty"`      // for a candidate: the fact that the source leaves open
	Justification string      `json:"justification,omitempty"` // the JUSTIFIED reason that made a P0 a candidate
	Opinion       *Opinion    `json:"model,omitempty"`         // what a language model says of a candidate
	Fix           string      `json:"fix"`
	Repair        *Repair     `json:"repair,omitempty"`
	Source        string      `json:"source"` // the anchor's first line
	Code          string      `json:"-"`      // the anchor's code without layout, for telling findings apart; never shown
	Fingerprint   string      `json:"fingerprint"`
	Evidence      []Evidence  `json:"evidence"`
	Attribution   Attribution `json:"attribution,omitempty"`
	Traits        `json:"-"`
	// Excused means that it would be a confirmed P0, but for what else its tests do. That excuses no weakening.
	Excused bool `json:"-"`
	// Blocks means that it reaches the threshold, and so fails the run.
	Blocks bool `json:"-"`

	// Masking sets these: how far it has moved the columns in Source, and the title to hash if that is not Test.
	ColumnShift, EndColumnShift int    `json:"-"`
	FingerprintTitle            string `json:"-"`
}

// Identity gives the key that all copies of a defect in a file share. It survives shifted lines and reformatting.
func (f Finding) Identity(file string) string {
	return f.ID + "\x00" + file + "\x00" + cmp.Or(f.FingerprintTitle, f.Test) + "\x00" + f.Code + "\x00"
}

// Fingerprint names one copy of a defect, counted from 1. Baselines hold it, so it must never change.
func Fingerprint(identity string, number int) string {
	sum := sha256.Sum256([]byte(identity + strconv.Itoa(number)))
	return hex.EncodeToString(sum[:10])
}

// FalseGreen gives the tests that the finding leaves with no working proof of their outcome.
func (f Finding) FalseGreen() []TestRef {
	if f.Severity != P0 {
		return nil
	}
	proven := make(map[TestRef]bool, len(f.StillProven))
	for _, test := range f.StillProven {
		proven[test] = true
	}
	return slices.DeleteFunc(slices.Clone(f.Tests), func(test TestRef) bool { return proven[test] })
}

// Compare orders findings by their place.
func Compare(a, b *Finding) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
		cmp.Compare(a.ID, b.ID), cmp.Compare(a.EndLine, b.EndLine), cmp.Compare(a.EndColumn, b.EndColumn))
}

// Graver orders findings from the most severe and the most certain.
func Graver(a, b *Finding) int {
	return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(b.Verdict, a.Verdict))
}

// Waived is a finding that a comment hides or, for a P0, makes a candidate.
type Waived struct {
	Finding
	Comment Location
}

// Collides reports whether two changes to one text cannot both be made: they overlap, or start at the same place.
func (c Change) Collides(other Change) bool {
	return c.Start == other.Start || c.Start < other.End && other.Start < c.End
}
