package weakening

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// stubbed reports each new stub that supplies what one of a test's checks expects.
func (r *reviewer) stubbed(t *trace) {
	known := addressesStubbedBy(t.Before)
	for stub := range t.After.Steps() {
		if !isStub(stub) || slices.Contains(known, addressOf(stub)) {
			continue
		}
		answer := r.answerOf(stub)
		for _, old := range t.before {
			isKeptCheck := old.twin != nil && old.isExplicit() && old.canFail()
			if !isKeptCheck || !comesAfter(old.twin.Step, stub) || !isSupplied(old.twin.requirement(), answer) {
				continue
			}
			if hunks := r.writingAny(sourceNodes(stub)); len(hunks) > 0 {
				r.report(t.Pair, weakness{
					rule: proofBroadened, severity: t.severityOf(old), at: stub.Node, hunks: hunks, step: old.twin.Step,
					before: code(old.Node), after: code(stub.Node),
					message:  "A new stub supplies the value that the test checks, where the real backend did.",
					question: "Does the app still work out what the test is about, or does it only show the stub's answer?",
				})
			}
		}
	}
}

func (r *reviewer) writingAny(nodes []syntax.Node) (hunks []attribute.Hunk) {
	for _, node := range nodes {
		hunks = append(hunks, r.WritingCode(node)...)
	}
	return hunks
}

// isStub reports whether a step answers in place of the server: for a route, or with a whole page.
func isStub(step *model.Step) bool { return step.IsStub() || step.Name == "setContent" }

func comesAfter(check, stub *model.Step) bool {
	return check.Run.Kind == model.Body && (stub.Run != check.Run && !stub.IsCleanUp() || check.After(stub))
}

func addressOf(step *model.Step) string {
	if step.Name == "setContent" {
		return step.Name
	}
	_, url, _ := step.MethodAndURL()
	return url.Describe()
}

func addressesStubbedBy(test *attribute.Test) (addresses []string) {
	for step := range test.Steps() {
		if isStub(step) {
			addresses = append(addresses, addressOf(step))
		}
	}
	return addresses
}

// answerOf gives the values in the body of a stub's answer, in lower case.
func (r *reviewer) answerOf(stub *model.Step) (values []string) {
	if stub.Name == "setContent" {
		return valuesIn(stub.Arg(0).Pattern())
	}
	// A Cypress handler's reply is no step, so its literals are read from the code.
	reply := stub.Node.Field(syntax.FieldArguments).Find(func(n syntax.Node) bool { return n.Is(syntax.Call) && n.Name() == "reply" })
	reply.Field(syntax.FieldArguments).Walk(func(n syntax.Node) bool {
		if isInData := n.Parent().Is(syntax.Pair) && n.Parent().Name() != "statusCode"; isInData && (n.Is(syntax.String) || n.Is(syntax.Number)) {
			values = append(values, strings.ToLower(strings.Trim(n.Text(), `"'`)))
		}
		return true
	})
	for _, reply := range stub.Replies() {
		if file := cmp.Or(reply.Get("fixture"), reply.Get("path")).Constant(); file != "" {
			values = append(values, valuesIn(r.dataFile(file))...)
			continue
		}
		body := cmp.Or(reply.Get("json"), reply.Get("body"))
		if body == nil && cmp.Or(reply.Get("status"), reply.Get("statusCode")) == nil {
			body = reply
		}
		for _, part := range body.Sources() {
			if part.Known && !part.Is(model.Bool) {
				values = append(append(values, strings.ToLower(part.Pattern())), valuesIn(part.Constant())...)
			}
		}
	}
	return values
}

// dataFile gives the text of the changed file that a stub names, with or without its folder and extension.
func (r *reviewer) dataFile(name string) string {
	for _, file := range r.Files() {
		if base := path.Base(file.New); base == path.Base(name) || base == path.Base(name)+".json" {
			return textOf(r.Head.Files, file.New)
		}
	}
	return ""
}

var valueInMarkup = source.Regexp(`":\s*"?([^"{}\[\],\n]+)|>([^<>]+)<`)

// valuesIn gives the values in some JSON, or the texts in some HTML.
func valuesIn(text string) (values []string) {
	for _, match := range valueInMarkup().FindAllStringSubmatch(text, -1) {
		values = append(values, strings.ToLower(strings.TrimSpace(match[1]+match[2])))
	}
	return values
}

// isSupplied reports whether a text that a check expects is one of some values, or holds one that makes up most of it.
func isSupplied(d *requirement, values []string) bool {
	if d.negated || d.aspect == absence || d.aspect == count || d.aspect == address {
		return false
	}
	texts := d.expectedTexts()
	if len(texts) == 0 {
		texts = textsOf(ofKind(d.target.terms, label))
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		text = strings.ToLower(text)
		return slices.ContainsFunc(values, func(value string) bool {
			return value != "" && (slices.Contains(numbersIn(text), value) || strings.Contains(text, value) && 2*len(value) > len(text))
		})
	})
}

var number = source.Regexp(`\d+(\.\d+)?`)

// numbersIn gives the numbers in a text, both as they are written and as data would hold them.
func numbersIn(text string) (numbers []string) {
	for _, written := range number().FindAllString(text, -1) {
		value, _ := strconv.ParseFloat(written, 64) // the pattern matches only numbers
		numbers = append(numbers, written, strconv.FormatFloat(value, 'f', -1, 64))
	}
	return numbers
}
