// Package cli is the command line: one file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"syscall"

	"github.com/spf13/cobra"

	"e2e-review/cmd/internal/review"
	"e2e-review/report"
)

// App is what every command works with.
type App struct {
	Service        *review.Service
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// status is an exit status. As an error, it ends a command without a further message.
type status int

const (
	statusClean       status = 0
	statusFindings    status = 1
	statusNotDone     status = 2
	statusInterrupted status = 130
	statusClosedPipe  status = 141
)

func (s status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Run runs a command line and gives its exit status.
func (a *App) Run(ctx context.Context, args []string) int {
	const windowsClosedPipe = syscall.Errno(232)
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	err := root.ExecuteContext(ctx)
	code, said := errors.AsType[status](err)
	switch {
	case ctx.Err() != nil:
		code = statusInterrupted
	case err == nil:
		code = statusClean
	case errors.Is(err, syscall.EPIPE), errors.Is(err, windowsClosedPipe):
		code = statusClosedPipe
	case !said:
		a.tell("e2e-review: %v", err)
		code = statusNotDone
	}
	return int(code)
}

// tell writes one line to stderr.
func (a *App) tell(format string, args ...any) {
	_, _ = fmt.Fprintln(a.Stderr, report.Plain(fmt.Sprintf(format, args...))) // there is nowhere to report its failure
}

func (a *App) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "e2e-review",
		Short: "Finds Playwright and Cypress tests that stay green while their feature is broken",
		Example: `  e2e-review scan            review the current folder
  e2e-review explain 4f      read about one pattern`,
		Version:       a.Service.Version,
		Args:          unknownCommand,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error { // a gate that forgot its command must not look green
			cmd.SetOut(a.Stderr)
			return errors.Join(cmd.Help(), statusNotDone)
		},
	}
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetVersionTemplate("e2e-review {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	root.AddCommand(
		a.scanCommand(),
		a.initCommand(),
		a.explainCommand(),
		a.stepsCommand(),
		a.lspCommand(),
		a.mcpCommand(),
		a.verifyCommand(),
		a.healCommand(),
		a.runCommand(),
		a.generateCommand(),
		a.doctorCommand(),
		a.mergeCommand(),
		a.commentCommand(),
		a.preCommitCommand(),
		a.versionCommand(),
		a.completionCommand(),
	)
	return root
}

func (a *App) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  noArguments,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(a.Stdout, "e2e-review", a.Service.Version)
			return err
		},
	}
}

// untilInterrupt stops waiting for something that writes nothing, so that Ctrl-C ends the process at once.
func untilInterrupt[T any](ctx context.Context, do func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = do()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
