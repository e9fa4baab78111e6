package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"e2e-review/scanner/steps"
)

// StepsDocument is the JSON form of some tests' steps.
type StepsDocument struct {
	Tests []steps.Test `json:"tests"`
}

// StepsJSON writes tests' steps for programs to read.
func StepsJSON(w io.Writer, tests []steps.Test) error { return writeJSON(w, StepsDocument{tests}) }

// StepsText writes tests' steps for a person.
func StepsText(w io.Writer, tests []steps.Test) error {
	var lines []string
	for i, test := range tests {
		if i > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, fmt.Sprintf("%s:%d  %s", test.File, test.Line, strings.Join(append(slices.Clone(test.Suites), test.Title), " › ")))
		if test.Remark != "" {
			lines = append(lines, "  "+test.Remark)
		}
		lines = slices.Concat(lines, stepLines("Set-up", test.Setup, test.File), stepLines("Test", test.Body, test.File),
			stepLines("Teardown", test.Teardown, test.File))
		if len(test.Body) == 0 && test.Remark == "" {
			lines = append(lines, "  The test itself neither acts nor checks.")
		}
	}
	return writeLines(w, each(lines, func(line string) string { return escapeLogCommand(Plain(line)) }))
}

func stepLines(title string, list []steps.Step, spec string) []string {
	if len(list) == 0 {
		return nil
	}
	return append([]string{"  " + title}, each(list, func(step steps.Step) string {
		line := fmt.Sprintf("    %-7s  %s%s", step.Kind, strings.Repeat("  ", step.Depth), step.Text())
		if step.File == spec {
			return fmt.Sprintf("%s  (line %d)", line, step.Line)
		}
		return fmt.Sprintf("%s  (%s:%d)", line, step.File, step.Line)
	})...)
}
