package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"e2e-review/report"
)

// screenWidth gives the width of the terminal behind a writer, if it is one that can be drawn on.
func screenWidth(w io.Writer) (width int, isScreen bool) {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0, false
	}
	width, _, err := term.GetSize(int(file.Fd()))
	return width, err == nil
}

// terminalFor gives the colour and width that suit a writer.
func terminalFor(w io.Writer) report.Terminal {
	width, color := screenWidth(w)
	if forced := os.Getenv("FORCE_COLOR"); forced != "" {
		color = forced != "0" && forced != "false"
	}
	return report.Terminal{Color: color && os.Getenv("NO_COLOR") == "", Width: width}
}

// progress keeps one line up to date during a slow scan.
type progress struct {
	mutex       sync.Mutex
	done, total int
	stop        func() // wipes the line
}

func (a *App) startProgress() *progress {
	if _, isScreen := screenWidth(a.Stderr); !isScreen {
		return &progress{stop: func() {}}
	}
	return showProgress(a.Stderr)
}

// showProgress starts to draw after a second.
func showProgress(w io.Writer) *progress {
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	p := &progress{stop: func() {
		close(stopped)
		drawing.Wait()
	}}
	drawing.Go(func() {
		widest := 0
		for wait := time.Second; ; wait = time.Second / 10 {
			select {
			case <-time.After(wait):
				line := p.line()
				widest = max(widest, len(line))
				_, _ = fmt.Fprintf(w, "\r%-*s", widest, line) // a scan does not fail for its progress
			case <-stopped:
				if widest > 0 {
					_, _ = io.WriteString(w, "\r"+strings.Repeat(" ", widest)+"\r")
				}
				return
			}
		}
	})
	return p
}

func (p *progress) update(done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done, p.total = done, total
}

func (p *progress) line() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.total == 0 {
		return "Reading the project..."
	}
	return fmt.Sprintf("Reviewing: %d of %d files", p.done, p.total)
}
