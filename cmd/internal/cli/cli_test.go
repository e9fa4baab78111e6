package cli

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"

	"e2e-review/cmd/internal/review"
)

const demo = "../../../testdata/demo"

func endsQuietly(ctx context.Context, t *testing.T, stdout io.Writer, want status) {
	t.Helper()
	var stderr strings.Builder
	app := App{Service: review.New("test"), Stdout: stdout, Stderr: &stderr}
	if got := app.Run(ctx, []string{"scan", demo}); got != int(want) || stderr.Len() > 0 {
		t.Errorf("got status %d and %q", got, stderr.String())
	}
}

func TestInterruptEndsQuietly(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var stdout strings.Builder
	if endsQuietly(ctx, t, &stdout, statusInterrupted); stdout.Len() > 0 {
		t.Errorf("half a review was reported:\n%s", stdout.String())
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := reader.Close(); err != nil {
		t.Fatal(err)
	}
	endsQuietly(t.Context(), t, writer, statusClosedPipe)
	if err := writer.Close(); err != nil {
		t.Error(err)
	}
}

// silentInput is a terminal at which the user presses Ctrl-C instead of typing.
type silentInput struct {
	interrupt func()
	released  <-chan struct{}
}

func (s silentInput) Read([]byte) (int, error) {
	s.interrupt()
	<-s.released
	return 0, io.EOF
}

func TestInterruptEndsTheWaitForAPatch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var output strings.Builder
	app := App{Service: review.New("test"), Stdin: silentInput{cancel, t.Context().Done()}, Stdout: &output, Stderr: &output}
	if got := app.Run(ctx, []string{"scan", demo, "--patch", "-"}); got != int(statusInterrupted) || output.Len() > 0 {
		t.Errorf("got status %d and %q", got, output.String())
	}
}
