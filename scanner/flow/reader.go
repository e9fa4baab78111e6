package flow

import (
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"

	"e2e-review/scanner/resolve"
	"e2e-review/scanner/source"
	"e2e-review/scanner/suite"
)

// Reader is the only way from one file's analysis, and from the patterns that look at it, to the rest of the project.
// It notes each question that is put to it, so that a result is known to hold for as long as their answers do.
type Reader struct {
	project *Project
	asked   map[Question]string // with the answers; Answers fills in those that are only noted
}

// Question is something that an analysis asks about a file.
type Question struct {
	Topic     topic
	File      string
	Specifier string // or a name
}

// TextOf gives the file whose text the analysis has read, or "" for another kind of question.
func (q Question) TextOf() string {
	if q.Topic != itsText {
		return ""
	}
	return q.File
}

type topic uint8

const (
	itsText topic = iota
	itsFramework
	itsConfig
	whetherPublished
	importTarget
	whetherImportIsLocal
	commandFiles
	hookFiles
	starsWithName
	originOfExport
)

// Answer gives the present answer to a question, in a form that is fit for comparing.
func (p *Project) Answer(q Question) string {
	switch q.Topic {
	case itsFramework:
		return string(p.Suite.Framework(q.File))
	case itsConfig:
		return p.Suite.Config(q.File)
	case whetherPublished:
		return strconv.FormatBool(p.isPublished(q.File))
	case importTarget:
		target, _ := p.Resolver.Resolve(q.File, q.Specifier)
		return target
	case whetherImportIsLocal:
		return strconv.FormatBool(p.Resolver.IsLocal(q.File, q.Specifier))
	case commandFiles:
		return strings.Join(p.commandFiles(q.File), "\x00")
	case starsWithName:
		return p.starsWith(q.File, q.Specifier)
	case originOfExport:
		return p.originOf(exportedName{q.File, q.Specifier})
	case hookFiles:
		return strings.Join(p.hookFiles(q.File), "\x00")
	}
	return p.digests.Get(q.File, func() string { return p.digest(q.File) })
}

func (p *Project) digest(path string) string {
	file, err := p.Files.Open(path)
	if err != nil {
		return err.Error()
	}
	digest := sha256.Sum256([]byte(file.Text))
	return string(digest[:16])
}

func (p *Project) isPublished(file string) bool {
	root, config := p.Resolver.PackageRoot(file), p.Suite.Config(file)
	manifest := p.Resolver.Manifest(root)
	if manifest == nil || !manifest.IsLibrary() {
		return false
	}
	// npm init gives every package a main, also one that only holds a suite.
	choosesAPI := manifest.Exports != nil || manifest.Files != nil
	holdsSuite := config != "" && p.Resolver.PackageRoot(config) == root
	return !holdsSuite || choosesAPI && !p.Suite.IsAmongTests(file)
}

// NewReader gives a reader that has been asked nothing. It is not safe for concurrent use.
func (p *Project) NewReader() *Reader { return &Reader{project: p, asked: map[Question]string{}} }

// Answers gives the questions so far, with the answers that were given.
func (r *Reader) Answers() map[Question]string {
	for question, answer := range r.asked {
		if file := question.TextOf(); file != "" {
			// A digest from the cache would be wrong for a file that was changed during the run.
			r.asked[question] = r.project.digests.Afresh(file, func() string { return r.project.digest(file) })
		} else if answer == "" {
			r.asked[question] = r.project.Answer(question)
		}
	}
	return r.asked
}

func (r *Reader) ask(q Question) string {
	answer, known := r.asked[q]
	if !known {
		answer = r.project.Answer(q)
		r.asked[q] = answer
	}
	return answer
}

// note records a question without the cost of its answer.
func (r *Reader) note(about topic, file string) { r.asked[Question{Topic: about, File: file}] = "" }

// File gives a file's text.
func (r *Reader) File(path string) (*source.File, error) {
	r.note(itsText, path)
	return r.project.Files.Open(path)
}

// Module gives a parsed file.
func (r *Reader) Module(path string) (*resolve.Module, error) {
	r.note(itsText, path)
	return r.project.Module(path)
}

// Resolve gives the project file that a specifier means in the file from.
func (r *Reader) Resolve(from, specifier string) (path string, ok bool) {
	path = r.ask(Question{importTarget, from, specifier})
	return path, path != ""
}

// IsPublished reports whether a file is part of a library that code outside the project may use.
func (r *Reader) IsPublished(file string) bool {
	return r.ask(Question{Topic: whetherPublished, File: file}) == "true"
}

func (r *Reader) isLocal(from, specifier string) bool {
	return r.ask(Question{whetherImportIsLocal, from, specifier}) == "true"
}

func (r *Reader) framework(file string) suite.Framework {
	return suite.Framework(r.ask(Question{Topic: itsFramework, File: file}))
}

func (r *Reader) isConfig(file string) bool {
	return r.ask(Question{Topic: itsConfig, File: file}) == file
}

func (r *Reader) isAssertingHelper(name string) bool {
	return slices.Contains(r.project.AssertingHelpers, name) // a cache is for one such list
}
