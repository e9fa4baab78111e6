package steps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// maxParts bounds the values that one line is written from, since a value may be made from very many.
const maxParts = 60

// value writes v as code. Unlike Value.Describe it is for reading, and not for comparing: what the analysis does not
// know is quoted from the source.
func (p *printer) value(v *model.Value) string {
	if p.parts++; v == nil || p.parts > maxParts {
		return model.Hole
	}
	if v.Step != nil && v.Step.Result == v && v.Step.Kind < model.Call && v.Kind != model.Page {
		if name := p.nameOf(v.Step); name != "" {
			return name
		}
	}
	return p.named(v, p.inFull(v))
}

// named gives the name of a value whose text is long.
func (p *printer) named(v *model.Value, text string) string {
	switch {
	case len(text) <= longestUnnamed:
		return text
	case v.Op == model.Either && len(v.Operands) > 1:
		return p.abbreviate(cmp.Or(variableOf(v.Operands[0].Node), variableOf(v.Node)), v, text)
	case v.Kind == model.Locator:
		return p.abbreviate(nameGivenTo(v.Node), v, text)
	case isMadeUp(v):
		return cmp.Or(nameGivenTo(v.Node), p.quote(v.Node, longestString))
	}
	return text
}

// longestUnnamed is the length past which a value goes by its name, if it has one.
const longestUnnamed = 70

// isMadeUp reports whether v is data that the test works out by itself, such as a random name or a path.
func isMadeUp(v *model.Value) bool {
	isDerived := v.Op == model.Invoke || v.Op == model.Binary || v.Op == model.Access
	return isDerived && !v.FromApp() && !v.Known && v.Kind <= model.Object && v.Node.Exists()
}

// abbreviate writes a value as name{value} the first time, and by its name alone from then on.
func (p *printer) abbreviate(name string, v *model.Value, text string) string {
	meaning := v.Describe()
	if v.FromApp() { // two reads of one element may differ
		meaning = fmt.Sprintf("%p", v)
	}
	switch known, isTaken := p.aliases[name]; {
	case name == "" || isTaken && known != meaning || p.taken[name]:
		return text
	case isTaken:
		return name
	}
	p.aliases[name] = meaning
	return name + "{" + text + "}"
}

func (p *printer) inFull(v *model.Value) string {
	switch {
	case v.Op == model.Either:
		return p.choice(v, false)
	case v.Kind == model.String && (v.Known || v.Op == model.Concat):
		return quoted(p.shorten(p.text(v), longestString))
	case v.Known || v.IsNullish():
		return p.shorten(v.Pattern(), longestString)
	case v.Kind == model.Page:
		return p.page(v)
	case v.Kind == model.Chain || v.Kind == model.Promise:
		return p.value(v.Elem)
	case v.Kind == model.Builtin:
		return v.Text
	case v.Op == model.Attempt:
		return "anErrorAbove"
	case v.Op != model.Literal:
		return p.derived(v)
	case v.Members != nil && !v.HasClass() && v.Kind != model.Function:
		return p.container(v)
	}
	return p.written(v)
}

func quoted(text string) string {
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		return `"` + text + `"`
	}
	return "'" + text + "'"
}

// written gives the variable or the code that v comes from.
func (p *printer) written(v *model.Value) string {
	if v.Kind == model.Function {
		return p.quote(v.Node, longestQuote)
	}
	return cmp.Or(variableOf(v.Node), p.quote(v.Node, longestString))
}

// text gives the inside of a string.
func (p *printer) text(v *model.Value) string {
	switch {
	case p.isHiddenInPlace(v.Node):
		return "********"
	case v.Op == model.Concat && p.parts < maxParts:
		var text strings.Builder
		for _, part := range v.Operands {
			p.parts++
			text.WriteString(p.text(part))
		}
		return text.String()
	case v.Known && v.Op != model.Concat:
		return v.Pattern()
	case v.Plain().Op == model.Concat && v.Op != model.Concat:
		return p.text(v.Plain())
	}
	return "${" + p.owner(v) + "}"
}

// page tells the pages of a test apart: all but the one that a fixture gives are made by a call.
func (p *printer) page(v *model.Value) string {
	if v.Op != model.Invoke {
		v = nil
	}
	if p.pages[v] == "" {
		name := "page"
		if len(p.pages) > 0 {
			name = fmt.Sprint("page", len(p.pages)+1)
		}
		p.pages[v] = name
	}
	return p.pages[v]
}

// owner writes a value that is known not to be missing, since it is used.
func (p *printer) owner(v *model.Value) string {
	if v != nil && v.Op == model.Either && len(v.Operands) > 1 && p.parts < maxParts {
		p.parts++
		return p.named(v, p.choice(v, true))
	}
	return p.value(v)
}

func (p *printer) choice(v *model.Value, isUsed bool) string {
	first := v.Operands[0]
	switch {
	case len(v.Operands) == 1 && first.Known && variableOf(first.Node) != "":
		return variableOf(first.Node) + "{at first " + p.value(first) + "}"
	case len(v.Operands) == 1 && first.IsNullish():
		return "setElsewhere"
	case len(v.Operands) == 1:
		return p.value(first)
	case len(v.Operands) == 2 && v.Guard != nil && v.Guard.Op == model.Attempt && !first.Known:
		return p.value(first) + ".catch(" + p.value(v.Operands[1]) + ")"
	}
	// Why a value may be missing matters where it is tested, and not where it is used.
	alternatives, guard := v.Operands, ""
	if isUsed {
		alternatives = slices.DeleteFunc(slices.Clone(alternatives), (*model.Value).IsNullish)
	} else {
		guard = p.guard(v.Guard)
	}
	options := p.options(alternatives)
	if guard == "" && len(options) == 1 {
		return options[0]
	} else if guard == "" {
		return "oneOf(" + strings.Join(options, ", ") + ")"
	}
	return "oneOf(" + strings.Join(options, ", ") + "; by " + guard + ")"
}

// options writes each alternative once. Beside an element, one that is not known adds nothing.
func (p *printer) options(alternatives []*model.Value) (texts []string) {
	isElement := func(v *model.Value) bool { return v.Is(model.Element) || v.Is(model.Locator) }
	hasElement := slices.ContainsFunc(alternatives, isElement)
	for _, each := range alternatives {
		if hasElement && !isElement(each) && !each.IsNullish() {
			continue
		}
		if text := p.value(each); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// guard writes those parts of what decides a choice that the app controls.
func (p *printer) guard(v *model.Value) string {
	switch {
	case v == nil || p.parts > maxParts:
		return ""
	case v.IsOp(model.Binary, "&&") && !v.Node.Exists(): // the analysis has joined them
		p.parts++
		parts := slices.Compact([]string{p.guard(v.Operands[0]), p.guard(v.Operands[1])})
		return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
	case v.FromApp() || v.Op == model.Attempt:
		return p.value(v)
	}
	return ""
}

func (p *printer) derived(v *model.Value) string {
	switch v.Op {
	case model.Unary:
		if len(v.Text) > 1 { // a word, such as typeof
			return v.Text + " " + p.value(v.Operands[0])
		}
		return v.Text + p.value(v.Operands[0])
	case model.Binary:
		return "(" + p.value(v.Operands[0]) + " " + v.Text + " " + p.value(v.Operands[1]) + ")"
	case model.Access:
		if v.Operands[0].Op == model.Attempt {
			return "error"
		}
		owner := p.owner(v.Operands[0])
		if owner == model.Hole || v.Operands[0].IsNullish() || isImported(v) {
			return p.quote(v.Node, longestString)
		} else if v.Text == "[]" {
			return owner + "[i]"
		}
		return owner + "." + v.Text
	case model.Invoke:
		return p.invocation(v)
	}
	return p.written(v)
}

func isImported(v *model.Value) bool {
	return v.Origin == model.Outside && v.Node.Enclosing(func(n syntax.Node) bool { return n.Is(syntax.Import) }).Exists()
}

func (p *printer) invocation(v *model.Value) string {
	if callback := v.Node.Argument(0); model.Iterators[v.Text] && callback.IsFunction() {
		return p.owner(v.Operands[0]) + "." + v.Text + "(" + p.quote(callback, longestQuote) + ")"
	} else if v.Text == "" || len(v.Operands) == 0 {
		return p.written(v)
	} else if v.Text == "[]" {
		return p.owner(v.Operands[0]) + "[" + p.values(v.Operands[1:]) + "]"
	}
	return p.withOwner(p.call(v.Operands[0], v.Text, v.Operands[1:], v.Step != nil && v.Step.Queued), v.Node)
}

// withOwner quotes the receiver of a call if nothing else is known of it.
func (p *printer) withOwner(text string, call syntax.Node) string {
	if rest, lacksOwner := strings.CutPrefix(text, model.Hole); lacksOwner && call.Receiver().Exists() {
		return p.quote(call.Receiver(), longestString) + rest
	}
	return text
}

// call leaves out the usual page, which would start nearly every line.
func (p *printer) call(receiver *model.Value, name string, args []*model.Value, isCypress bool) string {
	owner := ""
	switch {
	case receiver != nil && !receiver.Is(model.Window):
		owner = p.owner(receiver) + "."
	case isCypress:
		owner = "cy."
	case receiver != nil:
		owner = "window."
	}
	if owner == "page." && model.Finders[name] {
		owner = ""
	}
	return owner + name + p.arguments(args)
}

func (p *printer) arguments(args []*model.Value) string {
	return "(" + p.values(slices.DeleteFunc(slices.Clone(args), func(arg *model.Value) bool {
		return arg.Is(model.Undefined) && arg.Op == model.Literal || isOptions(arg) && !slices.ContainsFunc(arg.Members.Fields, isShown)
	})) + ")"
}

func isOptions(v *model.Value) bool {
	return v.Is(model.Object) && v.Members != nil && len(v.Members.Fields) > 0 && !v.HasClass()
}

func isShown(field model.Field) bool {
	return !slices.Contains([]string{"timeout", "log", "waitUntil", "delay"}, field.Name) && !field.Value.Is(model.Undefined)
}

func (p *printer) values(values []*model.Value) string {
	var texts []string
	for _, each := range values {
		if texts = append(texts, p.value(each)); p.parts > maxParts {
			break
		}
	}
	return strings.Join(texts, ", ")
}

func (p *printer) container(v *model.Value) string {
	if v.Kind == model.Array {
		items := p.values(v.Members.Items)
		if !v.Members.Open {
			return p.shorten("["+items+"]", longestQuote)
		} else if v.Elem != nil && items == "" {
			items = p.value(v.Elem)
		}
		return cmp.Or(variableOf(v.Node), "list") + "{may hold " + p.shorten(cmp.Or(items, model.Hole), longestString) + "}"
	}
	var fields []string
	for _, field := range v.Members.Fields {
		if isShown(field) && p.parts <= maxParts {
			fields = append(fields, field.Name+": "+p.value(field.Value))
		}
	}
	return p.shorten("{"+strings.Join(fields, ", ")+"}", longestQuote)
}
