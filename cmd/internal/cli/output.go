package cli

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"e2e-review/report"
	"e2e-review/scanner/suggest"
)

// outputFlags are the flags that say how and where to report. Any command that reports can declare them.
type outputFlags struct {
	format, output string
	all            bool
	formats        []report.Format // nil for those of a review
}

// destination is a checked outputFlags.
type destination struct {
	format report.Format
	file   string // "" for stdout
	all    bool
}

func (f *outputFlags) declare(cmd *cobra.Command) {
	if f.formats == nil {
		f.formats = report.Formats
	}
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", f.formats[0].Name, "the report's `FORMAT`: "+strings.Join(formatNames(f.formats), ", "))
	flags.StringVar(&f.output, "output", "", "write the report to `FILE` instead of stdout")
	flags.BoolVar(&f.all, "all", false, "show every finding, and shorten no list")
	completeFlag(cmd, "format", oneOf(formatNames(f.formats)))
}

func formatNames(formats []report.Format) []string {
	var names []string
	for _, format := range formats {
		names = append(names, format.Name)
	}
	return names
}

func (f *outputFlags) destination() (destination, error) {
	index := slices.Index(formatNames(f.formats), strings.ToLower(f.format))
	if index < 0 {
		return destination{}, suggest.Unknown("format", f.format, formatNames(f.formats))
	}
	out := destination{format: f.formats[index], all: f.all}
	if f.output != "-" {
		out.file = f.output
	}
	return out, out.check()
}

// write reports a review. If the report is not for reading at the terminal, stderr gets a summary.
func (a *App) write(out destination, r *report.Report) error {
	r.All = out.all
	var err error
	if out.file == "" {
		screen := terminalFor(a.Stdout)
		r.Color, r.Width = screen.Color, screen.Width
		err = out.format.Write(a.Stdout, r)
	} else if err = writeFile(out, r); err == nil {
		a.tell("%s (report in %s)", report.Summarize(r.Review).Line(), out.file)
	}
	if err == nil {
		a.tellGap(r)
	}
	return err
}

func (a *App) tellGap(r *report.Report) {
	if gap, incomplete := r.FirstGap(); incomplete {
		a.tell("e2e-review: the review is incomplete: %s", gap)
	}
}

func writeFile(out destination, r *report.Report) error {
	var content bytes.Buffer
	if err := out.format.Write(&content, r); err != nil {
		return err
	}
	if err := out.save(content.Bytes()); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}
