package report

import (
	"io"
	"strings"

	"github.com/fatih/color"
	"github.com/rivo/uniseg"
)

// Terminal collects lines for a person to read.
type Terminal struct {
	Color bool
	Width int // in cells; 0 never wraps
	lines []string
}

// Paint colours text, if colour is on.
func (t *Terminal) Paint(text string, attributes ...color.Attribute) string {
	if !t.Color || text == "" {
		return text
	}
	style := color.New(attributes...)
	style.EnableColor()
	return style.Sprint(text)
}

// Line adds a line. Users' text in it must have been through Plain.
func (t *Terminal) Line(line string) { t.lines = append(t.lines, escapeLogCommand(line)) }

// Paragraph adds a labelled message, wrapped, with its code coloured. It adds nothing for an empty message.
func (t *Terminal) Paragraph(indent, label, message string) {
	const widest = 110
	if message == "" {
		return
	}
	start := len(indent + label)
	line, used, inCode := indent+t.Paint(label, color.Bold), start, false
	for i, word := range strings.Split(sentence(message), " ") {
		cells := 0
		if t.Width > 0 {
			cells = uniseg.StringWidth(word)
		}
		if t.Width > 0 && used > start && used+1+cells > min(t.Width, widest) {
			t.Line(line)
			line, used = strings.Repeat(" ", start), start
		} else if i > 0 {
			line, used = line+" ", used+1
		}
		used += cells
		for part := range strings.SplitAfterSeq(word, "`") {
			body, tick := strings.CutSuffix(part, "`")
			switch {
			case inCode:
				line += t.Paint(part, color.FgCyan)
			case tick:
				line += body + t.Paint("`", color.FgCyan)
			default:
				line += part
			}
			inCode = inCode != tick
		}
	}
	t.Line(line)
}

// Flush writes the lines.
func (t *Terminal) Flush(w io.Writer) error { return writeLines(w, t.lines) }
