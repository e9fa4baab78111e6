package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"io/fs"
	"strings"
)

//go:embed page/*.html page/*.css page/*.js
var pageFiles embed.FS

// pageStart is how page.html begins.
const pageStart = "<!doctype html>\n<html lang=\"en\" data-generator=\"e2e-review\">"

// HTML writes one page that needs nothing else. Its data is JSON, which its script only ever shows as text, and its
// policy lets no other script run and no request leave.
func HTML(w io.Writer, r *Report) error {
	frame, err := template.ParseFS(pageFiles, "page/page.html")
	if err != nil {
		return err
	}
	style, err := pageFiles.ReadFile("page/page.css")
	if err != nil {
		return err
	}
	script, err := pageScript()
	if err != nil {
		return err
	}
	return frame.Execute(w, map[string]any{
		"Policy": "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src " + policyHash(string(style)) + "; script-src " + policyHash(script),
		"Style":  template.CSS(style), "Script": template.JS(script), "Page": r.page(),
	})
}

// pageScript joins the page's modules into one, in which they need no imports. The last in the alphabet starts the page.
func pageScript() (string, error) {
	names, err := fs.Glob(pageFiles, "page/*.js")
	if err != nil {
		return "", err
	}
	var script strings.Builder
	for _, name := range names {
		module, err := pageFiles.ReadFile(name)
		if err != nil {
			return "", err
		}
		for line := range strings.Lines(string(module)) {
			if !strings.HasPrefix(line, "import ") {
				script.WriteString(line)
			}
		}
	}
	return script.String(), nil
}

// policyHash hashes an element's text as a browser reads it, which is without carriage returns.
func policyHash(text string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
