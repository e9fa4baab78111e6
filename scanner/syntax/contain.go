package syntax

import (
	"slices"
	"strings"

	"e2e-review/scanner/source"
)

var conflict = source.Regexp(`(?m)^(?:<{7}|\|{7}|={7}|>{7})(?: [^\r\n]*)?\r?$`)

// cutOutConflicts cuts out merge markers. It keeps both sides if they parse together, and otherwise the first.
func (p *parser) cutOutConflicts(d draft) draft {
	var markers, otherSides []source.Span
	for _, match := range conflict().FindAllStringIndex(d.text, -1) {
		marker := source.Span{Start: match[0], End: match[1]}
		if last := len(markers) - 1; last >= 0 && strings.ContainsAny(d.text[markers[last].Start:][:1], "|=") && d.text[marker.Start] != '<' {
			otherSides = append(otherSides, source.Span{Start: markers[last].Start, End: marker.End})
		}
		markers = append(markers, marker)
	}
	if len(otherSides) == 0 {
		return d
	}
	if d = p.cutOut(d, markers); len(d.errors) == 0 {
		return d
	}
	return p.cutOut(d, otherSides)
}

// contain limits the harm of a syntax error. Tree-sitter recovers by brackets and quotes, so one that is left open
// swallows the code after it. Indentation still shows where the broken statement ends.
func (p *parser) contain(d draft) draft {
	if !slices.ContainsFunc(d.errors, mayHaveSwallowedCode) {
		return d
	}
	errors := spansOf(d.errors)
	best, leastLost := d, len(d.text)
	// Indentation inside a template means nothing. The tree's templates may come from an unclosed backtick, so a
	// guess from the text is tried too.
	for _, opaque := range [][]source.Span{slices.Concat(d.Comments, spansOf(d.outermost(Template))), likelyTemplates(d.text)} {
		broken := p.brokenParts(surroundings{text: d.text}, codeLines(d.text, mergeSpans(opaque)))
		lost := size(broken)
		// Many more broken parts than errors, and larger ones, mean that the file is not indented.
		if lost >= leastLost || len(broken) > 2*len(errors)+4 && lost > size(errors) {
			continue
		}
		if next := p.cutOut(d, broken); len(next.errors) == 0 {
			best, leastLost = next, lost
		}
	}
	return best
}

func size(spans []source.Span) (total int) {
	for _, span := range spans {
		total += span.End - span.Start
	}
	return total
}

func mayHaveSwallowedCode(region Node) bool {
	return region.Text() == "" || strings.ContainsAny(region.Text(), "\n(){}[]'\"`")
}

// likelyTemplates pairs backticks, but passes over one whose template would run on beyond the end of its block.
func likelyTemplates(text string) (spans []source.Span) {
	var open *line
	for _, each := range codeLines(text, nil) {
		if open != nil && each.indent < open.indent && strings.HasPrefix(each.code, "})") {
			open = nil
		}
		switch {
		case strings.Count(each.code, "`")%2 == 0:
		case open == nil:
			open = &each
		default:
			spans, open = append(spans, source.Span{Start: open.Start, End: each.End}), nil
		}
	}
	return spans
}

// line is a line of code without its indentation, up to the end of any template or comment that starts on it.
type line struct {
	source.Span
	indent int
	code   string
}

func (l line) isUnfinished() bool {
	return strings.HasPrefix(l.code, "@") || strings.HasSuffix(l.code, "=>")
}

func codeLines(text string, opaque []source.Span) (lines []line) {
	end := 0
	for whole := range strings.Lines(text) {
		start := end
		end += len(whole)
		for len(opaque) > 0 && opaque[0].End <= start {
			opaque = opaque[1:]
		}
		code := strings.TrimSpace(whole)
		indent := strings.Index(whole, code)
		span := source.Span{Start: start + indent, End: start + indent + len(code)}
		switch {
		case code == "" || strings.HasPrefix(code, "//"):
		case len(opaque) > 0 && opaque[0].Start < start && len(lines) > 0:
			lines[len(lines)-1].End = span.End
		default:
			code, _, _ = strings.Cut(code, " //")
			lines = append(lines, line{span, indent, strings.TrimSpace(code)})
		}
	}
	return lines
}

func spanOf(lines []line) source.Span {
	return source.Span{Start: lines[0].Start, End: lines[len(lines)-1].End}
}

// surroundings is the code that has to stand around some lines for them to be parsed on their own.
type surroundings struct{ text, before, after string }

func (s surroundings) join(lines []line) string {
	if len(lines) == 0 {
		return ""
	}
	span := spanOf(lines)
	return s.text[span.Start:span.End] + "\n"
}

func (p *parser) accepts(around surroundings, code string) bool {
	d, ok := p.parse(around.before + code + around.after)
	return !ok || len(d.errors) == 0 // with the budget spent, the search ends
}

var continuation = source.Regexp(`^(?:[)\]{}.?:&|+*=>,-]|(?:else|catch|finally)\b)`)

// brokenParts gives the smallest statements among lines that do not parse.
func (p *parser) brokenParts(around surroundings, lines []line) (broken []source.Span) {
	for len(lines) > 0 && p.budget > 0 {
		end := 1
		for end < len(lines) && (lines[end].indent > lines[0].indent ||
			continuation().MatchString(lines[end].code) || lines[end-1].isUnfinished()) {
			end++
		}
		if !p.accepts(around, around.join(lines[:end])) {
			broken = append(broken, p.narrow(around, lines[:end])...)
		}
		lines = lines[end:]
	}
	return broken
}

var groupOpening = source.Regexp(`\b(?:describe|context)\b`)

// narrow looks for the error of a broken statement in its bodies, if the code around them parses.
func (p *parser) narrow(around surroundings, statement []line) (broken []source.Span) {
	frame, bodies := splitBodies(statement)
	code := make([]string, len(frame))
	for i, part := range frame {
		code[i] = around.join(part)
	}
	switch {
	case len(bodies) == 0:
	case p.accepts(around, strings.Join(code, "")):
		for i, body := range bodies {
			inner := surroundings{around.text, around.before + strings.Join(code[:i+1], ""), strings.Join(code[i+1:], "") + around.after}
			broken = append(broken, p.brokenParts(inner, body)...)
		}
	case groupOpening().MatchString(statement[0].code): // the tests of a broken group can stand without it
		for i, part := range frame {
			if len(part) > 0 {
				broken = append(broken, spanOf(part))
			}
			if i < len(bodies) {
				broken = append(broken, p.brokenParts(around, bodies[i])...)
			}
		}
	}
	if len(broken) == 0 {
		return []source.Span{spanOf(statement)}
	}
	return broken
}

// splitBodies gives the runs of deeper lines after an opening bracket, and the parts before, between and after them.
func splitBodies(statement []line) (frame, bodies [][]line) {
	start := 0
	for i := 1; i < len(statement); i++ {
		opener, end := statement[i-1], i
		if opener.code == "" || !strings.ContainsAny(opener.code[len(opener.code)-1:], "{([") {
			continue
		}
		for end < len(statement) && statement[end].indent > opener.indent {
			end++
		}
		if end > i {
			frame, bodies = append(frame, statement[start:i]), append(bodies, statement[i:end])
			start, i = end, end
		}
	}
	return append(frame, statement[start:]), bodies
}
