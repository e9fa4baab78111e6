package steps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/model"
	"e2e-review/scanner/secret"
	"e2e-review/scanner/syntax"
)

// printer writes the lines of one test.
type printer struct {
	mask   secret.Mask
	hidden map[syntax.Node]bool

	// A value that is read before an action and used after it has a name, or "before" would read the same as "after".
	moment  int                         // how many steps that may change the page have been listed
	takenAt map[*model.Step]int         // the moment of each step that gives a value
	usedBy  map[*model.Step]*model.Step // the one line that writes a sample out
	names   map[*model.Step]string
	taken   map[string]bool // the names in use

	aliases map[string]string // the value that each name stands for
	pages   map[*model.Value]string
	current *model.Step
	parts   int // how many values the current line has written
}

func newPrinter(mask secret.Mask) *printer {
	return &printer{
		mask: mask, hidden: map[syntax.Node]bool{}, usedBy: map[*model.Step]*model.Step{}, names: map[*model.Step]string{},
		taken: map[string]bool{}, pages: map[*model.Value]string{},
	}
}

func (p *printer) startPass() { p.moment, p.takenAt = 0, map[*model.Step]int{} }

// section lists steps so that they can be read without those of another section.
func (p *printer) section(items []item) []Step {
	p.aliases = map[string]string{}
	return p.list(items, 0)
}

func (p *printer) list(items []item, depth int) []Step {
	lines := []Step{}
	for i, each := range items {
		p.current, p.parts = each.Step, 0
		if len(each.inner) > 0 {
			followsArm := i > 0 && items[i-1].Kind == model.Arm && items[i-1].Parent == each.Parent
			lines = append(lines, p.block(each, followsArm, depth)...)
		} else if line, shown := p.leaf(each.Step, depth); shown {
			lines = append(lines, line)
		}
	}
	return lines
}

func (p *printer) block(block item, followsArm bool, depth int) []Step {
	if block.Kind != model.Call {
		head := p.line(block.Step, Control, p.heading(block.Step, followsArm), depth)
		return append([]Step{head}, p.list(block.inner, depth+1)...)
	}
	head := p.line(block.Step, Helper, p.helperCall(block.Step), depth)
	inner := p.list(block.inner, depth+1)
	if len(inner) != 1 || len(head.Notes) > 0 || block.Name == "" {
		return append([]Step{head}, inner...)
	}
	only := inner[0]
	only.Depth = depth
	only.Notes = append(slices.DeleteFunc(only.Notes, func(note string) bool { return strings.HasPrefix(note, "in ") }), "in "+block.Name)
	return []Step{only}
}

func (p *printer) leaf(step *model.Step, depth int) (_ Step, shown bool) {
	p.takenAt[step] = p.moment
	name := p.names[step]
	if isSample(step) && name == "" && (p.usedBy[step] != nil || step.Strength() != model.Presence) {
		return Step{}, false
	}
	code := p.code(step)
	if name != "" {
		code = name + " = " + code
	}
	if step.Is(model.Action, model.Navigation, model.Request, model.Script) || step.Kind == model.Opaque && !isSample(step) {
		p.moment++
	}
	return p.line(step, kindOf(step), code, depth), true
}

func (p *printer) line(step *model.Step, kind Kind, code string, depth int) Step {
	node := step.Node
	if step.Kind == model.Arm && !node.Exists() {
		node = step.Parent.Node
	}
	if !node.Exists() {
		node = step.Run.Function
	}
	at := scanner.Locate(node.Tree().File, node.Span())
	site := step.Site().Node
	if !site.Exists() {
		site = node
	}
	return Step{Kind: kind, Depth: depth, Code: p.shorten(code, longestLine), Notes: notesOn(step), File: at.File, Line: at.Line, At: at, Site: Anchor{node: site}}
}

func kindOf(step *model.Step) Kind {
	switch step.Kind {
	case model.Action, model.Navigation:
		return Action
	case model.Assertion, model.Wait, model.Query:
		return Check
	case model.Read:
		return Read
	case model.Opaque:
		return Unread
	case model.Skip, model.Throw, model.Return, model.Jump:
		return Control
	}
	return Other
}

func notesOn(step *model.Step) (notes []string) {
	add := func(holds bool, note string) {
		if holds {
			notes = append(notes, note)
		}
	}
	mayFail := step.Is(model.Assertion, model.Wait, model.Action, model.Navigation, model.Throw, model.Opaque)
	add(step.Kind == model.Opaque && !isSample(step), "source not read")
	add(step.Kind == model.Assertion && step.Outcome() == model.Yes, "cannot fail")
	add(mayFail && step.SwallowedBy() != nil, "failure swallowed")
	add(step.Fate == model.Floating, "not awaited")
	add(step.Kind == model.Discard, "result dropped")
	add(step.Polled && step.Check != model.Passes, "polled")
	add(step.Is(model.Intercept, model.Listen) && slices.ContainsFunc(step.Inner(), isAssertion), "its handler asserts")
	add(step.Raced, "one of a race")
	return notes
}

func isAssertion(step *model.Step) bool { return step.Kind == model.Assertion }

func (p *printer) heading(block *model.Step, followsArm bool) string {
	switch block.Kind {
	case model.Arm:
		return p.condition(block, followsArm)
	case model.Loop:
		if block.Name == "for" || block.Name == "while" {
			return "while " + p.value(block.Subject) + ":"
		}
		return "for each of " + p.value(block.Subject) + ":"
	case model.Handler:
		return "if that fails:"
	case model.Callback:
		if command := commandOf(block); command != nil && block.Name == "within" {
			return "within " + p.value(command.Subject) + ":"
		}
		return block.Name + " " + p.quote(block.Node.Argument(0), longestString) + ":"
	}
	return "retry until all pass:"
}

// commandOf gives the Cypress command that runs a callback, or nil.
func commandOf(callback *model.Step) *model.Step {
	if before := callback.Run.Steps[callback.Index-1]; before.Node == callback.Node {
		return before
	}
	return nil
}

func (p *printer) condition(arm *model.Step, followsArm bool) string {
	branch := arm.Parent
	switch {
	case followsArm && (arm.Subject == nil || !branch.Node.Is(syntax.Switch)):
		return "else:"
	case arm.Subject == nil:
		return "in some cases:"
	}
	return "if " + p.value(arm.Subject) + ":"
}

// helperCall gives only the plain arguments, since the steps inside show the rest.
func (p *printer) helperCall(call *model.Step) string {
	const longestArgument = 60
	name := call.Name
	if owner := call.Node.Receiver(); owner.Is(syntax.Identifier) {
		name = owner.Text() + "." + name
	}
	var args []string
	for _, arg := range call.Args {
		if arg.Known || arg.Op == model.Concat {
			args = append(args, p.shorten(p.value(arg), longestArgument))
		} else if !arg.Is(model.Page) {
			args = append(args, model.Hole)
		}
	}
	return name + "(" + strings.Join(args, ", ") + "):"
}

func (p *printer) code(step *model.Step) string {
	switch step.Kind {
	case model.Assertion:
		return p.assertion(step)
	case model.Return:
		return "return"
	case model.Jump, model.Throw, model.Discard:
		return p.quote(step.Node, longestString)
	case model.Assign:
		return p.quote(step.Node.Field(syntax.FieldLeft), longestString) + " = " + p.value(step.Arg(0))
	case model.Skip:
		if step.Subject == nil {
			return "skip the test"
		}
		return "skip the test if " + p.value(step.Subject)
	case model.Opaque:
		if owner := step.Node.Receiver(); !step.Queued && (owner.Is(syntax.Identifier) || owner.Is(syntax.Member)) {
			return p.quote(owner, longestString) + "." + step.Name + p.arguments(step.Args)
		}
	case model.Listen:
		if step.Queued {
			return p.call(nil, step.Name, step.Args, true)
		}
	}
	return p.withOwner(p.call(step.Subject, step.Name, step.Args, step.Queued), step.Node)
}

func (p *printer) assertion(step *model.Step) string {
	matcher, known := model.PlaywrightMatchers[step.Name]
	if !known {
		if matcher, known = model.ChaiMatchers[step.Name]; !known {
			matcher = model.AssertMethods[step.Name]
		}
	}
	name, args := step.Name, step.Args
	if step.Negated != matcher.Negated {
		name = "not." + name
	}
	if matcher.Implies != "" {
		args = nil
	}
	if step.Subject == nil {
		return p.call(nil, name, args, step.Queued)
	}
	subject := p.shorten(p.value(step.Subject), longestSubject)
	p.parts = 0                                       // a long subject must not crowd out what is expected of it
	if step.Check == model.Equals && len(args) == 1 { // it counts even if it is undefined
		return fmt.Sprintf("expect(%s).%s(%s)", subject, name, p.value(args[0]))
	}
	return fmt.Sprintf("expect(%s).%s%s", subject, name, p.arguments(args))
}

// nameOf gives the name that stands for a step's result on the current line, or "" if the step is to be written out.
func (p *printer) nameOf(step *model.Step) string {
	if name := p.names[step]; name != "" || step == p.current {
		return name
	}
	moment, listed := p.takenAt[step]
	isFresh := moment == p.moment
	switch {
	case !listed:
		return ""
	case step.Kind == model.Query && (isFresh || p.current.Kind == model.Action || isChainedTo(p.current, step)):
		return ""
	case isSample(step) && isFresh && cmp.Or(p.usedBy[step], p.current) == p.current:
		p.usedBy[step] = p.current
		return ""
	}
	stem := variableOf(step.Node)
	name := stem
	for n := 2; name == "" || p.taken[name]; n++ {
		if name = fmt.Sprint(stem, n); stem == "" {
			name = fmt.Sprint("v", n-1)
		}
	}
	p.names[step], p.taken[name] = name, true
	return name
}

func isChainedTo(command, earlier *model.Step) bool {
	for command != nil && command != earlier {
		command = command.Previous
	}
	return command != nil
}
