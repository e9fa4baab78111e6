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

// progress keeps one line up to date during a slow scan. Where it cannot draw, it only logs the wait for a model.
type progress struct {
	out      io.Writer
	isDrawn  bool
	stop     func() // wipes the line
	mutex    sync.Mutex
	line     string
	width    int // of what is on the screen
	reported int // how many judged tests the log has told of
}

func (a *App) startProgress() *progress {
	if _, isScreen := screenWidth(a.Stderr); !isScreen {
		return a.logProgress()
	}
	return showProgress(a.Stderr)
}

func (a *App) logProgress() *progress { return &progress{out: a.Stderr, stop: func() {}} }

// showProgress starts to draw after a second.
func showProgress(w io.Writer) *progress {
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	p := &progress{out: w, isDrawn: true, line: "Reading the project..."}
	p.stop = func() {
		close(stopped)
		drawing.Wait()
		p.locked(p.wipe)
	}
	drawing.Go(func() {
		for wait := time.Second; ; wait = time.Second / 10 {
			select {
			case <-time.After(wait):
				p.locked(p.draw)
			case <-stopped:
				return
			}
		}
	})
	return p
}

func (p *progress) locked(do func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	do()
}

func (p *progress) print(format string, args ...any) {
	_, _ = fmt.Fprintf(p.out, format, args...) // a scan does not fail for its progress
}

func (p *progress) draw() {
	p.width = max(p.width, len(p.line))
	p.print("\r%-*s", p.width, p.line)
}

func (p *progress) wipe() {
	if p.width > 0 {
		p.print("\r%s\r", strings.Repeat(" ", p.width))
		p.width = 0
	}
}

func (p *progress) update(done, total int) {
	p.locked(func() { p.line = fmt.Sprintf("Reviewing: %d of %d files", done, total) })
}

func (p *progress) updateJudged(done, total int) {
	const logEvery = 100
	p.locked(func() {
		if p.line = fmt.Sprintf("Judging: %d of %d tests", done, total); !p.isDrawn && done >= p.reported+logEvery {
			p.print("%s\n", p.line)
			p.reported = done
		}
	})
}

// tell writes a line that stays.
func (p *progress) tell(sentence string) {
	p.locked(func() {
		p.wipe()
		p.print("%s\n", report.Plain(sentence))
	})
}
