package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"e2e-review/cmd/internal/review"
	"e2e-review/llm"
)

func (a *App) doctorCommand() *cobra.Command {
	var options taskOptions
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say what is ready for verify, heal, run and generate, and how to mend the rest",
		Long: `Try git, Node, the Playwright config and its specs, Playwright, a browser, the app, and each --model by one real call.

` + taskWarning + `

Exit status: 0 all is ready, 1 something is not.`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd, &options) },
	}
	cmd.Flags().StringVar(&options.url, "url", "", "open this `URL` (default: the config's baseURL)")
	cmd.Flags().StringArrayVar(&options.models, "model", nil, "make one call to this model: `SPEC` is as for scan; repeat it for more")
	options.declareForBrowser(cmd)
	return cmd
}

func (a *App) doctor(cmd *cobra.Command, options *taskOptions) error {
	ctx, stop, err := a.prepare(cmd, options)
	if err != nil {
		return err
	}
	defer stop()
	var clients []*llm.Client
	for _, spec := range options.models {
		client, err := llm.New([]string{spec}, llm.Options{MaxCalls: 1, Timeout: 2 * time.Minute})
		if err != nil {
			return err
		}
		clients = append(clients, client)
	}
	all, err := a.Service.Doctor(ctx, options.TaskRequest, options.url)
	if err != nil {
		return err
	}
	for _, client := range clients {
		all = append(all, review.ModelReadiness(ctx, client))
	}
	var lines []string
	for _, each := range all {
		lines = append(lines, fmt.Sprintf("%-9s %-10s  %s", "["+each.State+"]", each.Name, each.Detail))
	}
	isReady := !slices.ContainsFunc(all, func(each review.Readiness) bool { return each.State != review.Ready })
	if err := a.show(options.format, map[string]any{"ready": isReady, "checks": all}, lines); err != nil || isReady {
		return err
	}
	return statusFindings
}
