package git

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"strings"
	"sync"

	"e2e-review/scanner/source"
)

// errNoObject is not fs.ErrNotExist: a listed file whose content git lacks must not pass for a deleted one.
var errNoObject = errors.New("git does not have the object")

// objectReader serves every object through one `git cat-file --batch`, started on first use.
type objectReader struct {
	repository *repository

	lock    sync.Mutex
	process *exec.Cmd
	queries io.WriteCloser
	answers *bufio.Reader
	closed  bool
}

// read gives the ID and content of the object that name stands for.
// Names go to git's standard input, so none can be taken for an option.
func (o *objectReader) read(name string) (id string, content []byte, err error) {
	if strings.ContainsAny(name, "\r\n\x00") {
		return "", nil, errNoObject
	}
	o.lock.Lock()
	defer o.lock.Unlock()
	if err := o.start(); err != nil {
		return "", nil, err
	}
	header, err := o.ask(name)
	if err != nil {
		// Git dies on an object that a partial clone lacks, and on some malformed names.
		o.stop()
		return "", nil, cmp.Or(o.repository.ctx.Err(), errNoObject)
	}
	var kind string
	var size int64
	if _, err := fmt.Sscanf(header, "%s %s %d\n", &id, &kind, &size); err != nil {
		return "", nil, errNoObject
	}
	if err := source.CheckSize(name, size); err != nil {
		o.stop() // cheaper than reading it to its end
		return id, nil, err
	}
	content = make([]byte, size+1) // a newline follows
	if _, err := io.ReadFull(o.answers, content); err != nil {
		o.stop()
		return "", nil, fmt.Errorf("git cat-file: %w", err)
	}
	return id, content[:size], nil
}

func (o *objectReader) ask(name string) (header string, err error) {
	if _, err := io.WriteString(o.queries, name+"\n"); err != nil {
		return "", err
	}
	return o.answers.ReadString('\n')
}

func (o *objectReader) start() error {
	if o.closed {
		return fs.ErrClosed
	}
	if o.process != nil {
		return nil
	}
	process := o.repository.command("cat-file", "--batch")
	queries, err := process.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	o.process, o.queries, o.answers = process, queries, bufio.NewReaderSize(answers, 64<<10)
	return nil
}

func (o *objectReader) stop() {
	if o.process == nil {
		return
	}
	// It only reads, so how it ends does not matter.
	_ = o.queries.Close()
	_ = o.process.Process.Kill()
	_ = o.process.Wait()
	o.process = nil
}

func (o *objectReader) close() {
	o.lock.Lock()
	defer o.lock.Unlock()
	o.stop()
	o.closed = true
}
