package cli

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"e2e-review/cmd/internal/review"
	"e2e-review/scanner/git"
)

func (a *App) preCommitCommand() *cobra.Command {
	var options scanOptions
	cmd := &cobra.Command{
		Use:   "pre-commit [FILE...]",
		Short: "Run as a hook of the pre-commit program",
		Long: `Review what pre-commit is checking: the staged change, the range of --from-ref and --to-ref, or, under
--all-files and --files, the named files in full. Other hooks call "e2e-review scan --staged".`,
		RunE: func(cmd *cobra.Command, files []string) error {
			if err := refuseEmptyFlags(cmd); err != nil {
				return err
			}
			if from, to := os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF"); from != "" && to != "" {
				options.diff = from + "..." + to
				return a.scan(cmd.Context(), &options, nil)
			}
			var err error
			if options.staged, err = a.checksStaged(cmd.Context(), files); err != nil {
				return err
			}
			if options.staged {
				files = nil // a change also reaches specs that it does not touch
			}
			return a.scan(cmd.Context(), &options, files)
		},
	}
	options.outputFlags.declare(cmd)
	options.requestFlags.declare(a, cmd)
	return cmd
}

// checksStaged infers what pre-commit does not say: that it is checking the staged change, and not files of the user's choice.
func (a *App) checksStaged(ctx context.Context, files []string) (bool, error) {
	if len(files) == 0 || os.Getenv("GIT_INDEX_FILE") != "" { // git sets it while committing
		return true, nil
	}
	project, err := a.Service.Open(review.Request{Paths: files, Staged: true})
	if err != nil {
		return false, err
	}
	change, err := project.OpenChange(ctx)
	if err != nil {
		return false, err
	}
	defer change.Close()
	return !slices.ContainsFunc(project.Scope, func(path string) bool {
		return !slices.ContainsFunc(change.Files, func(file git.FileChange) bool { return file.New == path })
	}), nil
}
