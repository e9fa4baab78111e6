package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const goodKey = "key-that-works"

var prompt = Prompt{Instructions: "Be brief.", Text: "Say hello."}

// TestMain keeps the tests from any real provider.
func TestMain(m *testing.M) {
	firstRetryWait = time.Millisecond
	for _, p := range providers {
		for _, name := range append(p.keyVariables, p.urlVariable) {
			_ = os.Unsetenv(name)
		}
	}
	os.Exit(m.Run())
}

// protocol is what a provider documents.
type protocol struct {
	base, path, keyHeader, keyPrefix string
	request                          string // with sorted keys
	answer, refusal                  string
	failure                          string // a format for the message
	badKey, overloaded               int
}

var protocols = map[string]protocol{
	"anthropic": {
		path: "/v1/messages", keyHeader: "X-Api-Key", badKey: 401, overloaded: 529,
		request: `{"max_tokens":16000,"messages":[{"content":"Say hello.","role":"user"}],"model":"m","system":"Be brief."}`,
		answer: `{"type":"message","role":"assistant","content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"hello"}],
			"stop_reason":"end_turn","usage":{"input_tokens":7,"output_tokens":3}}`,
		refusal: `{"type":"message","content":[],"stop_reason":"refusal","usage":{"input_tokens":7,"output_tokens":0}}`,
		failure: `{"type":"error","error":{"type":"api_error","message":%q}}`,
	},
	"openai": {
		base: "/v1", path: "/v1/chat/completions", keyHeader: "Authorization", keyPrefix: "Bearer ", badKey: 401, overloaded: 503,
		request: `{"messages":[{"content":"Be brief.","role":"system"},{"content":"Say hello.","role":"user"}],"model":"m","stream":false}`,
		answer: `{"object":"chat.completion","choices":[{"index":0,"message":{"role":"assistant","content":"hello","refusal":null},
			"finish_reason":"stop"}],"usage":{"prompt_tokens":7,"completion_tokens":3,"total_tokens":10}}`,
		refusal: `{"choices":[{"message":{"role":"assistant","content":null,"refusal":"I cannot."},"finish_reason":"stop"}]}`,
		failure: `{"error":{"message":%q,"type":"server_error","param":null,"code":null}}`,
	},
	"google": {
		path: "/v1beta/models/m:generateContent", keyHeader: "X-Goog-Api-Key", badKey: 400, overloaded: 503,
		request: `{"contents":[{"parts":[{"text":"Say hello."}],"role":"user"}],"systemInstruction":{"parts":[{"text":"Be brief."}]}}`,
		answer: `{"candidates":[{"content":{"role":"model","parts":[{"text":"hm","thought":true},{"text":"hello"}]},"finishReason":"STOP"}],
			"usageMetadata":{"promptTokenCount":7,"candidatesTokenCount":1,"thoughtsTokenCount":2}}`,
		refusal: `{"promptFeedback":{"blockReason":"SAFETY"},"usageMetadata":{"promptTokenCount":7}}`,
		failure: `{"error":{"code":400,"message":%q,"status":"INVALID_ARGUMENT"}}`,
	},
}

// refuses stands for a refusal among the statuses that a server answers with.
const refuses = 0

// serve starts a provider that fails with each status in turn, and then answers. It gives the count of requests.
func serve(t *testing.T, name, key string, statuses ...int) *atomic.Int64 {
	p, requests := protocols[name], new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body any
		_ = json.NewDecoder(r.Body).Decode(&body)
		sorted, _ := json.Marshal(body)
		lacksVersion := name == "anthropic" && r.Header.Get("Anthropic-Version") != "2023-06-01"
		if r.Method != http.MethodPost || r.URL.RequestURI() != p.path || string(sorted) != p.request || lacksVersion {
			t.Errorf("%s got %s %s %s", name, r.Method, r.URL, sorted)
		}
		status, text := http.StatusOK, p.answer
		switch turn, sent := int(requests.Add(1))-1, r.Header.Get(p.keyHeader); {
		case sent != p.keyPrefix+goodKey:
			status, text = p.badKey, fmt.Sprintf(p.failure, "API key not valid: "+sent)
		case turn < len(statuses) && statuses[turn] == refuses:
			text = p.refusal
		case turn < len(statuses):
			status, text = statuses[turn], fmt.Sprintf(p.failure, "try later")
			w.Header().Set("Retry-After", "0")
			w.Header().Set("Location", "/elsewhere")
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, text)
	}))
	t.Cleanup(server.Close)
	t.Setenv(providers[name].urlVariable, server.URL+p.base)
	t.Setenv(providers[name].keyVariables[0], key)
	return requests
}

func client(t *testing.T, specs ...string) *Client {
	t.Helper()
	c, err := New(specs, Options{MaxCalls: 100, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func ask(c *Client) (string, error) {
	return c.Ask(context.Background(), prompt, func(answer string) error {
		if strings.TrimSpace(answer) != "hello" {
			return fmt.Errorf("unexpected %q", answer)
		}
		return nil
	})
}

func wantAnswer(t *testing.T, c *Client, from string) {
	t.Helper()
	if name, err := ask(c); err != nil || name != from {
		t.Fatalf("%q answered, with error %v; want %s", name, err, from)
	}
}

func wantFailure(t *testing.T, c *Client, parts ...string) error {
	t.Helper()
	_, err := ask(c)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
	return err
}

func forEachProvider(t *testing.T, test func(t *testing.T, name, other string)) {
	for name, other := range map[string]string{"anthropic": "openai", "openai": "google", "google": "anthropic"} {
		t.Run(name, func(t *testing.T) { test(t, name, other) })
	}
}

func TestRetriesRateLimitsAndServerErrors(t *testing.T) {
	forEachProvider(t, func(t *testing.T, name, _ string) {
		requests := serve(t, name, goodKey, 429, 500, protocols[name].overloaded)
		c := client(t, name+":m")
		wantAnswer(t, c, name+":m")
		if got := c.Usage().String(); got != "1 call(s), 7 input and 3 output tokens" || requests.Load() != 4 {
			t.Errorf("%s, in %d requests", got, requests.Load())
		}
	})
}

func TestPoisonedKeyFallsBackOnceAndIsNeverShown(t *testing.T) {
	forEachProvider(t, func(t *testing.T, name, other string) {
		requests := serve(t, name, "poisoned-key")
		serve(t, other, goodKey)
		c := client(t, name+":m", other+":m")
		var told []error
		c.options.GaveUp = func(err error) { told = append(told, err) }
		wantAnswer(t, c, other+":m")
		wantAnswer(t, c, other+":m")
		said := fmt.Sprint(errors.Join(told...))
		if requests.Load() != 1 || len(told) != 1 || !strings.Contains(said, "API key not valid") || strings.Contains(said, "poisoned") {
			t.Errorf("%d requests; told %s", requests.Load(), said)
		}
	})
}

func TestRefusalFallsBackForThatPromptAlone(t *testing.T) {
	forEachProvider(t, func(t *testing.T, name, other string) {
		serve(t, name, goodKey, refuses)
		serve(t, other, goodKey)
		c := client(t, name+":m", other+":m")
		wantAnswer(t, c, other+":m")
		wantAnswer(t, c, name+":m")
	})
}

func TestFailureSaysWhyForEachModel(t *testing.T) {
	forEachProvider(t, func(t *testing.T, name, other string) {
		serve(t, name, goodKey, 429, 429, 429, 429, 429)
		serve(t, other, goodKey, refuses)
		c := client(t, name+":m", other+":m", "command:no-such-program")
		if err := wantFailure(t, c, name+":m: HTTP 429: try later", other+":m: it refused", "command:no-such-program: exec"); !IsRejection(err) {
			t.Error("a refusal should be worth another prompt")
		}
	})
}

func TestRedirectIsNotFollowed(t *testing.T) {
	forEachProvider(t, func(t *testing.T, name, _ string) {
		serve(t, name, goodKey, http.StatusTemporaryRedirect)
		_ = wantFailure(t, client(t, name+":m"), "a redirect is not followed")
	})
}

func TestMissingKeyMakesNoCall(t *testing.T) {
	forEachProvider(t, func(t *testing.T, name, _ string) {
		p := providers[name]
		p.ask = func(context.Context, endpoint, Prompt) (reply, error) { return reply{text: "hello"}, nil }
		m, err := p.model(name+":m", "m")
		if err != nil {
			t.Fatal(err)
		}
		c := client(t)
		c.models = []*model{m}
		_ = wantFailure(t, c, p.keyVariables[0], "is not set")
	})
}

func TestCommand(t *testing.T) {
	c := client(t, `command:sh -c 'echo "out of credit" >&2; exit 3' --key=hidden`, `command:sh -c 'grep -q "Be brief" && echo hello'`)
	wantAnswer(t, c, "command:sh")
	if got := c.Usage().String(); got != "2 call(s), tokens unknown" || strings.Contains(c.Recipients(), "hidden") {
		t.Errorf("%s, to %s", got, c.Recipients())
	}
	c.models = c.models[:1]
	_ = wantFailure(t, c, "exit status 3: out of credit")
	_ = wantFailure(t, client(t, "command:yes"), "command:yes")
}

func TestLimits(t *testing.T) {
	c := client(t, "command:echo hello")
	c.options.MaxCalls = 1
	wantAnswer(t, c, "command:echo")
	_ = wantFailure(t, c, "the limit of 1 call(s) is reached")

	c, _ = New([]string{"command:sleep 600"}, Options{MaxCalls: 9, Timeout: 50 * time.Millisecond})
	_ = wantFailure(t, c, "the time limit of 50ms is used up")

	c = client(t, "command:echo nonsense")
	for range maxRejections + 3 {
		_ = wantFailure(t, c, "unexpected")
	}
	if calls := c.Usage().Calls; calls != maxRejections {
		t.Errorf("%d calls to a model that answers nonsense", calls)
	}
}

func TestBadSpecs(t *testing.T) {
	t.Setenv("OPENAI_BASE_URL", "localhost:11434")
	for spec, want := range map[string]string{
		"gpt": "names no model", "google:": "names no model", "antropic:m": `"anthropic"`, "command:a 'b": "unclosed quote",
		"command:a | b": "without a shell", "openai:m": "OPENAI_BASE_URL must look like",
	} {
		if _, err := New([]string{spec}, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}

func TestAnImageGoesWithTheText(t *testing.T) {
	for name, part := range map[string]string{
		"anthropic": `{"source":{"data":"UE5H","media_type":"image/png","type":"base64"},"type":"image"}`,
		"openai":    `{"type":"image_url","image_url":{"url":"data:image/png;base64,UE5H"}}`,
		"google":    `{"inlineData":{"data":"UE5H","mimeType":"image/png"}}`,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), part) || !strings.Contains(string(body), prompt.Text) {
				t.Errorf("%s got %s", name, body)
			}
			_, _ = io.WriteString(w, protocols[name].answer)
		}))
		t.Cleanup(server.Close)
		t.Setenv(providers[name].urlVariable, server.URL)
		c, pictured := client(t, "command:cat", name+":m"), Prompt{Text: prompt.Text, Image: []byte("PNG")}
		if answerer, err := c.Ask(t.Context(), pictured, func(string) error { return nil }); answerer != name+":m" || !c.TakesImages() {
			t.Errorf("%q answered in place of %s: %v", answerer, name, err)
		}
	}
	if client(t, "command:cat").TakesImages() {
		t.Error("a command takes only text")
	}
}
