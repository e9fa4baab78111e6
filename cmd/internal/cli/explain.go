package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"e2e-review/report"
	"e2e-review/scanner/config"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

var severityMeanings = []struct {
	severity finding.Severity
	meaning  string
}{
	{finding.P0, "the test stays green while the feature is broken"},
	{finding.P1, "the test can fail, but is flaky, misleading or hard to diagnose"},
	{finding.P2, "upkeep"},
}

func (a *App) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "explain [ID]",
		Short:             "List the patterns, or explain one with a bad and a good example",
		Example:           "  e2e-review explain\n  e2e-review explain 4f",
		ValidArgsFunction: a.completeIDs,
		RunE: func(_ *cobra.Command, args []string) error {
			ids, err := a.Service.Rules().ExpandAll(args)
			if err != nil {
				return err
			}
			screen := terminalFor(a.Stdout)
			if len(ids) == 0 {
				listRules(&screen, a.Service.Rules())
			}
			for i, id := range ids {
				if i > 0 {
					screen.Line("")
				}
				showPage(&screen, a.Service.Help(id))
			}
			return screen.Flush(a.Stdout)
		},
	}
}

func listRules(screen *report.Terminal, rules config.Catalogue) {
	nameWidth := 0
	for _, rule := range rules {
		nameWidth = max(nameWidth, len(rule.Name))
	}
	for _, group := range severityMeanings {
		screen.Line(screen.Paint(fmt.Sprintf("%s: %s", group.severity, group.meaning), color.Bold))
		for _, rule := range slices.DeleteFunc(slices.Clone(rules), func(rule finding.Rule) bool { return rule.Severity != group.severity }) {
			screen.Line(fmt.Sprintf("  %-5s %s  %s", rule.ID, screen.Paint(fmt.Sprintf("%-*s", nameWidth, rule.Name), color.Faint), rule.Title))
		}
		screen.Line("")
	}
	screen.Line("More on a pattern: e2e-review explain 4f")
}

var boldLabel = source.Regexp(`^- \*\*([^*]+)\*\*`)

// showPage lays out a page of the manual, which is our own plain Markdown.
func showPage(screen *report.Terminal, markdown string) {
	inCode := false
	for line := range strings.SplitSeq(strings.TrimSpace(markdown), "\n") {
		marks, heading, _ := strings.Cut(line, " ")
		switch {
		case strings.HasPrefix(line, "```"):
			inCode = !inCode
		case line == "":
			screen.Line("")
		case inCode:
			screen.Line("      " + screen.Paint(line, color.FgCyan))
		case marks == "#" || marks == "##":
			screen.Line(screen.Paint(heading, color.Bold))
		default:
			screen.Line("  " + boldLabel().ReplaceAllString(line, "$1"))
		}
	}
}
