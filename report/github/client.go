// Package github keeps a review up to date on a pull request.
package github

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"e2e-review/scanner/source"
)

const (
	requestTimeout = time.Minute
	longestWait    = 10 * time.Minute // a job should not idle until an hourly limit resets
	attempts       = 4
)

// Client calls the API of GitHub or of a GitHub Enterprise server, one request at a time.
type Client struct {
	// Sleep does all waiting: between writes, and for rate limits.
	Sleep func(ctx context.Context, pause time.Duration, reason string) error

	api     string
	server  *url.URL
	token   string
	written bool
}

// NewClient takes the root of the REST API, such as https://HOST/api/v3. It tells log why it waits.
func NewClient(api, token string, log io.Writer) (*Client, error) {
	address, err := url.Parse(api)
	if err != nil || address.Host == "" || address.User != nil {
		return nil, errors.New("the API address must look like https://HOST or https://HOST/api/v3")
	}
	if !isPrivateChannel(address) {
		return nil, fmt.Errorf("the API address %s would expose the token: use https", api)
	}
	sleep := func(ctx context.Context, pause time.Duration, reason string) error {
		if reason != "" {
			_, _ = fmt.Fprintf(log, "%s; trying again in %s\n", reason, pause.Round(time.Second))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
			return nil
		}
	}
	return &Client{Sleep: sleep, api: strings.TrimRight(api, "/"), server: address, token: strings.TrimSpace(token)}, nil
}

func isPrivateChannel(address *url.URL) bool {
	ip, _ := netip.ParseAddr(address.Hostname()) // a name gives the zero address
	return address.Scheme == "https" || address.Scheme == "http" && (ip.IsLoopback() || address.Hostname() == "localhost")
}

// web follows a renamed repository, but never to another server, and never by turning a write into a read.
var web = &http.Client{Timeout: requestTimeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
	if len(via) > attempts || next.Method != via[0].Method || !sameServer(next.URL, via[0].URL) {
		return http.ErrUseLastResponse
	}
	return nil
}}

func sameServer(a, b *url.URL) bool { return a.Scheme == b.Scheme && a.Host == b.Host }

// request is one call. Its body is sent, and its answer decoded, as JSON.
type request struct {
	method, address string
	body, answer    any
	creates         bool
}

func (c *Client) call(ctx context.Context, r request) (http.Header, error) {
	for attempt := 0; ; attempt++ {
		header, err := c.send(ctx, r)
		failure, isRefusal := errors.AsType[*refusal](err)
		if !isRefusal {
			return header, err
		}
		pause, retry := failure.retryAfter(attempt, !r.creates)
		if !retry || attempt == attempts-1 {
			return nil, err
		}
		if pause > longestWait {
			return nil, fmt.Errorf("%w; run this again in %s", err, pause.Round(time.Minute))
		}
		if err := c.Sleep(ctx, pause, failure.Error()); err != nil {
			return nil, err
		}
	}
}

func (c *Client) send(ctx context.Context, r request) (http.Header, error) {
	var body bytes.Buffer
	if r.body != nil {
		if err := json.NewEncoder(&body).Encode(r.body); err != nil {
			return nil, err
		}
	}
	outgoing, err := http.NewRequestWithContext(ctx, r.method, r.address, &body)
	if err != nil {
		return nil, err
	}
	outgoing.Header.Set("Authorization", "Bearer "+c.token)
	outgoing.Header.Set("Accept", "application/vnd.github+json")
	outgoing.Header.Set("Content-Type", "application/json")
	outgoing.Header.Set("User-Agent", "e2e-review")
	response, err := web.Do(outgoing)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	name := r.method + " " + outgoing.URL.Path
	if response.StatusCode >= http.StatusMultipleChoices {
		var problem struct{ Message string }
		_ = json.NewDecoder(response.Body).Decode(&problem) // a proxy's page has no message, and the status says enough
		return nil, &refusal{name, response.StatusCode, strings.ReplaceAll(problem.Message, c.token, "***"), response.Header}
	}
	if r.answer != nil {
		if err := json.NewDecoder(response.Body).Decode(r.answer); err != nil {
			return nil, fmt.Errorf("%s: the answer is not the GitHub API's; check the API address: %w", name, err)
		}
	}
	return response.Header, nil
}

// write keeps writes a second apart, as GitHub asks.
func (c *Client) write(ctx context.Context, method, path string, body any) error {
	if c.written {
		if err := c.Sleep(ctx, time.Second, ""); err != nil {
			return err
		}
	}
	c.written = true
	_, err := c.call(ctx, request{method: method, address: c.api + path, body: body, creates: method == http.MethodPost})
	return err
}

var nextLink = source.Regexp(`<([^>]+)>;\s*rel="next"`)

// comments reads every page of a list.
func (c *Client) comments(ctx context.Context, path string) ([]postedComment, error) {
	var all []postedComment
	for address := c.api + path + "?per_page=100"; ; {
		var page []postedComment
		header, err := c.call(ctx, request{method: http.MethodGet, address: address, answer: &page})
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		link := nextLink().FindStringSubmatch(header.Get("Link"))
		if link == nil {
			return all, nil
		}
		next, err := url.Parse(link[1])
		if err != nil || !sameServer(next, c.server) {
			return nil, fmt.Errorf("the next page of %s is on another server, which must not get the token", path)
		}
		address = next.String()
	}
}

// login names the token's owner. It asks GraphQL, because REST does not answer that for an app's token such as GITHUB_TOKEN.
func (c *Client) login(ctx context.Context) (string, error) {
	var answer struct {
		Data struct{ Viewer struct{ Login string } }
	}
	_, err := c.call(ctx, request{
		method: http.MethodPost, address: strings.TrimSuffix(c.api, "/v3") + "/graphql",
		body: map[string]string{"query": "{ viewer { login } }"}, answer: &answer,
	})
	if err == nil && answer.Data.Viewer.Login == "" {
		err = errors.New("GitHub does not say whose token this is, so earlier comments cannot be told from other people's")
	}
	return answer.Data.Viewer.Login, err
}
