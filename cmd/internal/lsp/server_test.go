package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"

	"e2e-review/cmd/internal/review"
	"e2e-review/scanner/git/gittest"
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

// quickFixed gives what an editor makes of a text with each quick fix, whose edits here number one.
func quickFixed(t *testing.T, text string) (results []string) {
	document := object{"uri": uriOf(filepath.Join(t.TempDir(), "a.spec.ts")), "version": 1, "text": text}
	input := frame(t, object{"id": 1, "method": "initialize", "params": object{}}) +
		frame(t, object{"method": "textDocument/didOpen", "params": object{"textDocument": document}}) +
		frame(t, object{"id": 2, "method": "textDocument/codeAction", "params": object{"textDocument": document, "range": span{End: position{Line: 9}}}})
	var output bytes.Buffer
	if err := Serve(t.Context(), review.New("test"), script{strings.NewReader(input), &output}); !errors.Is(err, ErrNoShutdown) {
		t.Fatal(err)
	}
	lines := regexp.MustCompile(`[^\r\n]*(\r\n|\r|\n|$)`).FindAllString(text, -1)
	offset := func(at position) int {
		return len(strings.Join(lines[:at.Line], "") + string(utf16.Decode(utf16.Encode([]rune(lines[at.Line]))[:at.Character])))
	}
	for message := range strings.SplitSeq(output.String(), "Content-Length") {
		var answer struct{ Result []codeAction }
		if _, body, _ := strings.Cut(message, "\r\n\r\n"); json.Unmarshal([]byte(body), &answer) != nil {
			continue
		}
		for _, action := range answer.Result {
			for _, edits := range action.Edit.Changes {
				results = append(results, text[:offset(edits[0].Range.Start)]+edits[0].NewText+text[offset(edits[0].Range.End):])
			}
		}
	}
	return results
}

func TestQuickFixesCountAsTheEditorDoes(t *testing.T) {
	const first = "import { test, expect } from '@playwright/test';"
	const second = "test('has a title 😀', async ({ page }) => { expect(page).toHaveTitle('a'); });"
	for _, c := range []struct{ text, justified string }{
		{"\ufeff" + first + second + "\n", "\ufeff// JUSTIFIED: \n" + first + second + "\n"},
		{first + "\r" + second + "\r", first + "\r// JUSTIFIED: \r" + second + "\r"},
		{"/* a\rb */" + first + "\n" + second + "\n", "/* a\rb */" + first + "\n// JUSTIFIED: \n" + second + "\n"},
	} {
		repaired := strings.Replace(c.text, "expect(", "await expect(", 1)
		if got := quickFixed(t, c.text); len(got) != 2 || got[0] != repaired || got[1] != c.justified {
			t.Errorf("%q became %q", c.text, got)
		}
	}
}

// session runs a server until the test ends. It gives a way to send a notice, and each list of diagnostics as it comes.
func session(t *testing.T) (notify func(method string, params object), published <-chan []diagnostic) {
	editorEnd, serverEnd := net.Pipe()
	lists, served := make(chan []diagnostic, 100), make(chan error)
	go func() { served <- Serve(t.Context(), review.New("test"), serverEnd) }()
	conn := jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(editorEnd, jsonrpc2.VSCodeObjectCodec{}),
		jsonrpc2.HandlerWithError(func(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
			var notice struct{ Diagnostics []diagnostic }
			err := json.Unmarshal(*request.Params, &notice)
			lists <- notice.Diagnostics
			return nil, err
		}))
	t.Cleanup(func() {
		_ = conn.Close()
		<-served
	})
	return func(method string, params object) {
		if err := conn.Notify(t.Context(), method, params); err != nil {
			t.Fatal(err)
		}
	}, lists
}

func TestWeakeningsAgainstHead(t *testing.T) {
	const strict = "import { test, expect } from '@playwright/test';\n\ntest('shows the total', async ({ page }) => {\n" +
		"  await page.goto('/cart');\n  await expect(page.getByTestId('total')).toHaveText('12.00');\n});\n"
	loose := strings.Replace(strict, "toHaveText('12.00')", "toBeVisible()", 1)
	repository := gittest.New(t)
	repository.Commit("cart.spec.ts", strict)
	uri := uriOf(filepath.Join(repository.Root, "cart.spec.ts"))
	notify, published := session(t)
	isWeakening := func(d diagnostic) bool { return d.Code == "W2" }
	await := func(weakened bool) []diagnostic {
		for {
			if list := <-published; slices.ContainsFunc(list, isWeakening) == weakened {
				return list
			}
		}
	}

	notify("textDocument/didOpen", object{"textDocument": object{"uri": uri, "version": 1, "text": loose}})
	list := await(true)
	if d := list[slices.IndexFunc(list, isWeakening)]; d.Range.Start.Line != 4 || d.Severity != severityError || !strings.Contains(fmt.Sprint(d.Related), "toHaveText") {
		t.Errorf("the unsaved weakening shows as %+v", d)
	}
	repository.Commit("cart.spec.ts", loose)
	notify("workspace/didChangeWatchedFiles", object{})
	await(false)
}

func TestURIs(t *testing.T) {
	for path, uri := range map[string]string{
		"//server/share/a b.ts": "file://server/share/a%20b.ts",
		"//wsl$/Debian/a.ts":    "file://wsl$/Debian/a.ts",
		"C:/a.ts":               "file:///C:/a.ts",
		"/a.ts":                 "file:///a.ts",
	} {
		path = filepath.FromSlash(path)
		if back, _ := pathOf(uri); uriOf(path) != uri || back != path {
			t.Errorf("%s gives %s, and %s gives %s", path, uriOf(path), uri, back)
		}
	}
}
