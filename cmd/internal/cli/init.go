package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"e2e-review/cmd/internal/setup"
	"e2e-review/report"
)

func (a *App) initCommand() *cobra.Command {
	var request setup.Request
	var yes bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set up the commit hook, the CI job and coding agents",
		Long: `Look at the repository and set up what fits: a commit hook, a GitHub or GitLab job, and the MCP server and skill
for the coding agents in use. It shows what it will write and asks first. It only adds, and a second run changes nothing.`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := refuseEmptyFlags(cmd); err != nil {
				return err
			}
			return a.setUp(cmd.Context(), request, yes)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "write without asking")
	cmd.Flags().StringVar(&request.Action, "action", "", "have GitHub run the action in your copy of e2e-review, at `OWNER/NAME@REF`")
	return cmd
}

func (a *App) setUp(ctx context.Context, request setup.Request, yes bool) error {
	plan, err := setup.NewPlan(ctx, request)
	if err != nil {
		return err
	}
	if err := showPlan(a.Stdout, plan); err != nil {
		return err
	}
	if len(plan.Changes) > 0 && !yes {
		if err := a.confirm(ctx); err != nil {
			return err
		}
	}
	for _, change := range plan.Changes {
		if err := change.Write(); err != nil {
			return fmt.Errorf("cannot write %s: %w", change.Path, err)
		}
		a.tell("Wrote %s", change.Path)
	}
	if len(plan.Refused) > 0 {
		return errors.New("the set-up is not complete: " + strings.Join(plan.Refused, " "))
	}
	return nil
}

func showPlan(w io.Writer, plan *setup.Plan) error {
	screen := terminalFor(w)
	for _, change := range plan.Changes {
		verb := "Add to "
		if change.Before == "" {
			verb = "Create "
		}
		screen.Line(screen.Paint(verb+report.Plain(change.Path), color.Bold) + ": " + change.Purpose)
		showAdded(&screen, change)
		screen.Line("")
	}
	for _, file := range plan.Present {
		screen.Line("Already set up: " + report.Plain(file))
	}
	for _, note := range plan.Notes {
		screen.Paragraph("", "Note: ", note)
	}
	if len(plan.Changes) == 0 {
		screen.Line("Nothing to change.")
	}
	return screen.Flush(w)
}

// showAdded leaves out the file's own lines, since an agent's settings may hold credentials.
func showAdded(screen *report.Terminal, change setup.Change) {
	if change.Summary != "" {
		screen.Line("  " + screen.Paint(change.Summary, color.Faint))
		return
	}
	for line := range strings.Lines(change.Added()) {
		screen.Line(screen.Paint("  + "+report.Plain(strings.TrimRight(line, "\r\n")), color.FgGreen))
	}
}

func (a *App) confirm(ctx context.Context) error {
	if file, isFile := a.Stdin.(*os.File); !isFile || !term.IsTerminal(int(file.Fd())) {
		return errors.New("nothing is written, since there is no terminal to ask on; run `e2e-review init --yes`")
	}
	_, _ = fmt.Fprint(a.Stderr, "Write these files? [y/N] ")                                                      // there is nowhere to report its failure
	answer, _ := untilInterrupt(ctx, func() (string, error) { return bufio.NewReader(a.Stdin).ReadString('\n') }) // no answer is a no
	if word := strings.ToLower(strings.TrimSpace(answer)); word != "y" && word != "yes" {
		return errors.New("nothing is written")
	}
	return nil
}
