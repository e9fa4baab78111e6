package patterns_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"e2e-review/scanner/finding"
)

// checkGolden compares all that a case's findings say, a line of JSON for each, with the file named after the test.
// A case without findings has no file.
func checkGolden(t *testing.T, findings []finding.Finding) {
	t.Helper()
	var got bytes.Buffer
	encoder := json.NewEncoder(&got)
	encoder.SetEscapeHTML(false)
	for _, found := range findings {
		if err := encoder.Encode(found); err != nil {
			t.Fatal(err)
		}
	}
	file := filepath.Join("testdata", "golden", t.Name()+".jsonl")
	want, err := os.ReadFile(file)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
	case bytes.Equal(got.Bytes(), want):
		return
	case !*update:
		t.Fatalf("the findings have changed; if that is meant, run the test with -update\n%s", udiff.Unified(file, "now", string(want), got.String()))
	case len(findings) == 0:
		err = os.Remove(file)
	default:
		err = errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, got.Bytes(), 0o666))
	}
	if err != nil {
		t.Fatal(err)
	}
}
