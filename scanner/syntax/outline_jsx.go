package syntax

import (
	"strings"

	"e2e-review/scanner/source"
)

// readElement goes on from the < of a JSX element to its end. Its attributes are one list, and its children another.
func (o *outline) readElement() bool {
	isTag := strings.HasPrefix(o.text[o.at:], ">") || o.addTagName()
	if !isTag || len(o.brackets) > MaxDepth || !o.readAttributes() {
		return false
	}
	isClosed := o.take("/>") || o.take(">") && o.readChildren()
	o.previous = source.Span{Start: o.at - 2, End: o.at} // no token, so a slash after it divides
	return isClosed
}

// take adds a text if that comes next.
func (o *outline) take(text string) bool {
	found := strings.HasPrefix(o.text[o.at:], text)
	if found {
		o.skipTo(o.at+len(text), text)
	}
	return found
}

// skipTo adds the text that stands for the code up to an offset.
func (o *outline) skipTo(end int, text string) {
	o.put(text, o.at, end)
	o.at = end
}

// addTagName reports whether the name of a tag or an attribute comes next.
func (o *outline) addTagName() bool {
	start := o.at
	for more := true; more; more = o.take("-") || o.take(".") || o.take(":") {
		end := o.at
		for end < len(o.text) && wordBytes[o.text[end]] {
			end++
		}
		if end > o.at {
			o.skipTo(end, placeholder(o.text[o.at:end], true, nil))
		}
	}
	return o.at > start
}

func (o *outline) readAttributes() bool {
	for o.openList(); ; o.cut(false) {
		if o.at = spacesEnd(o.text, o.at); o.at == len(o.text) {
			return false
		}
		switch end := commentEnd(o.text, o.at); {
		case end > o.at:
			o.comments, o.at = append(o.comments, source.Span{Start: o.at, End: end}), end
		case o.text[o.at] == '/' || o.text[o.at] == '>':
			return o.close()
		case o.addTagName() && !o.take("="):
		case !o.readValue():
			return false
		}
	}
}

// readValue reads code in braces, or a string, which in JSX has no escapes and may take several lines.
func (o *outline) readValue() bool {
	if rest := o.text[o.at:]; strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'") {
		_, after, isClosed := strings.Cut(rest[1:], rest[:1])
		o.skipTo(len(o.text)-len(after), "''")
		return isClosed
	} else if !strings.HasPrefix(rest, "{") {
		return false
	}
	_, brace := o.next()
	o.putByte('{', brace.Start, brace.End)
	o.brackets = append(o.brackets, bracket{mark: notMarked})
	return o.readCode("{")
}

func (o *outline) readChildren() bool {
	for o.openList(); ; o.cut(false) {
		length := strings.IndexAny(o.text[o.at:], "<>{}")
		if length < 0 {
			return false
		}
		o.addText(o.at + length)
		o.cut(false)
		if strings.HasPrefix(o.text[o.at:], "</") {
			break
		} else if isElement := o.take("<"); isElement && !o.readElement() || !isElement && !o.readValue() {
			return false
		}
	}
	o.close()
	o.take("</")
	o.addTagName()
	o.at = spacesEnd(o.text, o.at)
	return o.take(">")
}

var entity = source.Regexp(`&(#([xX][0-9a-fA-F]{1,6}|[0-9]{1,5})|[A-Za-z]{1,30});`)

// addText adds the JSX text up to an offset. Each entity is a node of its own, and indentation is none.
func (o *outline) addText(end int) {
	for strings.Contains(o.text[o.at:end], "&") {
		found := entity().FindStringIndex(o.text[o.at:end])
		if found == nil {
			break
		}
		start, past := o.at+found[0], o.at+found[1]
		o.addText(start)
		o.skipTo(past, "&a;")
	}
	if text := o.text[o.at:end]; text != "" && (text[0] != '\n' || strings.Trim(text, " \t\r\n\v\f") != "") {
		o.skipTo(end, "a")
	}
	o.at = end
}
