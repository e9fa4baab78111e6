package lsp

import (
	"context"
	"path/filepath"
	"reflect"

	"github.com/sourcegraph/jsonrpc2"

	"e2e-review/cmd/internal/review"
	"e2e-review/scanner/suite"
)

const name = "e2e-review"

// workspace is the open files, in any number of projects.
type workspace struct {
	service   *review.Service
	conn      *jsonrpc2.Conn
	projects  map[string]*review.Live // by root
	documents map[string]*document    // by URI
	failures  map[string]string       // by root: the error that the user has been shown

	needsReview, diskChanged bool // there is work for the next pause
}

func newWorkspace(service *review.Service, conn *jsonrpc2.Conn) *workspace {
	return &workspace{
		service: service, conn: conn,
		projects: map[string]*review.Live{}, documents: map[string]*document{}, failures: map[string]string{},
	}
}

func (w *workspace) open(ctx context.Context, uri string) {
	absolute, isFile := pathOf(uri)
	if !isFile || !suite.IsSource(filepath.ToSlash(absolute)) {
		return
	}
	root, path, err := review.Place(absolute)
	if w.report(ctx, absolute, err); err != nil {
		return
	}
	if w.projects[root] == nil {
		w.projects[root] = w.service.Live(root)
	}
	w.documents[uri], w.diskChanged = &document{uri: uri, project: w.projects[root], path: path}, true
}

func (w *workspace) edit(uri string, version int, text string) {
	if d := w.documents[uri]; d != nil {
		d.version, d.text, d.shown, w.needsReview = version, text, false, true
		d.marks = nil // their places no longer hold
		d.project.Set(d.path, append([]byte{}, text...))
	}
}

func (w *workspace) close(ctx context.Context, uri string) {
	if d := w.documents[uri]; d != nil {
		d.project.Set(d.path, nil)
		delete(w.documents, uri)
		w.needsReview, w.diskChanged = true, true
		w.publish(ctx, d, nil)
	}
}

// update reviews what has been edited.
func (w *workspace) update(ctx context.Context) {
	for root, project := range w.projects {
		if err := project.Update(ctx, w.show(ctx)); err != nil {
			w.report(ctx, root, err)
		}
	}
}

// reviewAll brings every open file's review up to that of a scan.
func (w *workspace) reviewAll(ctx context.Context) {
	for root, project := range w.projects {
		if w.diskChanged {
			project.Refresh()
		}
		if err := project.ReviewAll(ctx, w.show(ctx)); ctx.Err() == nil {
			w.report(ctx, root, err)
		}
	}
	w.needsReview, w.diskChanged = ctx.Err() != nil, false
}

func (w *workspace) show(ctx context.Context) func(review.FileReview) {
	return func(reviewed review.FileReview) {
		for _, d := range w.documents {
			if d.project.Root == reviewed.Root && d.path == reviewed.Path {
				w.publish(ctx, d, marksOf(reviewed, d.text))
			}
		}
	}
}

func (w *workspace) publish(ctx context.Context, d *document, marks []mark) {
	before := d.diagnostics()
	if d.marks = marks; d.shown && reflect.DeepEqual(before, d.diagnostics()) {
		return
	}
	d.shown = true
	w.notify(ctx, "textDocument/publishDiagnostics", object{"uri": d.uri, "version": d.version, "diagnostics": d.diagnostics()})
}

// report shows why a place cannot be reviewed, once. No error means that it can again.
func (w *workspace) report(ctx context.Context, place string, err error) {
	if err == nil {
		delete(w.failures, place)
	} else if w.failures[place] != err.Error() {
		w.failures[place] = err.Error()
		w.notify(ctx, "window/showMessage", object{"type": severityError, "message": name + " cannot review " + place + ": " + err.Error()})
	}
}

func (w *workspace) notify(ctx context.Context, method string, content object) {
	_ = w.conn.Notify(ctx, method, content) // it fails only when the editor has gone, which the server sees next
}
