// Package githubtest serves one pull request of a local repository, and enforces GitHub's rules for comments on it.
package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/sourcegraph/go-diff/diff"
)

// What the server knows.
const (
	Repository    = "acme/shop"
	Number        = 7
	Login         = "github-actions[bot]"
	Token         = "token-that-writes"
	ReadOnlyToken = "token-that-reads"
)

// Comment is in the conversation, or on lines when it has a path.
type Comment struct {
	ID        int    `json:"id"`
	Body      string `json:"body"`
	User      User   `json:"user"`
	Path      string `json:"path,omitempty"`
	Line      int    `json:"line,omitempty"`
	Side      string `json:"side,omitempty"`
	StartLine int    `json:"start_line,omitempty"`
	StartSide string `json:"start_side,omitempty"`
	CommitID  string `json:"commit_id,omitempty"`
}

// User is a comment's author.
type User struct {
	Login string `json:"login"`
}

// Server is a GitHub Enterprise server. The pull request asks to merge the branch topic into main.
// Use its fields only while no request is under way.
type Server struct {
	API      string
	Comments []Comment
	Writes   int // how many requests tried to change something
	// TooLarge is a file whose diff is not shown, so that it takes no comment.
	TooLarge string
	// Intercept may answer a request in the server's place.
	Intercept func(http.ResponseWriter, *http.Request) (answered bool)

	folder string
	lock   sync.Mutex
}

// New serves the git repository in a folder, until the function handed to cleanup is called.
func New(folder string, cleanup func(func())) *Server {
	s := &Server{folder: folder}
	routes := http.NewServeMux()
	repository := " /api/v3/repos/" + Repository
	pull := fmt.Sprintf("%s/{kind}/%d", repository, Number)
	for pattern, handle := range map[string]func(http.ResponseWriter, *http.Request) (int, any){
		"POST /api/graphql":                            s.viewer,
		"GET" + pull:                                   s.pull,
		"GET" + pull + "/comments":                     s.list,
		"POST" + pull + "/comments":                    s.createComment,
		"POST" + pull + "/reviews":                     s.createReview,
		"PATCH" + repository + "/{kind}/comments/{id}": s.edit,
	} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, handle) })
	}
	server := httptest.NewServer(routes)
	cleanup(server.Close)
	s.API = server.URL + "/api/v3"
	return s
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, handle func(http.ResponseWriter, *http.Request) (int, any)) {
	s.lock.Lock()
	defer s.lock.Unlock()
	writes := r.Method != http.MethodGet && r.PathValue("kind") != ""
	if writes {
		s.Writes++
	}
	if s.Intercept != nil && s.Intercept(w, r) {
		return
	}
	var status int
	var answer any
	switch token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); {
	case token != Token && token != ReadOnlyToken:
		status, answer = http.StatusUnauthorized, "Bad credentials: "+token
	case writes && token == ReadOnlyToken:
		status, answer = http.StatusForbidden, "Resource not accessible by integration"
	default:
		status, answer = handle(w, r)
	}
	if message, isProblem := answer.(string); isProblem {
		answer = map[string]string{"message": message}
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // the client reports a broken answer
}

func (s *Server) git(args ...string) string {
	output, _ := exec.Command("git", append([]string{"-C", s.folder}, args...)...).Output() // no output fails every check
	return string(output)
}

func (s *Server) commit(branch string) string { return strings.TrimSpace(s.git("rev-parse", branch)) }

func (s *Server) viewer(http.ResponseWriter, *http.Request) (int, any) {
	return http.StatusOK, map[string]any{"data": map[string]any{"viewer": User{Login}}}
}

func (s *Server) pull(http.ResponseWriter, *http.Request) (int, any) {
	return http.StatusOK, map[string]any{
		"number": Number, "base": map[string]string{"sha": s.commit("main")}, "head": map[string]string{"sha": s.commit("topic")},
	}
}

func belongs(comment Comment, r *http.Request) bool {
	return (comment.Path != "") == (r.PathValue("kind") == "pulls")
}

func (s *Server) list(w http.ResponseWriter, r *http.Request) (int, any) {
	all := slices.DeleteFunc(append([]Comment{}, s.Comments...), func(c Comment) bool { return !belongs(c, r) })
	size, _ := strconv.Atoi(r.FormValue("per_page"))
	page, _ := strconv.Atoi(r.FormValue("page"))
	size, page = min(cmp.Or(size, 30), 100), max(page, 1)
	if page*size < len(all) {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?per_page=%d&page=%d>; rel="next"`, r.Host, r.URL.Path, size, page+1))
	}
	return http.StatusOK, all[min((page-1)*size, len(all)):min(page*size, len(all))]
}

const invalid = "Validation Failed"

func validBody(body string) bool { return body != "" && utf8.RuneCountInString(body) <= 65536 }

// validAnchor wants the head commit, and lines that one hunk of git's own diff shows.
func (s *Server) validAnchor(c Comment) bool {
	if c.CommitID != s.commit("topic") || c.Side != "RIGHT" || c.Path == s.TooLarge {
		return false
	}
	if c.StartLine != 0 && (c.StartLine >= c.Line || c.StartSide != c.Side) {
		return false
	}
	files, _ := diff.ParseMultiFileDiff([]byte(s.git("diff", "--no-prefix", "--no-color", "--unified=3", "main...topic")))
	return slices.ContainsFunc(files, func(file *diff.FileDiff) bool {
		return file.NewName == c.Path && slices.ContainsFunc(file.Hunks, func(hunk *diff.Hunk) bool {
			return int(hunk.NewStartLine) <= cmp.Or(c.StartLine, c.Line) && c.Line < int(hunk.NewStartLine+hunk.NewLines)
		})
	})
}

// Transcript gives every comment, and how many writes were tried since the last transcript.
func (s *Server) Transcript() string {
	s.lock.Lock()
	defer s.lock.Unlock()
	text := fmt.Sprintf("%d comments, %d writes\n", len(s.Comments), s.Writes)
	for _, comment := range s.Comments {
		text += fmt.Sprintf("== on %q line %d\n%s\n", comment.Path, comment.Line, comment.Body)
	}
	s.Writes = 0
	return text
}

// Add stores a comment by the given author.
func (s *Server) Add(author string, comment Comment) {
	comment.ID, comment.User, comment.Body = len(s.Comments)+1, User{author}, strings.TrimSpace(comment.Body)
	s.Comments = append(s.Comments, comment)
}

func (s *Server) createComment(_ http.ResponseWriter, r *http.Request) (int, any) {
	var comment Comment
	if json.NewDecoder(r.Body).Decode(&comment) != nil || !validBody(comment.Body) || !belongs(comment, r) {
		return http.StatusUnprocessableEntity, invalid
	}
	if comment.Path != "" && !s.validAnchor(comment) {
		return http.StatusUnprocessableEntity, invalid
	}
	s.Add(Login, comment)
	return http.StatusCreated, comment
}

func (s *Server) createReview(_ http.ResponseWriter, r *http.Request) (int, any) {
	var review struct {
		CommitID    string `json:"commit_id"`
		Event, Body string
		Comments    []Comment
	}
	if json.NewDecoder(r.Body).Decode(&review) != nil || review.Event != "COMMENT" || !validBody(review.Body) {
		return http.StatusUnprocessableEntity, invalid
	}
	for _, comment := range review.Comments {
		if comment.CommitID = review.CommitID; !validBody(comment.Body) || !s.validAnchor(comment) {
			return http.StatusUnprocessableEntity, invalid
		}
	}
	for _, comment := range review.Comments {
		s.Add(Login, comment)
	}
	return http.StatusOK, review
}

// edit lets the token change anybody's comment, as write access does.
func (s *Server) edit(_ http.ResponseWriter, r *http.Request) (int, any) {
	index := slices.IndexFunc(s.Comments, func(c Comment) bool { return strconv.Itoa(c.ID) == r.PathValue("id") && belongs(c, r) })
	if index < 0 {
		return http.StatusNotFound, "Not Found"
	}
	var change Comment
	if json.NewDecoder(r.Body).Decode(&change) != nil || !validBody(change.Body) {
		return http.StatusUnprocessableEntity, invalid
	}
	s.Comments[index].Body = strings.TrimSpace(change.Body)
	return http.StatusOK, s.Comments[index]
}
