// Package lsp is the language server: diagnostics, quick fixes and explanations for the files that an editor has open.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"e2e-review/cmd/internal/review"
)

// pause is how long the typing must stop before the files that are not open are analysed again.
const pause = 400 * time.Millisecond

// ErrNoShutdown says that the editor went away without asking the server to shut down.
var ErrNoShutdown = errors.New("the editor ended the session without a shutdown request")

// server handles one message at a time, so that its state needs no lock.
type server struct {
	*workspace
	inbox     chan *jsonrpc2.Request
	interrupt atomic.Pointer[context.CancelFunc] // ends the work of a pause

	watches, shutDown bool
	drained           bool  // the input has ended, and all of it is handled
	unreadable        error // why it ended
}

// halfOpen holds back the end of the input, at which the connection would close with messages still unanswered.
type halfOpen struct {
	jsonrpc2.ObjectStream
	ended func(error)
}

func (h halfOpen) ReadObject(v any) error {
	err := h.ObjectStream.ReadObject(v)
	if err != nil {
		h.ended(err)
	}
	return err
}

// Serve speaks to one editor until it exits.
func Serve(ctx context.Context, service *review.Service, editor io.ReadWriteCloser) error {
	const backlog = 256
	s := &server{inbox: make(chan *jsonrpc2.Request, backlog)}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stream := halfOpen{jsonrpc2.NewBufferedStream(editor, jsonrpc2.VSCodeObjectCodec{}), func(err error) {
		s.unreadable = err
		close(s.inbox)
		<-ctx.Done()
	}}
	s.workspace = newWorkspace(service, jsonrpc2.NewConn(ctx, stream, s))
	for s.next(ctx) {
	}
	if s.drained && !errors.Is(s.unreadable, io.EOF) {
		return fmt.Errorf("cannot read the editor's message: %w", s.unreadable)
	}
	if !s.shutDown {
		return ErrNoShutdown
	}
	return nil
}

// Handle takes a message from the connection's own goroutine.
func (s *server) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	s.inbox <- request
	if cancel := s.interrupt.Load(); cancel != nil {
		(*cancel)()
	}
}

// next handles one message or one pause, and reports whether to go on. Edits that have queued up are reviewed as one.
func (s *server) next(ctx context.Context) bool {
	if len(s.inbox) > 0 {
		return s.handle(ctx, <-s.inbox)
	}
	s.update(ctx)
	var paused <-chan time.Time
	if s.needsReview {
		paused = time.After(pause)
	}
	select {
	case request, more := <-s.inbox:
		s.drained = !more
		return more && s.handle(ctx, request)
	case <-paused:
		work, cancel := context.WithCancel(ctx)
		defer cancel()
		s.interrupt.Store(&cancel)
		s.reviewAll(work)
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *server) handle(ctx context.Context, request *jsonrpc2.Request) bool {
	var p params
	var result any
	var failure *jsonrpc2.Error
	if request.Params != nil {
		if err := json.Unmarshal(*request.Params, &p); err != nil {
			failure = &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
	}
	if request.Notif {
		if failure == nil {
			s.notice(ctx, request.Method, p)
		}
		return request.Method != "exit"
	}
	if failure == nil {
		result, failure = s.answer(ctx, request.Method, p)
	}
	// A reply fails only when the editor has gone, which the loop sees next.
	if failure != nil {
		_ = s.conn.ReplyWithError(ctx, request.ID, failure)
	} else {
		_ = s.conn.Reply(ctx, request.ID, result)
	}
	return true
}

func (s *server) answer(ctx context.Context, method string, p params) (any, *jsonrpc2.Error) {
	const fullText = 1
	if s.shutDown {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server is shut down"}
	}
	s.update(ctx)
	switch method {
	case "initialize":
		s.watches = p.Capabilities.Workspace.DidChangeWatchedFiles.DynamicRegistration
		return object{
			"serverInfo": object{"name": name, "version": s.service.Version},
			"capabilities": object{
				"positionEncoding":   "utf-16",
				"textDocumentSync":   object{"openClose": true, "change": fullText, "save": true},
				"codeActionProvider": object{"codeActionKinds": []string{quickFix}},
				"hoverProvider":      true,
			},
		}, nil
	case "shutdown":
		s.shutDown, s.needsReview = true, false
		return nil, nil
	case "textDocument/codeAction":
		return s.documents[p.TextDocument.URI].actions(p.Range, p.Context.Only), nil
	case "textDocument/hover":
		return s.documents[p.TextDocument.URI].hover(p.Position, s.service.Help), nil
	}
	return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "no such method: " + method}
}

func (s *server) notice(ctx context.Context, method string, p params) {
	switch document := p.TextDocument; method {
	case "initialized":
		if s.watches {
			watcher := object{"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": object{
				"watchers": []object{{"globPattern": "**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,json}"}, {"globPattern": "**/.git/logs/HEAD"}}, // the log grows with each commit
			}}
			// Without watchers, opening and saving still bring changes to light.
			_, _ = s.conn.DispatchCall(ctx, "client/registerCapability", object{"registrations": []object{watcher}})
		}
	case "textDocument/didOpen":
		s.open(ctx, document.URI)
		s.edit(document.URI, document.Version, document.Text)
	case "textDocument/didChange":
		if changes := p.ContentChanges; len(changes) > 0 {
			s.edit(document.URI, document.Version, changes[len(changes)-1].Text)
		}
	case "textDocument/didClose":
		s.close(ctx, document.URI)
	case "textDocument/didSave", "workspace/didChangeWatchedFiles":
		s.needsReview, s.diskChanged = true, true
	}
}
