package task

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"

	"e2e-review/browser/capture"
	"e2e-review/browser/steps"
)

// command is the typedef of the same name in runtime/commands.cjs.
type command struct {
	Kind      string       `json:"kind"`
	Code      string       `json:"code"`
	Search    *search      `json:"search"`
	Address   string       `json:"address"`
	Attribute string       `json:"attribute"`
	Point     *steps.Point `json:"point"`
	Bounds    *bounds      `json:"bounds"`
}

// bounds is the typedef of the same name in runtime/confinement.cjs.
type bounds struct {
	Origins []string `json:"origins"`
	Hosts   []string `json:"hosts"`
}

// search is the typedef of the same name in runtime/blind-spots.cjs.
type search struct {
	Target       string `json:"target"`
	Scope        string `json:"scope"`
	Document     string `json:"document"`
	IsByText     bool   `json:"isByText"`
	WantsAbsence bool   `json:"wantsAbsence"`
}

// greeting is the first reply, which comes once the fixtures are ready.
type greeting struct {
	Unset   []string // of the task's variables
	BaseURL string
	Opened  string            // where the fixtures have left the page
	Named   map[string]string // as in steps.Printer
	Methods map[string]int    // those of the fixtures, such as "tasksPage.add", with their numbers of parameters
}

// reply has its secrets masked.
type reply struct {
	Failure   string // the app is not as the step expects
	Problem   string // the step says nothing of the app
	BlindSpot string // why a missing element may be there all the same

	URL, Snapshot, Value string
	Page                 *capture.Page
	Sent                 []capture.Request // those that have ended since the last reply
	Thrown               []string
	Unanswered           []string // writes
	Picture              []byte
	Step                 *steps.Step // for a point
	Count                int
	Dismissed            []string // dialogs, such as `confirm("Sure?")`
	KeptFrom             []string // origins outside the bounds
}

// plain prints the code that runs, and that results show.
var plain = steps.Printer{Quote: '\'', Page: "page", Expect: "expect"}

func searchFor(l *steps.Locator, wantsAbsence bool) *search {
	if l == nil {
		return nil
	}
	framed := l
	for framed.Frame == "" && framed.Within != nil {
		framed = framed.Within
	}
	document := &steps.Locator{CSS: ":root", Within: framed.Within, Frame: framed.Frame}
	scope := l.Within
	if framed == l {
		scope = document
	}
	return &search{plain.Locator(l), plain.Locator(scope), plain.Locator(document), l.Text != "", wantsAbsence}
}

// link is the way to the page that one test lends.
type link struct {
	folder string
	sent   int
}

func (l *link) send(c command) error {
	l.sent++
	text, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return atomic.WriteFile(filepath.Join(l.folder, fmt.Sprint(l.sent, ".command")), bytes.NewReader(text))
}

// receive waits for the reply to the last command.
func (l *link) receive(ctx context.Context, into any) error {
	for {
		if text, err := os.ReadFile(filepath.Join(l.folder, fmt.Sprint(l.sent, ".reply"))); err == nil {
			return json.Unmarshal(text, into)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(20 * time.Millisecond):
		}
	}
}
