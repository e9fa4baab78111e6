// Package hits anchors and words the hits that patterns report.
package hits

import (
	"fmt"
	"path"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// AtAssertion anchors at an assertion: at its start, or for Cypress at the should.
func AtAssertion(step *model.Step) scanner.Hit {
	if step.Queued {
		return AtCall(step, "")
	}
	return scanner.Hit{Step: step}
}

// AtCall anchors at a call's method name, which in a long chain may be lines below the chain's start.
func AtCall(step *model.Step, message string) scanner.Hit {
	hit := scanner.Hit{Step: step, Message: message}
	if name := step.Node.NameNode(); name.Line() != step.Node.Line() || step.Node.Receiver().Is(syntax.Call) {
		hit.From = name
	}
	return hit
}

// OptionNode gives the place of an option that has a certain value: the option itself, or the argument that carries it.
func OptionNode(step *model.Step, name string, matches func(*model.Value) bool) syntax.Node {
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

// MaxNotes bounds the steps that one finding cites.
const MaxNotes = 3

// Notes cites the first few of some steps.
func Notes(steps []*model.Step, text string) []scanner.Note {
	var notes []scanner.Note
	for _, step := range steps[:min(len(steps), MaxNotes)] {
		notes = append(notes, scanner.Note{At: step.Node, Text: text})
	}
	return notes
}

// Where says where a node is, for a reader who is at another.
func Where(node, reader syntax.Node) string {
	if node.Tree() == reader.Tree() {
		return fmt.Sprintf("on line %d", node.Line())
	}
	return fmt.Sprintf("in `%s` on line %d", path.Base(node.Path()), node.Line())
}

// Snippet gives code on one line, short enough for a sentence.
func Snippet(node syntax.Node) string {
	return Shorten(strings.ReplaceAll(strings.Join(strings.Fields(node.Text()), " "), " .", "."))
}

// AssertionSnippet keeps the matcher of an assertion that is too long to show whole.
func AssertionSnippet(node syntax.Node) string {
	if whole := Snippet(node); !strings.HasSuffix(whole, model.Hole) || !node.NameNode().Exists() {
		return whole
	}
	return model.Hole + "." + Shorten(strings.Join(strings.Fields(node.Tree().File.Text[node.NameNode().Span().Start:node.Span().End]), " "))
}

// Shorten never cuts inside a quoted text, since part of a credential could not be masked.
func Shorten(code string) string {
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

// NoAppSource is what a question about the app lacks when there is no app to read.
const NoAppSource = "the app's source is not in this project"
