package cli

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"e2e-review/scanner/suggest"
)

var completionScripts = map[string]func(*cobra.Command, io.Writer) error{
	"bash":       func(root *cobra.Command, w io.Writer) error { return root.GenBashCompletionV2(w, true) },
	"fish":       func(root *cobra.Command, w io.Writer) error { return root.GenFishCompletion(w, true) },
	"powershell": (*cobra.Command).GenPowerShellCompletionWithDesc,
	"zsh":        (*cobra.Command).GenZshCompletion,
}

// completionCommand stands in for cobra's own, which answers a mistyped shell with its help and status 0.
func (a *App) completionCommand() *cobra.Command {
	shells := slices.Sorted(maps.Keys(completionScripts))
	return &cobra.Command{
		Use:       "completion " + strings.Join(shells, "|"),
		Short:     "Print the completion script for a shell",
		Example:   "  source <(e2e-review completion bash)",
		ValidArgs: shells,
		RunE: func(cmd *cobra.Command, args []string) error {
			shell := strings.Join(args, " ")
			if write := completionScripts[shell]; write != nil {
				return write(cmd.Root(), a.Stdout)
			}
			return suggest.Unknown("shell", shell, shells)
		},
	}
}

// completeIDs completes the last of a list of IDs. It leaves out '#', which starts a comment in a shell.
func (a *App) completeIDs(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var choices []string
	for _, rule := range a.Service.Rules() {
		choices = append(choices, cobra.CompletionWithDesc(beforeLast(typed)+strings.TrimPrefix(rule.ID, "#"), rule.Title))
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}

// completeWithLevels completes the last of a list of levels and IDs.
func (a *App) completeWithLevels(levels ...string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		var choices []string
		for _, level := range levels {
			choices = append(choices, beforeLast(typed)+level)
		}
		ids, directive := a.completeIDs(cmd, args, typed)
		return append(choices, ids...), directive
	}
}

func beforeLast(list string) string { return list[:strings.LastIndex(list, ",")+1] }

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, complete)) // it fails only for a flag that was never declared
}

func oneOf(choices []string) cobra.CompletionFunc {
	return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
}
