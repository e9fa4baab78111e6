package scanner

import (
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// waiver is a comment that accepts a finding.
type waiver struct {
	At     finding.Location
	Reason string // empty for an eslint-disable comment, which counts only for P1 and P2
}

var (
	justified     = source.Regexp(`(?m)^[/*\s\pZ]*JUSTIFIED:[\pZ\t]*(.*?)[\s*/]*$`)
	eslintComment = source.Regexp(`(?s)^/[/*]\s*eslint-(disable-next-line|disable-line|disable|enable)\b(.*?)(?:\s--.*|\*/)?$`)
)

// JustifiedReason gives the reason in a JUSTIFIED comment, or "".
func JustifiedReason(comment string) string {
	if !strings.Contains(comment, "JUSTIFIED:") {
		return ""
	}
	if match := justified().FindStringSubmatch(comment); match != nil {
		return match[1]
	}
	return ""
}

// waiverFor gives the comment that covers a hit, or nil.
func (c *collector) waiverFor(pattern *Pattern, hit Hit, line int) *waiver {
	tree := hit.At.Tree()
	if len(tree.Comments) == 0 {
		return nil
	}
	lines := coveredLines(hit, line)
	for _, each := range lines {
		for _, comment := range tree.CommentsAbove(each) {
			if reason := JustifiedReason(tree.File.Slice(comment)); reason != "" {
				return &waiver{Locate(tree.File, comment), reason}
			}
		}
	}
	return eslintWaiver(c.directivesFor(pattern, tree), lines)
}

// coveredLines gives the lines above which a comment counts: the anchor's, that of its chain and of its statement,
// and those of the calls whose callbacks hold it, short of a test or a suite.
func coveredLines(hit Hit, line int) []int {
	lines := []int{line}
	if hit.Around.Contains(hit.At) {
		lines = append(lines, hit.Around.Line())
	}
	inStatement := true
	for n := hit.At; n.Exists(); n = n.Parent() {
		if n.IsFunction() && n != hit.At {
			holder := n.Parent().Parent()
			if inStatement = n.Parent().Is(syntax.Arguments); inStatement && declaresTests(hit, holder) {
				break
			}
		} else if inStatement {
			lines = append(lines, n.Line())
			inStatement = !n.IsStatement() && !n.Is(syntax.ClassField) && !n.Is(syntax.Method)
		}
	}
	return slices.Compact(lines)
}

func declaresTests(hit Hit, call syntax.Node) bool {
	for _, test := range hit.tests() {
		if test.Node == call || test.Declaration.Node == call {
			return true
		}
	}
	// Anything else that stands around tests, or is one that did not run this code, is named for a test or a suite.
	callee := call.Callee().Text()
	return call.Argument(1).Exists() && !strings.HasSuffix(callee, ".step") && declaring().MatchString(callee)
}

var declaring = source.Regexp(`^x?(test|it|specify|context)(\.(only|skip|fixme|fail))?$|describe`)

// directive is an eslint comment that concerns a pattern.
type directive struct {
	verb string
	at   finding.Location
}

type directiveKey struct {
	pattern *Pattern
	tree    *syntax.Tree
}

func (c *collector) directivesFor(pattern *Pattern, tree *syntax.Tree) []directive {
	key := directiveKey{pattern, tree}
	directives, known := c.directives[key]
	if known || len(pattern.ESLint) == 0 {
		return directives
	}
	for _, comment := range tree.CommentsWith("eslint-") {
		if match := eslintComment().FindStringSubmatch(tree.File.Slice(comment)); match != nil {
			rules := strings.FieldsFunc(match[2], func(r rune) bool { return r == ',' || r <= ' ' })
			if match[1] == "enable" && len(rules) == 0 || slices.ContainsFunc(rules, func(rule string) bool { return slices.Contains(pattern.ESLint, rule) }) {
				directives = append(directives, directive{match[1], Locate(tree.File, comment)})
			}
		}
	}
	if c.directives == nil {
		c.directives = map[directiveKey][]directive{}
	}
	c.directives[key] = directives
	return directives
}

func eslintWaiver(directives []directive, lines []int) *waiver {
	var block *waiver
	for _, each := range directives {
		switch at := each.at; {
		case each.verb == "disable-next-line" && slices.Contains(lines, at.EndLine+1),
			each.verb == "disable-line" && slices.Contains(lines, at.Line):
			return &waiver{At: at}
		case each.verb == "disable" && at.Line <= lines[0]:
			block = &waiver{At: at}
		case each.verb == "enable" && at.Line < lines[0]:
			block = nil
		}
	}
	return block
}

// waive applies a report's waiver, and reports whether that hides it.
func (r *report) waive() (hidden bool) {
	if r.Comment == nil || r.Severity == finding.P0 && r.Comment.Reason == "" {
		r.Comment = nil
		return false
	}
	r.Justification = r.Comment.Reason
	if r.Severity != finding.P0 {
		return true
	}
	r.Verdict, r.Question = finding.Candidate, "Does the reason in the JUSTIFIED comment hold?"
	return false
}

// justifications gives the JUSTIFIED comments of a file.
func justifications(tree *syntax.Tree) (found []waiver) {
	for _, comment := range tree.CommentsWith("JUSTIFIED:") {
		if text := tree.File.Slice(comment); justified().MatchString(text) {
			found = append(found, waiver{Locate(tree.File, comment), JustifiedReason(text)})
		}
	}
	return found
}

// staleWaivers names the JUSTIFIED comments that cover no finding.
func staleWaivers(comments []waiver, used map[finding.Location]bool) (stale []finding.Limitation) {
	for _, comment := range comments {
		message := "this JUSTIFIED comment hides no finding, and can be removed"
		if comment.Reason == "" {
			message = "this JUSTIFIED comment gives no reason, so it suppresses nothing"
		}
		if !used[comment.At] {
			stale = append(stale, finding.Limitation{File: comment.At.File, Line: comment.At.Line, Message: message})
		}
	}
	return stale
}
