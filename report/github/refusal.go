package github

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// refusal is an answer other than success.
type refusal struct {
	request string
	status  int
	message string
	header  http.Header
}

func (r *refusal) Error() string {
	advice := map[int]string{
		http.StatusUnauthorized: "; check GITHUB_TOKEN",
		http.StatusNotFound:     "; check the repository, the number, and that the token may read them",
	}
	return fmt.Sprintf("%s: GitHub answered %d %q%s", r.request, r.status, r.message, advice[r.status])
}

func (r *refusal) isRateLimit() bool {
	if r.status != http.StatusForbidden {
		return r.status == http.StatusTooManyRequests
	}
	return r.header.Get("Retry-After") != "" || r.header.Get("X-RateLimit-Remaining") == "0" ||
		strings.Contains(strings.ToLower(r.message), "rate limit")
}

// refused reports whether GitHub turned a request down with a status, for a reason that waiting does not mend.
func refused(err error, status int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.status == status && !r.isRateLimit()
}

// retryAfter follows GitHub's order of rules for rate limits. A server's error is retried only
// where repeating the request cannot post anything twice.
func (r *refusal) retryAfter(attempt int, repeatable bool) (pause time.Duration, retry bool) {
	if !r.isRateLimit() {
		return time.Second << attempt, repeatable && r.status >= http.StatusInternalServerError
	}
	if seconds, err := strconv.ParseInt(r.header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	reset, err := strconv.ParseInt(r.header.Get("X-RateLimit-Reset"), 10, 64)
	if err == nil && r.header.Get("X-RateLimit-Remaining") == "0" {
		return max(time.Until(time.Unix(reset, 0)), 0) + time.Second, true
	}
	return time.Minute << attempt, true
}
