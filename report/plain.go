package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"e2e-review/scanner/finding"
)

// How many characters of users' text, and how many items of a list, are shown.
const (
	titleLimit    = 200
	sentenceLimit = 1000
	sourceLimit   = 160
	evidenceLimit = 8
)

// hidden reports whether a character steers a terminal, reorders text or hides it.
func hidden(c rune) bool {
	const firstTag, lastTag = 0xE0000, 0xE007F
	return unicode.In(c, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || firstTag <= c && c <= lastTag
}

func isPlainASCII(c rune) bool { return ' ' <= c && c <= '~' || c == '\n' || c == '\t' }

// CI runners obey these markers anywhere in a line of their log.
var logCommands = strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`)

// escapeHidden spells out hidden characters, other than tabs and line feeds, as JSON and JavaScript would.
func escapeHidden(text string) string {
	var out strings.Builder
	copied := 0
	for i, c := range text {
		if isPlainASCII(c) || !hidden(c) {
			continue
		}
		out.WriteString(text[copied:i])
		copied = i + utf8.RuneLen(c)
		for _, unit := range utf16.AppendRune(nil, c) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	if text = out.String() + text[copied:]; strings.Contains(text, "##") {
		text = logCommands.Replace(text)
	}
	if !utf8.ValidString(text) {
		text = string([]rune(text))
	}
	return text
}

// escapeLogCommand keeps GitHub Actions from running a line of its log as a command.
func escapeLogCommand(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", `\::`, 1)
	}
	return line
}

var lineBreaks = strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ")

// Plain makes any text one line that a terminal or a CI log shows and does not obey.
func Plain(text string) string { return escapeHidden(lineBreaks.Replace(text)) }

func sentence(text string) string { return Plain(Clip(text, sentenceLimit)) }

// Clip shortens a text to a number of characters.
func Clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

// excerpt splits a finding's source line at its span, trimming it around the span to about limit characters.
func excerpt(f finding.Finding, limit int) (before, span, after string) {
	line := []rune(f.Source)
	start, end := min(max(f.Column+f.ColumnShift-1, 0), len(line)), len(line)
	if f.EndLine == f.Line {
		end = min(max(f.EndColumn+f.EndColumnShift-1, start), len(line))
	}
	lead := []rune(strings.TrimLeftFunc(string(line[:start]), unicode.IsSpace))
	if room := max(limit/4, limit-(len(line)-start)); len(lead) > room {
		lead = append([]rune("…"), lead[len(lead)-room+1:]...)
	}
	room := limit - len(lead)
	if end-start >= room {
		return string(lead), Clip(string(line[start:end]), room), ""
	}
	return string(lead), string(line[start:end]), Clip(string(line[end:]), room-(end-start))
}

func sourceLine(f finding.Finding) string {
	before, span, after := excerpt(f, sourceLimit)
	return before + span + after
}

// repairDiff gives a finding's repair as removed and added lines, or nothing when it is too large to read.
func repairDiff(f finding.Finding) []string {
	const maxLines, maxLength = 40, 400
	if f.Repair == nil {
		return nil
	}
	var lines []string
	var sides [][2]string // without the lines that stay, as between an import and its use
	before := strings.TrimSuffix(f.Repair.Before, "\n") + "\n"
	for _, edit := range udiff.Lines(before, strings.TrimSuffix(f.Repair.After, "\n")+"\n") {
		sides = append(sides, [2]string{"-", before[edit.Start:edit.End]}, [2]string{"+", edit.New})
	}
	for _, side := range sides {
		for line := range strings.Lines(side[1]) {
			if len(line) > maxLength || len(lines) == maxLines {
				return nil
			}
			lines = append(lines, side[0]+escapeHidden(strings.TrimRight(line, "\r\n")))
		}
	}
	return lines
}
