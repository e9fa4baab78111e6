package report_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"e2e-review/report"
	"e2e-review/scanner/finding"
)

// sarifSchema takes OASIS's schema from go-sarif's source. The library's own Validate checks only what its types
// have kept of a log, and not the bytes that we wrote.
func sarifSchema(t *testing.T) *gojsonschema.Schema {
	t.Helper()
	folder, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	if err != nil {
		t.Fatal(err)
	}
	code, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	schema, err := gojsonschema.NewSchema(gojsonschema.NewStringLoader(strings.Split(string(code), "`")[1]))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestSARIFFitsItsSchema(t *testing.T) {
	schema := sarifSchema(t)
	problems := func(log string) []gojsonschema.ResultError {
		result, err := schema.Validate(gojsonschema.NewStringLoader(log))
		if err != nil {
			t.Fatal(err)
		}
		return result.Errors()
	}
	unlisted := sample()
	unlisted.Rules = nil
	for _, r := range []*report.Report{sample(), diffSample(), unlisted, saying("a: b#c?{0}"), {Review: &finding.Review{}}} {
		if found := problems(render(t, report.SARIF, r)); len(found) > 0 {
			t.Error(found)
		}
	}
	if len(problems(strings.ReplaceAll(render(t, report.SARIF, sample()), "startLine", "firstLine"))) == 0 {
		t.Error("the schema accepts a wrong log")
	}
}

func TestSARIFEscapesPathsAndPlaceholders(t *testing.T) {
	result := decode[sarif.Report](t, render(t, report.SARIF, saying("a b#{0}"))).Runs[0].Results[0]
	if uri := *result.Locations[0].PhysicalLocation.ArtifactLocation.URI; uri != "a%20b%23%7B0%7D" {
		t.Errorf("got %s", uri)
	}
	mustHold(t, *result.Message.Text, "a b#{{0}}")
}

func TestSARIFLeavesTheLineHashToGitHub(t *testing.T) {
	log := render(t, report.SARIF, sample())
	if mustHold(t, log, `"e2eReview/v1": "a1"`); strings.Contains(log, "primaryLocationLineHash") {
		t.Error("GitHub's upload would warn of each result")
	}
}
