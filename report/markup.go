package report

import (
	"regexp"
	"strings"

	"e2e-review/scanner/source"
)

var (
	backticks = source.Regexp("`+")
	// Hosts turn these words into mentions, references and links even when they are escaped, but not inside code.
	liveWord = source.Regexp(`(?i)[^ ]*(@\w|://|www\.|#\d+\b|\bGH-\d)[^ ]*`)
	// An underscore inside a word is no markup, and paths stay searchable without its backslash.
	markup = source.Regexp(`[` + regexp.QuoteMeta(markupSigns[1:]) + `]|\b_+|_+\b`)
)

const markupSigns = "_\\`*[]<>&|~$#"

// Code gives any text as one Markdown code span.
func Code(text string) string {
	text = Plain(text)
	if text == "" || strings.ContainsAny(text[:1]+text[len(text)-1:], "` ") {
		text = " " + text + " "
	}
	ticks := ticksAround(text, 1)
	return ticks + text + ticks
}

// Fence gives lines as a fenced Markdown block that they cannot close.
func Fence(language string, lines ...string) []string {
	body := escapeHidden(strings.Join(lines, "\n"))
	ticks := ticksAround(body, 3)
	return each(strings.Split(ticks+language+"\n"+body+"\n"+ticks, "\n"), escapeLogCommand)
}

func ticksAround(text string, least int) string {
	for _, run := range backticks().FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// Prose gives a message as Markdown. What it has in backticks stays code; nothing else is markup, a link or a mention.
func Prose(message string) string {
	var pieces []piece
	for _, p := range splitCode(sentence(message)) {
		if p.code {
			pieces = append(pieces, p)
		} else {
			pieces = append(pieces, splitLive(p.text)...)
		}
	}
	return joinPieces(pieces)
}

// literal gives a path or a title as Markdown, in which even backticks are text.
func literal(text string) string { return joinPieces(splitLive(sentence(text))) }

// piece is a stretch of a message.
type piece struct {
	text string
	code bool
}

// splitCode finds code as Markdown does: between two runs of equally many backticks.
func splitCode(message string) []piece {
	var pieces []piece
	marks := backticks().FindAllStringIndex(message, -1)
	done := 0
	for i, open := range marks {
		if open[0] < done {
			continue
		}
		for _, shut := range marks[i+1:] {
			if shut[1]-shut[0] == open[1]-open[0] {
				code := strings.TrimSpace(message[open[1]:shut[0]])
				pieces = append(pieces, piece{message[done:open[0]], false}, piece{code, true})
				done = shut[1]
				break
			}
		}
	}
	return append(pieces, piece{message[done:], false})
}

func splitLive(text string) []piece {
	if !source.HoldsAnyFold(text, "@", "://", "www.", "#", "gh-") {
		return []piece{{text, false}}
	}
	var pieces []piece
	done := 0
	for _, word := range liveWord().FindAllStringIndex(text, -1) {
		pieces = append(pieces, piece{text[done:word[0]], false}, piece{text[word[0]:word[1]], true})
		done = word[1]
	}
	return append(pieces, piece{text[done:], false})
}

func joinPieces(pieces []piece) string {
	var out strings.Builder
	afterCode := false
	for _, p := range pieces {
		switch {
		case p.text == "":
			continue
		case !p.code && !strings.ContainsAny(p.text, markupSigns):
			out.WriteString(p.text)
		case !p.code:
			out.WriteString(markup().ReplaceAllStringFunc(p.text, func(marks string) string {
				return strings.Repeat(`\`+marks[:1], len(marks))
			}))
		case afterCode: // the backticks of two spans must not touch
			out.WriteString(" " + Code(p.text))
		default:
			out.WriteString(Code(p.text))
		}
		afterCode = p.code
	}
	return out.String()
}
