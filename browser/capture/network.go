package capture

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// Request is what runtime/network.cjs records.
type Request struct {
	Method, URL, Type string
	Write             string // its name, if it is one
	Status            int
	Failure           string
}

// Path gives the request's address as PathOf does.
func (q Request) Path() string { return PathOf(q.URL) }

// PathOf gives an address without its origin and its query. A route in the fragment stays.
func PathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	} else if route, _, _ := strings.Cut(parsed.Fragment, "?"); route != "" {
		return parsed.Path + "#" + route
	}
	return parsed.Path
}

// Succeeded reports whether it was answered, and not with an error.
func (q Request) Succeeded() bool { return q.Status > 0 && q.Status < http.StatusBadRequest }

// IsBroken tells a fault of the app from a refusal, which a test may well be about.
func (q Request) IsBroken() bool {
	return q.Status >= http.StatusInternalServerError || q.Status == http.StatusNotFound || q.Status == http.StatusMethodNotAllowed
}

func (q Request) String() string {
	return q.Method + " " + q.Path() + " " + cmp.Or(q.Failure, fmt.Sprint(q.Status))
}
