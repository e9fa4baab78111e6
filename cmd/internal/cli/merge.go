package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"e2e-review/report"
)

func (a *App) mergeCommand() *cobra.Command {
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "merge REPORT.json...",
		Short: "Join the JSON reports of verify's shards into one report",
		Long: `Join the JSON reports of "verify --shard" into one report of any format. It needs only those files.

The exit status is that of verify, and 2 if a shard is missing.`,
		Example: `  e2e-review merge shard-*.json --format markdown`,
		RunE: func(cmd *cobra.Command, files []string) error {
			if err := refuseEmptyFlags(cmd); err != nil {
				return err
			}
			return a.merge(files, &output)
		},
	}
	output.declare(cmd)
	return cmd
}

func (a *App) merge(files []string, output *outputFlags) error {
	if len(files) == 0 {
		return errors.New("name the shards' reports, as in `e2e-review merge shard-1.json shard-2.json`")
	}
	out, err := output.destination()
	if err != nil {
		return err
	}
	var shards []report.Document
	for _, file := range files {
		if out.file != "" && isSameFile(file, out.file) {
			return fmt.Errorf("--output would overwrite %q, which is one of the shards", file)
		}
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		shard, err := report.ReadShard(content)
		if err != nil {
			return fmt.Errorf("cannot merge %q: %w", file, err)
		}
		shards = append(shards, shard)
	}
	merged, err := report.Merge(shards, a.Service.Rules())
	if err != nil {
		return err
	}
	merged.Help = a.Service.Help
	return a.writeVerdicts(out, merged)
}
