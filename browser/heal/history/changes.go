package history

import (
	"slices"
	"strings"
	"unicode"
)

// Changes are the hunks of an application's diff.
type Changes []*Hunk

// Hunk is a stretch of a file before and after a change.
type Hunk struct {
	file           string
	removed, added string
	before, after  []token
	partners       []int // for each token before, the one after that took its place, or -1; nil until asked for
}

// NewHunk reads the body of a unified diff's hunk, which starts at a line of the new file.
func NewHunk(file string, line int, body string) *Hunk {
	var before, after, removed, added strings.Builder
	for text := range strings.Lines(body) {
		switch text[0] {
		case '-':
			before.WriteString(text[1:])
			removed.WriteString(text[1:])
		case '+':
			after.WriteString(text[1:])
			added.WriteString(text[1:])
		case ' ':
			before.WriteString(text[1:])
			after.WriteString(text[1:])
		}
	}
	h := &Hunk{file: file, removed: removed.String(), added: added.String()}
	if h.removed != "" {
		h.before, h.after = tokenize(before.String(), line), tokenize(after.String(), line)
	}
	return h
}

// Fate is what became of a text, and of the element that it is part of.
type Fate struct {
	File string
	Line int
	From string // the whole text, such as a list of classes
	To   string // what stands in its place; empty if nothing does

	// Kept are the element's texts and attribute values that are still there, and that nothing near it shares.
	Kept []string
	// IsFixed means that the text is plain markup, and so the same in every state of the app.
	IsFixed bool
	// IsMoved means that the text is now the value of another attribute.
	IsMoved bool
	// IsRetagged means that the element has another tag or role, and IsRewired that it does or shows something else.
	IsRetagged, IsRewired bool
	// HasChangedMore means that another of the element's names or texts is now one with no word of the old.
	HasChangedMore bool
	// IsReplaced means that too little of the element is left to call it the same one.
	IsReplaced bool
}

// IsRename reports whether the same element now has another text in that place.
func (f Fate) IsRename() bool { return f.To != "" && f.To != f.From && !f.IsReplaced }

// FatesOf gives the fate of each matching text whose element a change has touched.
func (c Changes) FatesOf(matches func(text string) bool) (fates []Fate) {
	for _, h := range c {
		for i, t := range h.before {
			if t.kind != textToken || !matches(t.text) {
				continue
			}
			if fate, isTouched := h.fateOf(i); isTouched {
				fates = append(fates, fate)
			}
		}
	}
	return fates
}

// Adds reports whether the changes bring a text into the application more often than they take it out.
func (c Changes) Adds(text string) bool {
	balance := 0
	for _, h := range c {
		balance += countWord(h.added, text) - countWord(h.removed, text)
	}
	return balance > 0
}

// AddedStrings gives the quoted texts of the lines that the changes add.
func (c Changes) AddedStrings() (texts []string) {
	for _, h := range c {
		tokens := tokenize(h.added, 0)
		for i, t := range tokens {
			if t.kind == textToken && i > 0 && strings.ContainsAny(tokens[i-1].text, "\"'`") {
				texts = append(texts, t.text)
			}
		}
	}
	return texts
}

// Rewords reports whether the changes take out the words that only one text has, and bring in those that only the next has.
// Numbers are left aside, as they are data.
func (c Changes) Rewords(from, to string) bool {
	var removed, added []string
	for _, h := range c {
		removed, added = append(removed, Words(h.removed)...), append(added, Words(h.added)...)
	}
	covers := func(text, other string, changed []string) bool {
		known := slices.Concat(Words(other), changed)
		return !slices.ContainsFunc(Words(text), func(word string) bool { return !slices.Contains(known, word) && !unicode.IsDigit(rune(word[0])) })
	}
	return covers(from, to, removed) && covers(to, from, added)
}

// Introduces reports whether a text is added, and not in the place of another.
func (c Changes) Introduces(text string) bool {
	takesAPlace := func(fate Fate) bool { return fate.IsRename() && HoldsWord(fate.To, text) }
	return c.Adds(text) && !slices.ContainsFunc(c.FatesOf(func(string) bool { return true }), takesAPlace)
}

// Retaggings gives the tags that have gone or become others, each with the texts that its element has kept.
func (c Changes) Retaggings() (fates []Fate) {
	for _, h := range c {
		h.align()
		for i, t := range h.before {
			switch now := h.successor(i); {
			case t.kind != tagToken || now == t.text:
			case now == "":
				fates = append(fates, Fate{File: h.file, From: t.text[1:]})
			default:
				fates = append(fates, Fate{File: h.file, Line: h.after[h.partners[i]].line, From: t.text[1:], To: now[1:], Kept: h.keptAfter(i), IsRetagged: true})
			}
		}
	}
	return fates
}

func (h *Hunk) keptAfter(tag int) (kept []string) {
	for i := tag + 1; i < len(h.before) && h.before[i].kind != tagToken && h.before[i].kind != closingToken; i++ {
		if h.before[i].kind == textToken && h.successor(i) == h.before[i].text {
			kept = append(kept, h.before[i].text)
		}
	}
	return kept
}

// NewNameOf gives what an attribute has become wherever the changes touch it, or "".
func (c Changes) NewNameOf(attribute string) (name string) {
	for _, h := range c {
		h.align()
		for i, t := range h.before {
			value := i + 2 // after the quote or the brace
			if t.text != attribute+"=" || value >= len(h.before) || h.partners[value] < 0 || h.successor(value) != h.before[value].text {
				continue
			}
			now := strings.TrimSuffix(h.after[h.partners[value]].slot, "=")
			if now != attribute && name != "" && now != name {
				return ""
			} else if now != attribute {
				name = now
			}
		}
	}
	return name
}

// RetagsAround reports whether a matching text has stayed, while one of the nearest tags before it has changed.
func (c Changes) RetagsAround(matches func(text string) bool) bool {
	const nearest = 3
	for _, h := range c {
		h.align()
		var isChanged []bool // for each tag so far
		for i, t := range h.before {
			switch now := h.successor(i); {
			case t.kind == tagToken:
				isChanged = append(isChanged, now != "" && (now != t.text || h.gainsRole(i+1)))
			case t.kind == textToken && now == t.text && matches(now) && slices.Contains(isChanged[max(0, len(isChanged)-nearest):], true):
				return true
			}
		}
	}
	return false
}

func (h *Hunk) align() {
	if h.partners == nil {
		h.partners = align(h.before, h.after)
	}
}

func (h *Hunk) fateOf(index int) (fate Fate, isTouched bool) {
	h.align()
	fate = Fate{File: h.file, From: h.before[index].text, IsFixed: h.before[index].isShown}
	if len(h.after) > 0 {
		fate.Line = h.after[0].line
	}
	if partner := h.partners[index]; partner >= 0 {
		fate.To, fate.Line = h.after[partner].text, h.after[partner].line
		fate.IsMoved = h.after[partner].slot != h.before[index].slot
	}
	start, end := elementAround(h.before, index)
	othersChanged, resembles := false, Likeness(fate.From, fate.To) > 0
	for i, t := range h.before[start:end] {
		now := h.successor(start + i)
		switch {
		case t.kind == tagToken:
			fate.IsRetagged = now != t.text && now != ""
		case t.kind != textToken:
		case now == t.text && h.isDistinct(t):
			if resembles = true; t.isShown && !t.isCode {
				fate.Kept = append(fate.Kept, t.text)
			}
		case now == t.text || start+i == index:
		case t.slot == "role=":
			fate.IsRetagged = true
		case t.isCode:
			fate.IsRewired = fate.IsRewired || !isSameCode(t.text, now)
		default:
			othersChanged, resembles = true, resembles || Likeness(t.text, now) > 0
			fate.HasChangedMore = fate.HasChangedMore || t.isShown && isTelling(t) && Likeness(t.text, now) == 0
		}
	}
	fate.IsRetagged = fate.IsRetagged || h.gainsRole(index)
	fate.IsReplaced = fate.IsRewired && !fate.IsRetagged || (othersChanged || fate.IsRewired) && !resembles
	return fate, fate.To != fate.From || fate.IsRetagged || fate.IsMoved
}

func isTelling(t token) bool { return !strings.HasPrefix(t.slot, "class") && t.slot != "style=" }

// isSameCode reports whether code has lost none of its names, as when it has only gained an argument.
func isSameCode(before, after string) bool {
	names := strings.FieldsFunc(before, func(c rune) bool { return !joins(c, c) })
	return !slices.ContainsFunc(names, func(name string) bool { return !HoldsWord(after, name) })
}

func (h *Hunk) successor(index int) string {
	if partner := h.partners[index]; partner >= 0 {
		return h.after[partner].text
	}
	return ""
}

func (h *Hunk) isDistinct(one token) bool {
	isIt := func(t token) bool { return t.text == one.text && t.slot == one.slot }
	return !slices.ContainsFunc(h.before[slices.IndexFunc(h.before, isIt)+1:], isIt)
}

func (h *Hunk) gainsRole(index int) bool {
	hasRole := func(tokens []token, at int) bool {
		start, end := elementAround(tokens, at)
		return slices.ContainsFunc(tokens[start:end], func(t token) bool { return t.text == "role=" })
	}
	return index < len(h.before) && h.partners[index] >= 0 && hasRole(h.after, h.partners[index]) && !hasRole(h.before, index)
}

// elementAround gives the tokens from the tag before one up to the tag after it. Outside markup, that is its line.
func elementAround(tokens []token, index int) (start, end int) {
	isTag := func(t token) bool { return t.kind == tagToken || t.kind == closingToken }
	for start = index; start > 0 && !isTag(tokens[start]); {
		start--
	}
	ends := isTag
	if tokens[start].kind != tagToken || !tokens[index].isInTag && tokens[index].slot != ">" {
		line := tokens[index].line
		start = slices.IndexFunc(tokens, func(t token) bool { return t.line == line })
		ends = func(t token) bool { return t.line != line }
	}
	for end = index + 1; end < len(tokens) && !ends(tokens[end]); {
		end++
	}
	return start, end
}
