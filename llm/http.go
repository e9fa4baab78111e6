package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	maxAnswerBytes = 4 << 20
	retries        = 4
)

// firstRetryWait doubles with each retry, unless the server says how long to wait.
var firstRetryWait = time.Second / 2

var httpClient = sync.OnceValue(func() *http.Client {
	client := retryablehttp.NewClient()
	client.Logger, client.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	client.RetryMax, client.RetryWaitMin, client.RetryWaitMax = retries, firstRetryWait, time.Minute
	client.CheckRetry, client.Backoff = shouldRetry, backOff
	// A redirect would take the key and the prompt to a host that the user has not named.
	client.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	standard := client.StandardClient()
	standard.CheckRedirect = func(*http.Request, []*http.Request) error { return errors.New("a redirect is not followed") }
	return standard
})

// shouldRetry leaves out a server that is not there, so that the next model is asked at once.
func shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

// backOff waits longer for a rate limit, so that the retries outlast one that counts by the minute.
func backOff(first, longest time.Duration, attempt int, response *http.Response) time.Duration {
	if response != nil && response.StatusCode == http.StatusTooManyRequests {
		first *= 8
	}
	return retryablehttp.DefaultBackoff(first, longest, attempt, response)
}

// post sends a request as JSON, and reads the answer.
func post(ctx context.Context, url string, headers map[string]string, body, answer any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(encoded))
	if err != nil {
		return outage{err}
	}
	request.Header.Set("Content-Type", "application/json")
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	response, err := httpClient().Do(request)
	if err != nil {
		return outage{err}
	}
	defer response.Body.Close() //nolint:errcheck // it has only been read
	decoder := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes))
	if response.StatusCode != http.StatusOK {
		var failure struct{ Error struct{ Message string } }
		_ = decoder.Decode(&failure) // a gateway may answer in HTML, and then the status says enough
		return statusError(response.StatusCode, failure.Error.Message)
	}
	if err := decoder.Decode(answer); err != nil {
		return rejection{fmt.Errorf("the server's answer is not the API's: %w", err)}
	}
	return nil
}

// statusError sorts a status that has outlasted its retries.
func statusError(status int, message string) error {
	err := fmt.Errorf("HTTP %d", status)
	if message != "" {
		err = fmt.Errorf("%w: %s", err, message)
	}
	if status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge {
		return rejection{err}
	}
	return outage{err}
}

func refusal(reason string) error { return rejection{errors.New("it refused to answer: " + reason)} }
