package cli

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"e2e-review/report"
	"e2e-review/scanner/steps"
	"e2e-review/scanner/suggest"
)

func (a *App) stepsCommand() *cobra.Command {
	writers := map[string]func(io.Writer, []steps.Test) error{"text": report.StepsText, "json": report.StepsJSON}
	formats := slices.Sorted(maps.Keys(writers))
	var format string
	cmd := &cobra.Command{
		Use:   "steps SPEC[:LINE]...",
		Short: "Print tests as e2e-review reads them",
		Long: `Print each test's set-up, actions and checks in order, through its helpers, with locators and constants filled in.

Nothing is run, and nothing is sent. These steps are what --model shows to a model.`,
		Example: `  e2e-review steps tests/tasks.spec.ts:8`,
		RunE: func(cmd *cobra.Command, specs []string) error {
			write := writers[strings.ToLower(format)]
			if write == nil {
				return suggest.Unknown("format", format, formats)
			} else if len(specs) == 0 {
				return errors.New("name the test to print, as in `e2e-review steps tests/login.spec.ts:12`")
			}
			tests, err := untilInterrupt(cmd.Context(), func() ([]steps.Test, error) { return a.Service.Steps(cmd.Context(), "", targetsOf(specs)) })
			if err != nil {
				return err
			}
			return write(a.Stdout, tests)
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "the `FORMAT`: text, json")
	completeFlag(cmd, "format", oneOf(formats))
	return cmd
}
