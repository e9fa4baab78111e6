package scanner

import (
	"slices"
	"strings"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/finish"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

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

// commentFor gives the comment that covers a hit, or nil.
func (c *collector) commentFor(pattern *Pattern, hit Hit, line int) *finish.Comment {
	tree := hit.At.Tree()
	if len(tree.Comments) == 0 {
		return nil
	}
	lines := coveredLines(hit, line)
	for _, each := range lines {
		for _, comment := range tree.CommentsAbove(each) {
			if reason := JustifiedReason(tree.File.Slice(comment)); reason != "" {
				return &finish.Comment{At: Locate(tree.File, comment), Reason: reason}
			}
		}
	}
	return eslintCommentAt(c.directivesFor(pattern, tree), lines)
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
	// A suite, or a test that did not run this code, can only be known by its name.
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

func eslintCommentAt(directives []directive, lines []int) *finish.Comment {
	var block *finish.Comment
	for _, each := range directives {
		switch at := each.at; {
		case each.verb == "disable-next-line" && slices.Contains(lines, at.EndLine+1),
			each.verb == "disable-line" && slices.Contains(lines, at.Line):
			return &finish.Comment{At: at}
		case each.verb == "disable" && at.Line <= lines[0]:
			block = &finish.Comment{At: at}
		case each.verb == "enable" && at.Line < lines[0]:
			block = nil
		}
	}
	return block
}

// justifications gives the JUSTIFIED comments of a file.
func justifications(tree *syntax.Tree) (found []finish.Comment) {
	for _, comment := range tree.CommentsWith("JUSTIFIED:") {
		if text := tree.File.Slice(comment); justified().MatchString(text) {
			found = append(found, finish.Comment{At: Locate(tree.File, comment), Reason: JustifiedReason(text)})
		}
	}
	return found
}
