package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"e2e-review/cmd/internal/review"
	"e2e-review/scanner/finding"
)

// baselineFlags are the flags with which scan writes a baseline.
type baselineFlags struct {
	writeBaseline string
	acceptNew     bool
}

func (f *baselineFlags) declare(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.writeBaseline, "write-baseline", "", "record the present findings in `FILE`, or shrink the baseline that is there")
	cmd.Flags().BoolVar(&f.acceptNew, "accept-new", false, "let --write-baseline take in findings that are new or worse")
}

func (o *scanOptions) checkBaselineFlags(out destination) error {
	switch {
	case o.writeBaseline == "" && o.acceptNew:
		return errors.New("--accept-new needs --write-baseline FILE")
	case o.writeBaseline != "" && out.file != "" && isSameFile(o.writeBaseline, out.file):
		return fmt.Errorf("--output would overwrite the baseline %q; name another file", o.writeBaseline)
	}
	return nil
}

// tellBaseline says what a baseline holds now, and how it has changed.
func (a *App) tellBaseline(file string, result *review.Result) {
	a.tell("Recorded %d finding(s) in %s.", len(result.Baselined), file)
	if update := result.BaselineUpdate; update != nil {
		for _, names := range update.Renamed {
			a.tell("Followed %s to %s.", result.Path(names[0]), result.Path(names[1]))
		}
		for _, entry := range update.Dropped {
			a.tell("Dropped %s %s in %s, which is no longer found.", entry.Severity, entry.ID, result.Path(entry.File))
		}
		for _, f := range update.TakenIn {
			a.tell("Took in %s %s at %s:%d.", f.Severity, f.ID, result.Path(f.File), f.Line)
		}
		for _, f := range update.LeftOut {
			a.tell("Left out %s %s at %s:%d.", f.Severity, f.ID, result.Path(f.File), f.Line)
		}
		if len(update.LeftOut) > 0 {
			a.tell("%d finding(s) are new or worse, and still count: mend them, or take them in with --accept-new.", len(update.LeftOut))
		}
	}
	if slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Mandatory }) {
		a.tell("A baseline cannot hide a focused test (#7): remove each `.only`.")
	}
}
