package model

import (
	"slices"
	"strings"
	"unicode"

	"e2e-review/scanner/source"
)

// Outcome is a kind of result that a title can promise.
type Outcome struct {
	Name     string
	Promises Words // the words of a title that promise it
	Controls Words // the words of an action that brings it about; none if no one action does
	// IsUndoing means that it puts something away or back, so any word for that will do beside one of its Controls.
	IsUndoing bool
}

// Outcomes is all that the analysis knows of English titles.
var Outcomes = []*Outcome{
	{Name: "delete", Promises: StemsOf("delete remove archive discard revoke"), Controls: StemsOf("delete remove trash archive discard revoke")},
	{
		Name:     "save",
		Promises: StemsOf("save submit create add update edit rename change send post publish upload invite register purchase buy book import duplicate"),
		Controls: StemsOf("save submit create add update rename apply send post publish upload invite register confirm purchase buy book pay checkout import duplicate"),
	},
	{Name: "cancel", Promises: StemsOf("cancel"), Controls: StemsOf("cancel discard escape"), IsUndoing: true},
	{Name: "close", Promises: StemsOf("close dismiss hide collapse"), Controls: StemsOf("close dismiss hide collapse escape"), IsUndoing: true},
	{Name: "toggle", Promises: StemsOf("toggle switch enable disable expand"), Controls: StemsOf("toggle switch enable disable expand checkbox")},
	{Name: "search", Promises: StemsOf("search filter"), Controls: StemsOf("search filter query")},
	{Name: "clear", Promises: StemsOf("clear reset undo redo"), Controls: StemsOf("clear reset undo redo"), IsUndoing: true},
	{Name: "move", Promises: StemsOf("drag move resize reorder"), Controls: StemsOf("drag drop move resize up")},
	{Name: "page", Promises: StemsOf("paginate pagination"), Controls: StemsOf("next previous pagination")},
	{Name: "sign out", Promises: StemsOf("logout signout"), Controls: StemsOf("logout signout out")},
	{Name: "order", Promises: StemsOf("sort ascending descending alphabetical chronological"), Controls: StemsOf("sort order header columnheader th")},
	{Name: "lasting state", Promises: StemsOf("persist survive restore remember retain preserve maintain keep")},
	{Name: "redirect", Promises: StemsOf("redirect")},
	{Name: "error", Promises: Failures},
}

var (
	// grammar is the words of a title that name nothing in the app.
	grammar = set("a an the and or but to of in on at by for from with without into onto as is are be been being was were has have " +
		"had do does did can could should would will must may it its this that these those their them they there then than when " +
		"while if after before until via per each all any both some no not only also just still again up out own my our your we i " +
		"user users test tests check checks verify verifies ensure ensures able allow allows let lets get gets make makes use uses " +
		"using work works working correct correctly proper properly successful successfully expected appropriate right valid new " +
		"basic simple page pages screen view ui app application element elements component section e2e tc case flow given handle handles gracefully support supports")
	// showing is the words that promise only that something is on the page.
	showing = StemsOf("show display see visible appear contain include present exist list render")
	loading = StemsOf("load open visit render reach accessible access smoke navigate go launch start boot mount crash " +
		"screenshot capture setup seed prepare cleanup teardown warm debug generate record")
	steady        = StemsOf("not no never keep remain still stay persist preserve retain maintain prevent block refuse without unchanged cannot don doesn same survive")
	circumstances = set("when while if after before until for with without from in on via by as during even unless upon")
	titleTag      = source.Regexp(`[@#][\w-]+|\[[^\]]*\]|\b[A-Z]+[-_]?\d+\b`)
)

// Title is what a title says that its test shows.
type Title struct {
	English  bool
	Outcomes []*Outcome
	Topics   Words   // the things that it names
	Parts    []Words // the topics of the main clause, on each side of an "and"
	Words    Words   // all of them
	Steady   bool    // it promises that something does not change
}

// ReadTitle reads a test's title.
func ReadTitle(text string) *Title {
	if strings.ContainsAny(text, "@#[0123456789") {
		text = titleTag().ReplaceAllString(text, " ")
	}
	title := &Title{Parts: []Words{nil}}
	inMainClause := true
	for i, word := range joinParticles(Split(text)) {
		if i == 0 && word == "validate" {
			continue // as in "validate that ...", not the app's validation
		}
		stem := Stem(word)
		title.Words = append(title.Words, stem)
		title.English = title.English || isEnglish(word, stem)
		switch {
		case word == "and" && inMainClause:
			title.Parts = append(title.Parts, nil)
		case circumstances[word] && len(title.Topics) > 0:
			inMainClause = false
		case !grammar[word] && !slices.Contains(showing, stem) && len(word) > 2 && unicode.IsLetter(rune(word[0])):
			title.Topics = append(title.Topics, stem)
			if last := &title.Parts[len(title.Parts)-1]; inMainClause {
				*last = append(*last, stem)
			}
		}
	}
	for _, outcome := range Outcomes {
		if title.Words.HasAny(outcome.Promises) {
			title.Outcomes, title.English = append(title.Outcomes, outcome), true
		}
	}
	title.Steady = title.Words.HasAny(steady)
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) && r > unicode.MaxASCII }) {
		title.English, title.Outcomes = false, nil
	}
	return title
}

func isEnglish(word, stem string) bool {
	if stem == "test" || stem == Stem("page") { // other languages have these too
		return false
	}
	return grammar[word] || circumstances[word] || slices.Contains(showing, stem) || slices.Contains(loading, stem)
}

// joinParticles makes one word of "log in", "signs out" and the like.
func joinParticles(words Words) Words {
	for i := 1; i < len(words); i++ {
		if words[i] != "in" && words[i] != "out" && words[i] != "up" {
			continue
		}
		if verb := Stem(words[i-1]); verb == "log" || verb == "sign" {
			words = slices.Replace(words, i-1, i+1, verb+words[i])
		}
	}
	return words
}

// Object gives the last topics of the title's main clause, which name what is promised: "credit balance" in
// "the sidebar shows the credit balance after a purchase".
func (t *Title) Object() Words {
	const phrase = 2
	last := t.Parts[len(t.Parts)-1]
	return last[max(0, len(last)-phrase):]
}

// PromisesOnlyLoading reports whether the title asks no more than that a page opens.
func (t *Title) PromisesOnlyLoading() bool {
	return t.Words.HasAny(loading) && !t.Words.HasAny(showing[:len(showing)-1])
}

// IsSmoke reports whether the whole title says that one thing opens, and no more.
func (t *Title) IsSmoke() bool {
	const longestName = 4 // in words, of the thing that opens
	named := slices.DeleteFunc(slices.Clone(t.Topics), func(topic string) bool { return slices.Contains(loading, topic) })
	expectsMore := slices.ContainsFunc(t.Outcomes, func(outcome *Outcome) bool { return outcome.Name == "redirect" || outcome.Name == "lasting state" })
	return t.PromisesOnlyLoading() && !expectsMore && len(named) <= longestName
}

// Failures are the words that speak of something going wrong.
var Failures = StemsOf("error reject validation invalid fail failure")

// PromisesSight reports whether the title says that something is shown.
func (t *Title) PromisesSight() bool { return t.Words.HasAny(showing) }

// Met gives the title's topics that some words meet.
func (t *Title) Met(words Words) Words {
	return slices.DeleteFunc(slices.Clone(t.Topics), func(topic string) bool { return !words.Has(topic) })
}

// Promise reads the test's title, once.
func (t *Test) Promise() *Title {
	if t.promise == nil {
		t.promise = ReadTitle(t.Title)
	}
	return t.promise
}

// Promises reports whether the title promises the outcome with a name.
func (t *Title) Promises(name string) bool {
	return slices.ContainsFunc(t.Outcomes, func(outcome *Outcome) bool { return outcome.Name == name })
}
