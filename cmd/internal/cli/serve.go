package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"e2e-review/cmd/internal/lsp"
	"e2e-review/cmd/internal/mcp"
)

// stdio is a server's connection to its client.
type stdio struct {
	io.Reader
	io.Writer
}

func (stdio) Close() error { return nil }

func (a *App) lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve diagnostics and quick fixes to an editor, over stdin and stdout",
		Args:  noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := lsp.Serve(cmd.Context(), a.Service, stdio{a.Stdin, a.Stdout})
			if errors.Is(err, lsp.ErrNoShutdown) {
				return status(1) // as the protocol asks
			}
			return err
		},
	}
	// Client libraries add these of their own accord.
	cmd.Flags().Bool("stdio", true, "use stdin and stdout, as it always does")
	cmd.Flags().Int("clientProcessId", 0, "ignored: the server ends with its input")
	return cmd
}

func (a *App) mcpCommand() *cobra.Command {
	var options mcp.Options
	cmd := &cobra.Command{
		Use:   "mcp [FOLDER]",
		Short: "Serve reviews to a coding agent, over stdin and stdout",
		Long: `Serve reviews to a coding agent with the Model Context Protocol, over stdin and stdout.

It reads only the project that holds the folder, by default the current one, and writes nothing.
Only with --allow-run does it offer the verify, heal, run and generate tools, which RUN THE PROJECT'S CODE.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if options.AllowRun {
				if options.Chromium, err = findChromium(""); err != nil {
					return err
				}
			}
			return mcp.Serve(cmd.Context(), a.Service, append(args, ".")[0], options, stdio{a.Stdin, a.Stdout})
		},
	}
	cmd.Flags().BoolVar(&options.AllowRun, "allow-run", false, "let the agent run the project's Playwright tests against faults")
	return cmd
}
