package model

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// Stub is a route that a test answers itself, as plain data.
type Stub struct {
	Method string // empty for any
	URL    string // a glob, or a regular expression between slashes; empty for any
	Regexp bool
	Fails  bool     // it aborts, or answers with an error
	Texts  []string // the strings in its answer
}

var httpMethods = set("GET POST PUT PATCH DELETE HEAD OPTIONS")

// MethodAndURL reads the address of a Request or an Intercept, and gives the arguments after it.
func (s *Step) MethodAndURL() (method string, url *Value, rest []*Value) {
	rest = s.Args
	if upper := strings.ToUpper(s.Name); httpMethods[upper] {
		method = upper
	} else if upper = strings.ToUpper(s.Arg(0).Constant()); httpMethods[upper] {
		method, rest = upper, rest[1:]
	}
	if len(rest) == 0 {
		return method, nil, nil
	}
	for _, options := range rest[:min(len(rest), 2)] {
		method = cmp.Or(method, strings.ToUpper(options.Get("method").Constant()))
	}
	return method, cmp.Or(rest[0].Get("url"), rest[0].Get("pathname"), rest[0].Get("path"), rest[0]), rest[1:]
}

// Replies gives what an Intercept answers with. It is empty for one that only watches.
func (s *Step) Replies() []*Value {
	_, _, rest := s.MethodAndURL()
	replies := slices.DeleteFunc(slices.Clone(rest), func(v *Value) bool { return v.Is(Function) || !s.Queued })
	for _, inner := range s.Inner() {
		if inner.Name == "fulfill" || inner.Name == "abort" {
			replies = append(replies, cmp.Or(inner.Arg(0), &Value{}))
		}
	}
	return replies
}

var answering = source.Regexp(`\.(reply|destroy|redirect)\(`)

// stub describes an Intercept that keeps requests from the server. A handler that cannot be read is taken to.
func (s *Step) stub() (stub Stub, ok bool) {
	method, url, rest := s.MethodAndURL()
	code, replies := s.Node.Field(syntax.FieldArguments).Text(), s.Replies()
	passesOn := slices.ContainsFunc(s.Inner(), func(inner *Step) bool { return inner.Name == "continue" || inner.Name == "fallback" })
	isWritten := len(rest) > 0 && s.Node.Contains(rest[0].Node)
	onlyWatches := func() bool { return s.Queued && (len(rest) == 0 || isWritten && !answering().MatchString(code)) }
	if len(replies) == 0 && (passesOn || onlyWatches()) {
		return stub, false
	}
	if passesOn {
		method = onlyMethod(code)
	}
	stub = Stub{Method: method, Regexp: url.Is(Regexp), Fails: strings.Contains(code, ".abort(") || strings.Contains(code, "forceNetworkError") ||
		len(replies) == 0 && failing().MatchString(code)}
	if url.Is(String) || url.Is(Regexp) && url.Known {
		stub.URL = url.Pattern()
	}
	for _, reply := range replies {
		status := cmp.Or(reply.Get("status"), reply.Get("statusCode"))
		stub.Fails = stub.Fails || status.Is(Number) && status.Number >= 400
		for _, part := range reply.Sources() {
			if text := part.Constant(); text != "" {
				stub.Texts = append(stub.Texts, text)
			}
		}
	}
	return stub, true
}

// IsStub reports whether a step keeps requests from the server.
func (s *Step) IsStub() bool {
	if s.Kind != Intercept {
		return false
	}
	_, answers := s.stub()
	return answers
}

var (
	methodTest = source.Regexp(`method\(\) *([=!])==? *.([A-Z]+).\)?[\s{]*(?:return |await )*\w+\.(\w+)`)
	failing    = source.Regexp(`(statusCode: *|reply\()[45]\d\d`)
)

// onlyMethod gives the one method that a route handler answers while it passes the others on, or "".
func onlyMethod(handler string) string {
	tests := methodTest().FindAllStringSubmatch(handler, -1)
	if len(tests) == 1 && strings.Count(handler, "method()") == 1 && (tests[0][1] == "=") == (tests[0][3] == "fulfill") {
		return tests[0][2]
	}
	return ""
}

// Stubs gives the stubs of a test, its hooks and its fixtures.
func (t *Test) Stubs() []Stub {
	var stubs []Stub
	type key struct{}
	for _, run := range t.Runs() {
		stubs = append(stubs, Once(run, key{}, stubsOf)...)
	}
	return stubs
}

func stubsOf(run *Run) (stubs []Stub) {
	for _, step := range Select(run.Steps, OfKind(Intercept)) {
		if stub, ok := step.stub(); ok {
			stubs = append(stubs, stub)
		}
	}
	return stubs
}

// MayCatch reports whether the stub can answer a request, of whose method and URL parts may be unknown.
func (s Stub) MayCatch(method, url string) bool {
	switch {
	case s.Method != "" && method != "" && s.Method != method:
		return false
	case s.URL == "" || url == Hole:
		return true
	case s.Regexp:
		pattern, err := regexp.Compile(s.URL[1:strings.LastIndexByte(s.URL, '/')])
		return err != nil || strings.HasPrefix(url, Hole) || pattern.MatchString("https://host"+PathOf(strings.ReplaceAll(url, Hole, "1"))) || pattern.MatchString(url)
	}
	glob, wanted := strings.Split(strings.Trim(PathOf(s.URL), "/"), "/"), strings.Split(strings.Trim(PathOf(url), "/"), "/")
	return endsAlike(glob, wanted)
}

// endsAlike matches a glob's segments with a path's from the end, since either may lack the base.
func endsAlike(glob, segments []string) bool {
	if len(glob) == 0 || len(segments) == 0 {
		return true
	}
	last, segment := strings.ReplaceAll(glob[len(glob)-1], Hole, "*"), segments[len(segments)-1]
	fits, _ := path.Match(last, segment)
	if strings.HasSuffix(last, "**") && len(segments) > 1 && endsAlike(glob, segments[:len(segments)-1]) {
		return true
	}
	return (fits || strings.Contains(segment, Hole) || strings.Contains(last, "{")) && endsAlike(glob[:len(glob)-1], segments[:len(segments)-1])
}

// PathOf gives an address without its origin, query and fragment.
func PathOf(url string) string {
	if _, rest, isAbsolute := strings.Cut(url, "://"); isAbsolute {
		_, url, _ = strings.Cut(rest, "/")
		url = "/" + url
	}
	if end := strings.IndexAny(url, "?#"); end >= 0 {
		return url[:end]
	}
	return url
}

// HostOf gives the host of an absolute address without its port, or "".
func HostOf(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	host, _, _ := strings.Cut(rest, "/")
	host = host[strings.LastIndexByte(host, '@')+1:]
	if port := strings.LastIndexByte(host, ':'); port > strings.LastIndexByte(host, ']') {
		return host[:port]
	}
	return host
}

// AcceptsStatus reports whether an assertion compares a response's status with a number, and passes on a given one.
func (s *Step) AcceptsStatus(status float64) bool {
	if s.Kind != Assertion || s.Subject == nil || s.Arg(0) == nil || !strings.HasPrefix(s.Subject.Plain().Text, "status") {
		return false
	}
	return Compare(&Value{Kind: Number, Known: true, Number: status}, comparisons[s.Check], s.Arg(0)) == TruthOf(!s.Negated)
}
