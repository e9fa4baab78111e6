package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"e2e-review/cmd/internal/review"
	"e2e-review/report"
	"e2e-review/scanner/source"
)

// fixFlags are the flags with which scan repairs what it finds.
type fixFlags struct{ fix, dryRun bool }

func (f *fixFlags) declare(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.fix, "fix", false, "make the safe repairs, and report what is left")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "print the safe repairs as a patch, and change nothing")
}

func (a *App) fix(ctx context.Context, options *scanOptions, request review.Request, out destination) error {
	if options.writeBaseline != "" {
		return errors.New("--write-baseline cannot go with --fix or --dry-run; fix first, then record what is left")
	}
	if len(options.models) > 0 {
		return errors.New("--model cannot go with --fix or --dry-run; fix first, then ask about what is left")
	}
	if options.dryRun && out.file == "" && out.format.Name != report.Formats[0].Name {
		return errors.New("--dry-run prints a patch; add --output FILE to get a report as well")
	}
	progress := a.startProgress()
	request.Progress = progress.update
	fixes, err := a.Service.Fix(ctx, request, options.dryRun)
	progress.stop()
	if err != nil {
		return err
	}
	if options.dryRun {
		return a.showFixes(fixes, out)
	}
	// A signal ends the run between two files, so that no temporary file is left.
	saving, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	failures, err := fixes.Save(saving)
	interrupted := saving.Err() != nil
	stop()
	a.tellFixes("Fixed", fixes)
	for _, failure := range failures {
		a.tell("e2e-review: %v", failure)
	}
	if interrupted {
		return statusInterrupted
	} else if err != nil {
		return err
	}
	result := fixes.After
	if request.Staged && len(fixes.Files) > 0 { // the commit would still hold the findings
		a.tell("The repairs are not staged yet: `git add` them.")
		result = fixes.Before
	}
	if err := a.write(out, &result.Report); err != nil {
		return err
	} else if len(failures) > 0 {
		return statusNotDone
	}
	return verdict(result)
}

// showFixes prints the patch. Since nothing has changed, the report and the verdict are those of the files as they are.
func (a *App) showFixes(fixes *review.Fixes, out destination) error {
	patch, err := fixes.Patch()
	if err != nil {
		return err
	}
	if _, isScreen := screenWidth(a.Stdout); isScreen {
		patch = plainLines(patch)
	}
	if _, err := io.WriteString(a.Stdout, patch); err != nil {
		return err
	}
	a.tellFixes("Would fix", fixes)
	if out.file != "" {
		if err := a.write(out, &fixes.Before.Report); err != nil {
			return err
		}
	} else {
		a.tellGap(&fixes.Before.Report)
	}
	return verdict(fixes.Before)
}

// plainLines keeps a terminal from obeying what the user's files hold.
func plainLines(text string) string {
	var plain strings.Builder
	for _, line := range source.SplitLines(text) {
		plain.WriteString(report.Plain(line) + "\n")
	}
	return plain.String()
}

func (a *App) tellFixes(verb string, fixes *review.Fixes) {
	for _, left := range fixes.Left {
		a.tell("Left %s at %s:%d: %s.", left.ID, fixes.After.Path(left.File), left.Line, left.Reason)
	}
	a.tell("%s %d finding(s) in %d file(s).", verb, len(fixes.Mended), len(fixes.Files))
}
