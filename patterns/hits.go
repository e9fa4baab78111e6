package patterns

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// assertionHit anchors at an assertion: at its start, or for Cypress at the should.
func assertionHit(step *model.Step) scanner.Hit {
	if step.Queued {
		return callHit(step, "")
	}
	return scanner.Hit{Step: step}
}

// callHit anchors at a call's method name, which in a long chain may be lines below the chain's start.
func callHit(step *model.Step, message string) scanner.Hit {
	hit := scanner.Hit{Step: step, Message: message}
	if name := step.Node.NameNode(); name.Line() != step.Node.Line() || step.Node.Receiver().Is(syntax.Call) {
		hit.From = name
	}
	return hit
}

// optionAt gives the place of an option that has a certain value: the option itself, or the argument that carries it.
func optionAt(step *model.Step, name string, matches func(*model.Value) bool) syntax.Node {
	option, argument := step.Option(name)
	if option == nil || !matches(option.Value.Plain()) {
		return syntax.Node{}
	}
	// A caller that asks a helper for the option is the one that chose it.
	for caller := range step.Ancestors() {
		for _, chosen := range []syntax.Node{option.Node, option.Value.Plain().Node} {
			if caller.Kind == model.Call && caller.Node.Contains(chosen) && !caller.Node.Contains(step.Node) && !caller.Target.Contains(chosen) {
				return chosen
			}
		}
	}
	if argument.Contains(option.Node) || !argument.Exists() {
		return option.Node
	}
	return argument
}

// anyInner reports whether a block holds a step of one of the kinds.
func anyInner(block *model.Step, kinds ...model.StepKind) bool {
	return slices.ContainsFunc(block.Inner(), func(s *model.Step) bool { return slices.Contains(kinds, s.Kind) })
}

// moves finds the steps that change what the page shows.
var moves = model.NewFilter(model.OfKind(model.Action, model.Navigation))

// maxNotes bounds the steps that one finding cites.
const maxNotes = 3

func notesOn(steps []*model.Step, text string) []scanner.Note {
	var notes []scanner.Note
	for _, step := range steps[:min(len(steps), maxNotes)] {
		notes = append(notes, scanner.Note{At: step.Node, Text: text})
	}
	return notes
}

// where says where a node is, for a reader who is at another.
func where(node, reader syntax.Node) string {
	if node.Tree() == reader.Tree() {
		return fmt.Sprintf("on line %d", node.Line())
	}
	return fmt.Sprintf("in `%s` on line %d", path.Base(node.Path()), node.Line())
}

// snippet gives code on one line, short enough for a sentence.
func snippet(node syntax.Node) string {
	return shorten(strings.ReplaceAll(strings.Join(strings.Fields(node.Text()), " "), " .", "."))
}

// assertionSnippet keeps the matcher of an assertion that is too long to show whole.
func assertionSnippet(node syntax.Node) string {
	if whole := snippet(node); !strings.HasSuffix(whole, model.Hole) || !node.NameNode().Exists() {
		return whole
	}
	return model.Hole + "." + shorten(strings.Join(strings.Fields(node.Tree().File.Text[node.NameNode().Span().Start:node.Span().End]), " "))
}

// shorten never cuts inside a quoted text, since part of a credential could not be masked.
func shorten(code string) string {
	const longest = 90
	code = strings.ReplaceAll(code, "`", "'")
	if len(code) <= longest {
		return code
	}
	cut, quote := 0, rune(0)
	for i, r := range code {
		if i > longest {
			break
		}
		if quote == 0 {
			cut = i
		}
		if r == quote {
			quote = 0
		} else if quote == 0 && (r == '\'' || r == '"') {
			quote = r
		}
	}
	return code[:cut] + model.Hole
}
