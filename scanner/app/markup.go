package app

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// markup is HTML, or a template of Vue, Svelte or Angular.
type markup struct {
	elements []*element
	scripts  []source.Span
}

var voidTags = set("area base br col embed hr img input link meta source track wbr")

// readMarkup reads a text that starts at an offset in a file.
func readMarkup(file, text string, offset int) (page markup) {
	tokens := html.NewTokenizer(strings.NewReader(quoteBraces(text)))
	var open *element
	for at, kind := offset, tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		span := source.Span{Start: at, End: at + len(tokens.Raw())}
		token := tokens.Token()
		switch at = span.End; {
		case kind == html.StartTagToken || kind == html.SelfClosingTagToken:
			e := tagElement(token)
			e.at, e.parent = Place{file, span}, open
			if page.elements = append(page.elements, e); kind == html.StartTagToken && !voidTags[e.tag] {
				open = e
			}
		case kind == html.EndTagToken:
			if closed := open.closest(token.Data); closed != nil {
				open = closed.parent
			}
		case kind != html.TextToken || open == nil || open.tag == "style":
		case open.tag == "script":
			if open.holdsCode() {
				page.scripts = append(page.scripts, span)
			}
		default:
			open.texts = append(open.texts, interpolated(token.Data)...)
		}
	}
	return page
}

// holdsCode reports whether a script element is not a block of data, such as JSON or Markdown, by its type.
func (e *element) holdsCode() bool {
	kind := strings.Join(e.attributes["type"], "")
	return kind == "" || source.HoldsAnyFold(kind, "module", "script", "babel", "jsx")
}

// closest gives the element, which may be nil, or the nearest one around it, that has a tag.
func (e *element) closest(tag string) *element {
	for e != nil && !strings.EqualFold(e.tag, tag) {
		e = e.parent
	}
	return e
}

// script gives the text with all but its scripts blanked, so that places in it are places in the file.
func (page markup) script(text string) string {
	if len(page.scripts) == 0 {
		return ""
	}
	kept := []byte(strings.Repeat(" ", page.scripts[len(page.scripts)-1].End))
	for _, span := range page.scripts {
		copy(kept[span.Start-1:], ";"+text[span.Start:span.End])
	}
	return string(kept)
}

// quoteBraces turns an attribute such as on:click={() => go("a")} into one that HTML can read, of the same length.
func quoteBraces(text string) string {
	mended, depth, inScript := []byte(text), 0, false
	for i, char := range mended {
		switch {
		case char == '<':
			inScript = strings.HasPrefix(text[i:], "<script") || inScript && !strings.HasPrefix(text[i:], "</script")
		case depth == 0 && char == '{' && !inScript && startsValue(text, i):
			mended[i], depth = '"', 1
		case depth == 0:
		case char == '"':
			mended[i] = '\''
		case char == '{':
			depth++
		case char == '}':
			if depth--; depth == 0 {
				mended[i] = '"'
			}
		}
	}
	return string(mended)
}

// startsValue reports whether an offset follows an attribute's name and its equals sign.
func startsValue(text string, at int) bool {
	return at > 1 && text[at-1] == '=' && isWordByte(text[at-2])
}

var (
	eventAttribute = source.Regexp(`^(?:@|v-on:|on:?|\((?:ng)?)([a-z]+)`)
	boundAttribute = source.Regexp(`^(?::|v-bind:|\[(?:attr\.)?)([\w-]+)`)
	interpolation  = source.Regexp(`\{\{.*?\}\}|\$?\{[^{}]*\}`)
	quoted         = source.Regexp("'([^']*)'|\"([^\"]*)\"|`([^`]*)`")
)

func tagElement(token html.Token) *element {
	e := &element{tag: token.Data}
	for _, attribute := range token.Attr {
		if event := eventAttribute().FindStringSubmatch(attribute.Key); event != nil {
			e.listeners = append(e.listeners, listener{event: event[1], code: attribute.Val})
		} else if bound := boundAttribute().FindStringSubmatch(attribute.Key); bound != nil {
			e.set(bound[1], stringsIn(attribute.Val)...)
		} else {
			e.set(attribute.Key, interpolated(attribute.Val)...)
		}
	}
	return e
}

// interpolated gives a template's text with a Hole for each computed part, and the strings written in those parts.
func interpolated(text string) []string {
	if !strings.ContainsAny(text, "{`") {
		return []string{text}
	}
	texts := []string{strings.Trim(interpolation().ReplaceAllString(text, model.Hole), "`")}
	for _, code := range interpolation().FindAllString(text, -1) {
		texts = append(texts, stringsIn(code)...)
	}
	return texts
}

// stringsIn gives the strings in a template's expression.
func stringsIn(code string) []string {
	var texts []string
	for _, at := range quoted().FindAllStringIndex(code, -1) {
		text := interpolation().ReplaceAllString(code[at[0]+1:at[1]-1], model.Hole)
		if strings.HasPrefix(strings.TrimSpace(code[at[1]:]), "+") {
			text += model.Hole
		}
		texts = append(texts, text)
	}
	return slices.Compact(texts)
}
