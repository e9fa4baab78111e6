package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"e2e-review/scanner/finding"
)

var gitlabSeverities = map[level]string{levelError: "critical", levelWarning: "major", levelNote: "minor", levelAdvisory: "info"}

// GitLab writes a Code Quality report.
func GitLab(w io.Writer, r *Report) error {
	issues := each(r.ranked(anyFinding), func(f finding.Finding) object {
		description := fmt.Sprintf("[%s] %s: %s", grade(f), Plain(r.label(f)), strings.Join(plainLines(f), " | "))
		return gitlabIssue(f.Name, description, f.Fingerprint, gitlabSeverities[levelOf(f)], f.File, f.Line)
	})
	for _, l := range r.Limitations {
		if l.Incomplete { // the format has no other way to say that the review is not whole
			issues = append(issues, gitlabIssue(notReviewed, "Not reviewed: "+sentence(l.Message), gapFingerprint(l), "blocker", l.File, l.Line))
		}
	}
	return writeJSON(w, issues)
}

// notReviewed names a gap in the review, in the formats that list it among the findings.
const notReviewed = "not-reviewed"

func gapFingerprint(l finding.Limitation) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(l.File+"\x00"+l.Message)))
}

func gitlabIssue(check, description, fingerprint, severity, file string, line int) object {
	return object{
		"check_name": check, "description": description, "fingerprint": fingerprint, "severity": severity,
		"location": object{"path": cmp.Or(file, "."), "lines": object{"begin": max(line, 1)}},
	}
}
