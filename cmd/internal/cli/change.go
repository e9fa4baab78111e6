package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"e2e-review/cmd/internal/review"
)

// changeFlags are the flags that ask for diff mode.
type changeFlags struct {
	diff, patch string
	staged      bool
}

func (f *changeFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.diff, "diff", "", "review what `BASE..HEAD` adds, or with BASE alone, what the working tree adds")
	flags.BoolVar(&f.staged, "staged", false, "review the staged change")
	flags.StringVar(&f.patch, "patch", "", "review the unified diff in `FILE`, or - for stdin")
}

// nameChange puts the change that the flags name into a request.
func (f *changeFlags) nameChange(ctx context.Context, request *review.Request, stdin io.Reader) (err error) {
	request.Diff, request.Staged = f.diff, f.staged
	switch f.patch {
	case "":
	case "-":
		request.Patch = &review.Patch{Name: "the patch on stdin"}
		request.Patch.Content, err = untilInterrupt(ctx, func() ([]byte, error) { return io.ReadAll(stdin) })
	default:
		request.Patch = &review.Patch{Name: f.patch}
		request.Patch.Content, err = os.ReadFile(f.patch)
	}
	if err != nil {
		return fmt.Errorf("cannot read the patch: %w", err)
	}
	return nil
}
