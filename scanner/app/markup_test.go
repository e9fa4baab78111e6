package app

import (
	"strings"
	"testing"
)

func TestOnlyScriptsThatHoldCodeAreParsed(t *testing.T) {
	text := `<script>plain()</script><script type="module">modern()</script><script type="text/markdown"># Terms</script>`
	got := strings.Fields(readMarkup("index.html", text, 0).script(text))
	if want := ";plain() ;modern()"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
