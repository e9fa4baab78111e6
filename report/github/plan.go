package github

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"e2e-review/report"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
)

const (
	// bodyLimit is GitHub's, in characters. Counting bytes stays within it.
	bodyLimit = 65536
	// inlineLimit keeps a pull request readable, and a run within GitHub's 80 new comments a minute.
	inlineLimit = 50
	fixedLead   = "**Fixed:** "
)

// Review is a report on the commits of a pull request.
type Review struct {
	Report *report.Report // with paths from the repository's root
	Change *git.Change
	// Scope is the paths that were reviewed. Jobs that review different paths keep separate comments.
	Scope []string
	// Home is the address of the repository's page, for links. Without one they are relative to the pull request.
	Home string
}

// postedComment is a comment as GitHub lists it. Line is 0 once the commented code has changed.
type postedComment struct {
	ID        int64
	Body      string
	User      struct{ Login string }
	StartLine int `json:"start_line"`
	Line      int
	InReplyTo int64 `json:"in_reply_to_id"`
}

// inlineComment is a new comment as GitHub takes it.
type inlineComment struct {
	Path      string `json:"path"`
	Body      string `json:"body"`
	Line      int    `json:"line"`
	Side      string `json:"side"`
	StartLine int    `json:"start_line,omitempty"`
	StartSide string `json:"start_side,omitempty"`
	CommitID  string `json:"commit_id,omitempty"` // only outside a review
}

// Plan is the writes that bring a pull request up to date with a review.
type Plan struct {
	commit  string
	summary *postedComment // nil to leave it; without an ID it is new
	added   []inlineComment
	edited  []postedComment
}

// marker starts each of our comments, unseen, and says what it is about.
func (r Review) marker(subject string) string {
	scope := sha256.Sum256([]byte(strings.Join(slices.Sorted(slices.Values(r.Scope)), "\x00")))
	return fmt.Sprintf("<!-- e2e-review:%x:%s", scope[:4], subject)
}

func (r Review) findingMarker(f finding.Finding) string {
	return r.marker("finding:"+f.Fingerprint) + " -->\n"
}

// FirstPlan gives what a pull request without comments would get.
func (r Review) FirstPlan() *Plan { return r.plan(nil, nil) }

// plan takes the comments that the token's owner has in the conversation and on lines.
func (r Review) plan(conversation, inline []postedComment) *Plan {
	plan, view := &Plan{commit: r.Change.HeadCommit}, newDiffView(r.Change)
	earlier := slices.DeleteFunc(slices.Clone(inline), func(comment postedComment) bool {
		return comment.InReplyTo != 0 || !strings.HasPrefix(comment.Body, r.marker("finding:"))
	})
	open, unposted := map[int64]bool{}, []finding.Finding{}
	for _, f := range r.Report.Counted() {
		found := false
		for _, comment := range earlier {
			if strings.HasPrefix(comment.Body, r.findingMarker(f)) {
				found, open[comment.ID] = true, true
				plan.edit(comment, r.body(view, f, anchor{cmp.Or(comment.StartLine, comment.Line), comment.Line}))
			}
		}
		if !found {
			unposted = append(unposted, f)
		}
	}
	for _, f := range unposted {
		if comment, placed := r.newComment(view, f); placed && len(open)+len(plan.added) < inlineLimit {
			plan.added = append(plan.added, comment)
		}
	}
	fixed := 0
	for _, comment := range earlier {
		if !open[comment.ID] && r.markFixed(plan, comment) {
			fixed++
		}
	}
	r.planSummary(plan, conversation, fixed)
	return plan
}

func (p *Plan) edit(comment postedComment, body string) {
	if !sameBody(comment.Body, body) {
		comment.Body = body
		p.edited = append(p.edited, comment)
	}
}

// sameBody allows for GitHub trimming a body, and for the line ends of one that was edited in a browser.
func sameBody(a, b string) bool {
	return strings.TrimSpace(strings.ReplaceAll(a, "\r\n", "\n")) == strings.TrimSpace(b)
}

func (r Review) newComment(view *diffView, f finding.Finding) (inlineComment, bool) {
	at, placed := view.place(f)
	if block, lines := view.suggestion(f); block != "" {
		at, placed = lines, true
	}
	comment := inlineComment{Path: f.File, Body: r.body(view, f, at), Line: at.last, Side: "RIGHT"}
	if at.first < at.last {
		comment.StartLine, comment.StartSide = at.first, comment.Side
	}
	return comment, placed
}

// body offers a suggestion only when the comment stands on exactly the lines that it replaces.
func (r Review) body(view *diffView, f finding.Finding, at anchor) string {
	block, lines := view.suggestion(f)
	if block == "" || lines != at {
		return r.findingMarker(f) + r.Report.InlineMarkdown(f)
	}
	f.Repair = nil
	return r.findingMarker(f) + r.Report.InlineMarkdown(f) + "\n\n" + block
}

// markFixed folds away a comment whose finding is gone. A review that is incomplete cannot tell that.
func (r Review) markFixed(plan *Plan, comment postedComment) (isFixed bool) {
	marker, text, _ := strings.Cut(comment.Body, "\n")
	if strings.HasPrefix(text, fixedLead) {
		return true
	}
	if r.Report.Incomplete() {
		return false
	}
	plan.edit(comment, fmt.Sprintf("%s\n%sno longer found as of %s.\n\n<details><summary>What was found</summary>\n\n%s\n\n</details>",
		marker, fixedLead, r.Change.HeadCommit, text))
	return true
}

func (r Review) planSummary(plan *Plan, conversation []postedComment, fixed int) {
	marker := r.marker("summary") + " -->"
	var summary postedComment
	if index := slices.IndexFunc(conversation, func(c postedComment) bool { return strings.HasPrefix(c.Body, marker) }); index >= 0 {
		summary = conversation[index]
	} else if !r.Report.Relevant() {
		return
	}
	comment := r.Report.Comment(report.CommentOptions{Link: r.link, Fixed: fixed, MaxBytes: bodyLimit - len(marker+"\n")})
	if body := marker + "\n" + comment; !sameBody(summary.Body, body) {
		summary.Body = body
		plan.summary = &summary
	}
}

// link gives the address of a line at the reviewed commit. A file that the change deletes has none.
func (r Review) link(file string, line int) string {
	if slices.ContainsFunc(r.Change.Files, func(changed git.FileChange) bool { return changed.Old == file && changed.New == "" }) {
		return ""
	}
	parts := strings.Split(file, "/")
	for i, part := range parts {
		parts[i] = url.PathEscape(part)
	}
	return fmt.Sprintf("%s/blob/%s/%s#L%d", cmp.Or(r.Home, ".."), r.Change.HeadCommit, strings.Join(parts, "/"), max(line, 1))
}

// String shows every write with its text.
func (p *Plan) String() string {
	var text strings.Builder
	show := func(action, body string) { fmt.Fprintf(&text, "==> %s\n%s\n\n", action, strings.TrimSpace(body)) }
	if p.summary != nil && p.summary.ID == 0 {
		show("post the summary", p.summary.Body)
	} else if p.summary != nil {
		show("update the summary", p.summary.Body)
	}
	for _, comment := range p.added {
		show(fmt.Sprintf("comment on %s:%d", report.Plain(comment.Path), comment.Line), comment.Body)
	}
	for _, comment := range p.edited {
		show(fmt.Sprintf("update comment %d", comment.ID), comment.Body)
	}
	return cmp.Or(text.String(), "Nothing to post.\n")
}
