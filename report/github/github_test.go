package github_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"e2e-review/report"
	"e2e-review/report/github"
	"e2e-review/report/github/githubtest"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/git"
	"e2e-review/scanner/git/gittest"
	"e2e-review/scanner/source"
)

var pull = github.PullRequest{Repository: githubtest.Repository, Number: githubtest.Number}

// bench has a pull request that rewrites lines 10 and 11 of a.ts, and adds b.ts.
type bench struct {
	*githubtest.Server
	t          *testing.T
	repository gittest.Repository
	review     github.Review
	token      string
	pauses     []time.Duration
}

func newBench(t *testing.T) *bench {
	t.Helper()
	var text string
	for line := range 100 {
		text += fmt.Sprintf("line %d\n", line+1)
	}
	r := gittest.New(t)
	r.Commit("a.ts", text)
	r.Git("switch", "--quiet", "--create", "topic")
	r.Commit("a.ts", strings.Replace(text, "line 10\nline 11\n", "ten\r\neleven\n", 1), "b.ts", strings.ToUpper(text))
	change, err := git.Diff(t.Context(), source.NewDisk(r.Root), "main...topic")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(change.Close)
	review := &finding.Review{Diff: &finding.Diff{Range: change.Range, Changed: []string{"a.ts", "b.ts"}}}
	return &bench{
		Server: githubtest.New(r.Root, t.Cleanup), t: t, repository: r, token: githubtest.Token,
		review: github.Review{Report: &report.Report{Review: review}, Change: change},
	}
}

func at(file string, line int) finding.Finding {
	return finding.Finding{
		ID: "#4f", Name: "object-asserted", Severity: finding.P0, Verdict: finding.Confirmed, Attribution: finding.Introduced,
		Location: finding.Location{File: file, Line: line, EndLine: line}, Message: "Cannot fail.", Fingerprint: file + strconv.Itoa(line),
	}
}

func (b *bench) try(findings ...finding.Finding) (github.Outcome, error) {
	client, err := github.NewClient(b.API, b.token, io.Discard)
	if err != nil {
		return github.Outcome{}, err
	}
	client.Sleep = func(_ context.Context, pause time.Duration, _ string) error {
		b.pauses = append(b.pauses, pause)
		return nil
	}
	b.review.Report.Findings, b.Writes, b.pauses = findings, 0, nil
	plan, err := client.Plan(b.t.Context(), pull, b.review)
	if err != nil {
		return github.Outcome{}, err
	}
	return client.Post(b.t.Context(), pull, plan)
}

func (b *bench) run(writes int, want github.Outcome, findings ...finding.Finding) {
	b.t.Helper()
	if got, err := b.try(findings...); err != nil || got != want || b.Writes != writes {
		b.t.Fatalf("got %+v in %d writes (%v), want %+v in %d", got, b.Writes, err, want, writes)
	}
}

func (b *bench) wantText(comment int, text string, present bool) {
	b.t.Helper()
	if body := b.Comments[comment].Body; strings.Contains(body, text) != present {
		b.t.Errorf("comment %d has %q: %t\n%s", comment, text, !present, body)
	}
}

func TestLifeOfAFinding(t *testing.T) {
	b := newBench(t)
	old := at("a.ts", 11)
	old.Attribution = finding.PreExisting
	findings := []finding.Finding{at("a.ts", 7), at("a.ts", 14), at("a.ts", 6), at("a.ts", 15), at("helper.ts", 1), old}
	b.run(2, github.Outcome{Posted: 2}, findings...)
	b.wantText(0, "helper.ts:1", true)
	if !slices.Equal(b.pauses, []time.Duration{time.Second}) {
		t.Errorf("paused %v between two writes", b.pauses)
	}
	b.run(0, github.Outcome{}, findings...)

	b.review.Report.Limitations = []finding.Limitation{{Message: "unreadable", Incomplete: true}}
	b.run(1, github.Outcome{}, findings[1:]...)
	b.review.Report.Limitations = nil
	b.run(2, github.Outcome{Updated: 1}, findings[1:]...)
	b.wantText(0, "**Fixed:** 1 of", true)
	b.wantText(1, "**Fixed:**", true)
	b.wantText(2, "**Fixed:**", false)
	b.run(0, github.Outcome{}, findings[1:]...)

	b.run(2, github.Outcome{Updated: 1}, findings...)
	b.wantText(1, "**Fixed:**", false)
}

func TestChangeWithoutE2EFilesGetsNoComment(t *testing.T) {
	b := newBench(t)
	b.review.Report.Diff.Changed = nil
	b.run(0, github.Outcome{})
	b.run(2, github.Outcome{Posted: 1}, at("a.ts", 10))
	b.run(2, github.Outcome{Updated: 1})
	b.wantText(0, "touches no E2E test", true)
}

func TestOnlyOwnCommentsAreTouchedOnAnyPage(t *testing.T) {
	b := newBench(t)
	b.run(2, github.Outcome{Posted: 1}, at("a.ts", 10))
	ours := b.Comments
	b.Comments = nil
	for range 130 {
		b.Add("someone", ours[0])
		b.Add("someone", ours[1])
		b.Add(githubtest.Login, githubtest.Comment{Body: "Another workflow quotes " + ours[0].Body})
	}
	others := slices.Clone(b.Comments)
	b.run(2, github.Outcome{Posted: 1}, at("a.ts", 10))
	b.run(2, github.Outcome{Updated: 1})
	if !slices.Equal(b.Comments[:len(others)], others) {
		t.Error("another's comment was changed")
	}
}

func TestScopesKeepSeparateComments(t *testing.T) {
	b := newBench(t)
	b.run(2, github.Outcome{Posted: 1}, at("a.ts", 10))
	b.review.Scope = []string{"admin"}
	b.run(1, github.Outcome{})
	b.wantText(0, "a.ts:10", true)
}

func TestRejectedAnchorLosesNothing(t *testing.T) {
	b := newBench(t)
	b.TooLarge = "b.ts"
	b.run(4, github.Outcome{Posted: 1, Rejected: 1}, at("b.ts", 1), at("a.ts", 10))
	b.wantText(0, "b.ts:1", true)
}

func TestLimitsOfSizeAndNumber(t *testing.T) {
	b := newBench(t)
	var findings []finding.Finding
	for line := range 100 {
		f := at("b.ts", line+1)
		f.Message, f.Severity = strings.Repeat("long ", 190), finding.P1
		findings = append(findings, f)
	}
	findings = append(findings, at("a.ts", 10))
	b.run(2, github.Outcome{Posted: 50}, findings...)
	b.wantText(0, "cut to fit", true)
	b.wantText(1, "a.ts:10", true)
	b.run(0, github.Outcome{}, findings...)
}

func TestSuggestions(t *testing.T) {
	for name, test := range map[string]struct {
		repair finding.Repair
		want   string
	}{
		"range":            {finding.Repair{Safe: true, FirstLine: 10, Before: "ten\r\neleven", After: "a\r\nb"}, "```suggestion\na\nb\n```"},
		"removal":          {finding.Repair{Safe: true, FirstLine: 10, Before: "ten\r\n"}, "```suggestion\n```"},
		"fence":            {finding.Repair{Safe: true, FirstLine: 10, Before: "ten", After: "```\n@a"}, "````suggestion\n```\n@a\n````"},
		"unsafe":           {repair: finding.Repair{FirstLine: 10, Before: "ten", After: "a"}},
		"masked":           {repair: finding.Repair{Safe: true, FirstLine: 10, Before: "***", After: "await ***"}},
		"escaped":          {repair: finding.Repair{Safe: true, FirstLine: 10, Before: "ten", After: "\u202e"}},
		"outside the hunk": {repair: finding.Repair{Safe: true, FirstLine: 14, Before: "line 14\nline 15", After: "a"}},
	} {
		t.Run(name, func(t *testing.T) {
			b, f := newBench(t), at("a.ts", 10)
			f.Repair = &test.repair
			b.run(2, github.Outcome{Posted: 1}, f)
			b.wantText(1, "suggestion", test.want != "")
			b.wantText(1, test.want, true)
			b.run(0, github.Outcome{}, f)
			if test.want != "" {
				b.Comments[1].Line = 0 // outdated
				b.run(1, github.Outcome{Updated: 1}, f)
				b.wantText(1, "suggestion", false)
			}
		})
	}
}

func TestSourceTextMentionsNobody(t *testing.T) {
	b, f := newBench(t), at("a.ts", 10)
	f.Test, f.Message = "` @ada\n<!--", "Ask @grace <img>"
	b.run(2, github.Outcome{Posted: 1}, f)
	b.wantText(1, "`` ` @ada <!-- ``", true)
	b.wantText(1, "Ask `@grace` \\<img\\>", true)
}

func TestPatternNumberLinksToNoIssue(t *testing.T) {
	b, f := newBench(t), at("a.ts", 10)
	f.ID, f.Severity = "#9", finding.P1
	old, maybe := f, f
	old.Attribution, maybe.Verdict, maybe.Fingerprint = finding.PreExisting, finding.Candidate, "other"
	b.review.Report.FailedOn = []string{"#9"}
	b.run(2, github.Outcome{Posted: 2}, f, old, maybe)
	for i, comment := range b.Comments {
		b.wantText(i, "`#9`", true)
		if strings.Count(comment.Body, "#9") != strings.Count(comment.Body, "`#9") {
			t.Errorf("a bare #9 in:\n%s", comment.Body)
		}
	}
}

// failOnce answers the first request with a method, other than GraphQL's, with a status and pairs of headers.
func (b *bench) failOnce(method string, status int, headers ...string) {
	b.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != method || strings.HasSuffix(r.URL.Path, "graphql") {
			return false
		}
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		b.Intercept = nil
		return true
	}
}

func TestWaiting(t *testing.T) {
	b := newBench(t)
	for _, test := range []struct {
		method  string
		status  int
		headers []string
		want    time.Duration
	}{
		{"POST", 403, []string{"Retry-After", "7", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "1"}, 7 * time.Second},
		{"GET", 403, []string{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "1"}, time.Second},
		{"POST", 429, nil, time.Minute},
		{"GET", 502, nil, time.Second},
	} {
		b.Comments = nil
		b.failOnce(test.method, test.status, test.headers...)
		if _, err := b.try(); err != nil || len(b.Comments) != 1 || !slices.Equal(b.pauses, []time.Duration{test.want}) {
			t.Errorf("%v: paused %v, with %d comments (%v)", test, b.pauses, len(b.Comments), err)
		}
	}
}

func TestGivingUp(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another server was called") }))
	defer elsewhere.Close()
	for want, prepare := range map[string]func(*bench){
		"again in 1h0m":  func(b *bench) { b.failOnce("GET", 403, "Retry-After", "3600") },
		"502":            func(b *bench) { b.failOnce("POST", 502) },
		"307":            func(b *bench) { b.failOnce("GET", 307, "Location", elsewhere.URL) },
		"check GITHUB_T": func(b *bench) { b.token = "expired-secret" },
		"another server": func(b *bench) {
			b.Intercept = func(w http.ResponseWriter, _ *http.Request) bool {
				w.Header().Set("Link", "<"+elsewhere.URL+`>; rel="next"`)
				return false
			}
		},
	} {
		b := newBench(t)
		prepare(b)
		_, err := b.try()
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), b.token) || errors.Is(err, github.ErrReadOnly) {
			t.Errorf("error is %v, want %q", err, want)
		}
	}
	if _, err := github.NewClient("http://github.example", "token", io.Discard); err == nil {
		t.Error("a token may travel in the clear")
	}
}

func TestReadOnlyTokenAndNewerHead(t *testing.T) {
	b := newBench(t)
	b.token = githubtest.ReadOnlyToken
	if _, err := b.try(); !errors.Is(err, github.ErrReadOnly) {
		t.Errorf("a read-only token gives %v", err)
	}
	b.repository.Commit()
	if _, err := b.try(); !errors.Is(err, github.ErrOtherHead) || b.Writes > 0 {
		t.Errorf("an old head gives %v and %d writes", err, b.Writes)
	}
}

func TestLinks(t *testing.T) {
	for api, want := range map[string]string{
		"https://api.github.com": "https://github.com/a/b", "https://api.acme.ghe.com/": "https://acme.ghe.com/a/b",
		"https://api.acme.example/api/v3": "https://api.acme.example/a/b",
	} {
		if got := (github.PullRequest{Repository: "a/b"}).Home(api); got != want {
			t.Errorf("%s gives %s", api, got)
		}
	}
	b := newBench(t)
	b.run(1, github.Outcome{}, at("app/(shop) #1/a.ts", 3))
	b.wantText(0, "](../blob/"+b.review.Change.HeadCommit+"/app/%28shop%29%20%231/a.ts#L3)", true)
}

func TestEvents(t *testing.T) {
	path := filepath.Join(t.TempDir(), "event.json")
	t.Setenv("GITHUB_EVENT_PATH", path)
	t.Setenv("GITHUB_REPOSITORY", "a/b")
	for event, want := range map[string]github.PullRequest{
		`{"pull_request": {"number": 3, "base": {"sha": "b"}, "head": {"sha": "h"}}}`: {Repository: "a/b", Number: 3, Base: "b", Head: "h"},
		`{"issue": {"number": 4, "pull_request": {}}}`:                                {Repository: "a/b", Number: 4},
		`{"issue": {"number": 5}}`:                                                    {Repository: "a/b"},
	} {
		if err := os.WriteFile(path, []byte(event), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := github.FromActions(); got != want || err != nil {
			t.Errorf("%s gives %+v (%v)", event, got, err)
		}
	}
}
