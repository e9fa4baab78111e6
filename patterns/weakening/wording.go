package weakening

import (
	"regexp"
	resyntax "regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// wording is the set of texts that a string or a pattern accepts. Letter case and the width of spaces do not count.
type wording struct {
	source    string // a regular expression
	text      string // as it is written, for its words
	isPattern bool
}

var (
	spaceInPattern = source.Regexp(`\\s[+*]?`)
	escapedLetter  = source.Regexp(`\\[a-zA-Z]`)
)

func literalWording(text string, exact bool) wording {
	text = strings.Join(strings.Fields(text), " ")
	if exact {
		return wording{source: "^" + regexp.QuoteMeta(text) + "$", text: text}
	}
	return wording{source: regexp.QuoteMeta(text), text: text}
}

func patternWording(source string) wording {
	source = strings.NewReplacer(`^\s*`, "^", `\s*$`, "$").Replace(source)
	source = strings.TrimSpace(spaceInPattern().ReplaceAllString(source, " "))
	return wording{source: source, text: strings.ReplaceAll(escapedLetter().ReplaceAllString(source, " "), `\`, ""), isPattern: true}
}

// wordingOf reads a string or a regular expression. A value that the source does not give reads as a Hole.
func wordingOf(v *model.Value, exact bool) wording {
	switch v = v.Plain(); {
	case v.Is(model.Regexp) && v.Known:
		return patternWording(v.Text[1:max(1, strings.LastIndexByte(v.Text, '/'))])
	case v.Is(model.Regexp) && v.Op == model.Invoke:
		return patternWording(v.Argument(0).Pattern())
	}
	return literalWording(v.Pattern(), exact)
}

func (w wording) isKnown() bool {
	return strings.Trim(w.text, model.Hole+"^$ ") != "" || !strings.Contains(w.text, model.Hole)
}

// capitalisesPartOf reports whether w starts with a capital that other has in lower case, as a new wording would.
func (w wording) capitalisesPartOf(other wording) bool {
	first, _ := utf8.DecodeRuneInString(w.text)
	return !w.isPattern && unicode.IsUpper(first) && !strings.Contains(other.text, w.text)
}

// losesOnlyPunctuation reports whether after is w without the marks that end a sentence.
func (w wording) losesOnlyPunctuation(after wording) bool {
	bare := func(each wording) string { return strings.TrimRight(each.source, `\.!: `) }
	return w.source != after.source && bare(w) == bare(after)
}

// gainsOnlyTranslations reports whether after is w with alternatives in other scripts than w's.
func (w wording) gainsOnlyTranslations(after wording) bool {
	isLatin := func(text string) bool {
		return strings.ContainsFunc(text, func(char rune) bool { return unicode.Is(unicode.Latin, char) })
	}
	own := strings.Split(w.source, "|")
	options := strings.Split(after.source, "|")
	added := slices.DeleteFunc(slices.Clone(options), func(option string) bool { return slices.Contains(own, option) })
	return len(added) > 0 && len(options) == len(own)+len(added) && !slices.ContainsFunc(added, func(option string) bool {
		return isLatin(option) == isLatin(w.text) || !strings.ContainsFunc(option, unicode.IsLetter)
	})
}

// covers reports whether w accepts all that other does, as far as examples of other show.
func (w wording) covers(other wording) bool {
	if strings.EqualFold(w.source, other.source) {
		return true
	} else if w.isPlain() && other.isPlain() && !strings.Contains(strings.ToLower(other.text), strings.ToLower(w.text)) {
		return false // most pairs end here, with no expression compiled
	}
	return w.accepts(other.examples())
}

func (w wording) isPlain() bool {
	return !w.isPattern && strings.Trim(w.source, "^$") == regexp.QuoteMeta(w.text)
}

// roughlyCovers is covers for the texts that other spells out, without any text around them.
func (w wording) roughlyCovers(other wording) bool {
	return w.accepts(slices.DeleteFunc(other.examples(), func(example string) bool { return strings.Contains(example, filler) }))
}

// filler stands for any other text.
const filler = "§"

func (w wording) accepts(examples []string) bool {
	own, err := regexp.Compile("(?i)" + w.source)
	return err == nil && len(examples) > 0 && !slices.ContainsFunc(examples, func(example string) bool { return !own.MatchString(example) })
}

// examples gives some texts that w accepts, with other text around them where it allows that.
func (w wording) examples() []string {
	own, err := regexp.Compile(w.source)
	if err != nil { // JavaScript's look-around and back-references
		return nil
	}
	tree, _ := resyntax.Parse(w.source, resyntax.Perl) // it has just compiled
	var examples []string
	for _, core := range spell(tree) {
		examples = append(examples, core, filler+core, core+filler)
	}
	return slices.DeleteFunc(examples, func(example string) bool { return !own.MatchString(example) })
}

// spell writes out a few of the texts that a regular expression stands for.
func spell(re *resyntax.Regexp) []string {
	switch re.Op {
	case resyntax.OpLiteral:
		return []string{string(re.Rune)}
	case resyntax.OpCharClass:
		if len(re.Rune) > 0 {
			return slices.Compact([]string{string(re.Rune[0]), string(re.Rune[len(re.Rune)-1])})
		}
	case resyntax.OpAnyChar, resyntax.OpAnyCharNotNL:
		return []string{"."} // alone, it is nearly always a full stop that nobody escaped
	case resyntax.OpCapture:
		return spell(re.Sub[0])
	case resyntax.OpAlternate:
		var all []string
		for _, option := range re.Sub {
			all = append(all, spell(option)...)
		}
		return all
	case resyntax.OpConcat:
		return spellInTurn(re.Sub)
	case resyntax.OpStar, resyntax.OpPlus, resyntax.OpQuest, resyntax.OpRepeat:
		return spellRepeats(re)
	}
	return []string{""}
}

func spellInTurn(parts []*resyntax.Regexp) []string {
	const most = 64
	texts := []string{""}
	for _, part := range parts {
		var longer []string
		for _, end := range spell(part) {
			for _, start := range texts {
				longer = append(longer, start+end)
			}
		}
		texts = longer[:min(len(longer), most)]
	}
	return texts
}

func spellRepeats(re *resyntax.Regexp) (texts []string) {
	counts := map[resyntax.Op][]int{
		resyntax.OpStar: {0, 3}, resyntax.OpPlus: {1, 3}, resyntax.OpQuest: {0, 1}, resyntax.OpRepeat: {re.Min, max(re.Max, re.Min+1)},
	}
	for _, count := range counts[re.Op] {
		for _, once := range spell(re.Sub[0]) {
			texts = append(texts, strings.Repeat(once, count))
		}
	}
	return slices.Compact(texts)
}

// broadening says in words how after comes to accept more than before.
func (w wording) broadening(after wording) string {
	switch {
	case after.isPattern && w.isPattern:
		return "its pattern matches more"
	case after.isPattern:
		return "a pattern replaces the text"
	case strings.HasPrefix(w.source, "^"):
		return "a substring replaces the exact text"
	}
	return "it looks for a shorter text"
}
