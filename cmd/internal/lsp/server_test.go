package lsp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"e2e-review/cmd/internal/review"
)

// The tests with a real client library are in cmd/e2e-review/testdata/clients.

type script struct {
	io.Reader
	io.Writer
}

func (script) Close() error { return nil }

func frame(t *testing.T, message object) string {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
}

func TestEveryMessageIsAnsweredBeforeTheInputEnds(t *testing.T) {
	const text = "import { test } from '@playwright/test';\ntest('a', async ({ page }) => { await page.setContent(`\n${await page.waitForTimeout(5)}`); });\n"
	document := object{"uri": uriOf(filepath.Join(t.TempDir(), "a b.spec.ts")), "version": 1, "text": text}
	third := position{Line: 2}
	input := frame(t, object{"id": 1, "method": "initialize", "params": object{}}) +
		frame(t, object{"method": "textDocument/didOpen", "params": object{"textDocument": object{"uri": "untitled:1", "text": text}}}) +
		frame(t, object{"method": "textDocument/didOpen", "params": object{"textDocument": document}}) +
		frame(t, object{"id": 2, "method": "textDocument/codeAction", "params": object{"textDocument": document, "range": span{third, third}}}) +
		frame(t, object{"id": 3, "method": "textDocument/rename"}) +
		frame(t, object{"id": 4, "method": "textDocument/hover", "params": object{"position": "here"}})
	var output bytes.Buffer
	if err := Serve(t.Context(), review.New("test"), script{strings.NewReader(input), &output}); !errors.Is(err, ErrNoShutdown) {
		t.Errorf("got %v", err)
	}
	aboveTheTemplate := `"end":{"line":1,"character":0}},"newText":"// JUSTIFIED: \n"`
	for _, want := range []string{`"hoverProvider":true`, `"code":"#9"`, aboveTheTemplate, `"code":-32601`, `"code":-32602`} {
		if !strings.Contains(output.String(), want) {
			t.Errorf("no %s in %s", want, &output)
		}
	}
}

func TestInputThatIsNoMessageIsAnError(t *testing.T) {
	err := Serve(t.Context(), review.New("test"), script{strings.NewReader("Content-Length: 1\r\n\r\nx"), io.Discard})
	if err == nil || !strings.Contains(err.Error(), "cannot read") {
		t.Errorf("got %v", err)
	}
}
