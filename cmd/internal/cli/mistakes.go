package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"e2e-review/report"
	"e2e-review/scanner/suggest"
)

// unknownCommand refuses a first word that names no command.
func unknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if _, err := os.Stat(args[0]); err == nil {
		return fmt.Errorf("unknown command %q; did you mean `e2e-review scan %s`?", args[0], args[0])
	}
	var names []string
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			names = append(names, cmd.Name())
		}
	}
	return suggest.Unknown("command", args[0], names)
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("`%s` takes no argument, but got %q", cmd.CommandPath(), args[0])
	}
	return nil
}

// flagError adds what the user probably meant to an error of the flag parser.
func flagError(cmd *cobra.Command, err error) error {
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		hint := ""
		if kind, _ := pflag.UnquoteUsage(missing.GetFlag()); kind == "IDS" || kind == "LIST" {
			hint = " (leave out the # of an ID, or quote it: a shell takes it for a comment)"
		}
		return fmt.Errorf("--%s needs a value%s", missing.GetFlag().Name, hint)
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	name, typed := unknown.GetSpecifiedName(), "--"+unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		name, _, _ = strings.Cut(letters, "=")
		typed = "-" + name
	}
	if meant := meantFlag(cmd, name); meant != "" {
		return fmt.Errorf("unknown flag %s; did you mean `%s`?", typed, meant)
	}
	return fmt.Errorf("unknown flag %s; `%s --help` lists the flags", typed, cmd.CommandPath())
}

func meantFlag(cmd *cobra.Command, name string) string {
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if slices.Contains(names, "format") && slices.Contains(formatNames(report.Formats), name) {
		return "--format " + name
	}
	for _, sub := range cmd.Commands() {
		if sub.Name() == "scan" && sub.Flags().Lookup(name) != nil {
			return sub.CommandPath() + " --" + name
		}
	}
	if meant := suggest.Closest(name, names); meant != "" {
		return "--" + meant
	}
	return ""
}
