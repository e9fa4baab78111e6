// Package llm asks language models, one after another until one answers.
package llm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// Prompt is all that a model is told. There is no conversation.
type Prompt struct {
	Instructions string // ours
	Text         string // the data that they are about
	Image        []byte // a PNG that goes with the text, or nil
}

// Options are a client's limits, and its way of reporting.
type Options struct {
	MaxCalls int           // one call is one prompt to one model, with its retries
	Timeout  time.Duration // for all calls together, from the first
	// GaveUp is told when a model will not be asked again. It may be nil, and is called from any goroutine.
	GaveUp func(error)
}

const (
	// callTimeout bounds one call, so that a model that hangs leaves time for the next.
	callTimeout = 5 * time.Minute
	// maxRejections is how many prompts in a row a model may reject before it is given up.
	maxRejections = 12
)

// Client asks some models in their order of fallback. It is safe for concurrent use.
type Client struct {
	options  Options
	models   []*model
	deadline func() time.Time

	mutex sync.Mutex
	usage Usage
}

// model is one way to an answer.
type model struct {
	spec string // as the user wrote it
	name string // for reports: the spec, without a command's arguments
	host string // where prompts go; "" for a command
	key  string
	ask  func(context.Context, Prompt) (reply, error)

	unusable   error // it has no key, or no program
	down       error // why it is no longer asked
	rejections int
}

// reply is what one call gave, which may have cost tokens even if it failed.
type reply struct {
	text          string
	input, output int // tokens; 0 if unknown
}

// New checks some specs, such as "openai:NAME" or "command:PROGRAM ARGS". It sends nothing.
func New(specs []string, options Options) (*Client, error) {
	c := &Client{options: options, deadline: sync.OnceValue(func() time.Time { return time.Now().Add(options.Timeout) })}
	for _, spec := range specs {
		m, err := parse(spec)
		if err != nil {
			return nil, err
		}
		c.models = append(c.models, m)
	}
	return c, nil
}

// Identity is the same for two clients that ask the same models at the same places. It is not for showing.
func (c *Client) Identity() string {
	var identity strings.Builder
	for _, m := range c.models {
		fmt.Fprintf(&identity, "%q %q\n", m.spec, m.host)
	}
	return identity.String()
}

// Recipients says who may be sent a prompt.
func (c *Client) Recipients() string {
	var names []string
	for _, m := range c.models {
		names = append(names, strings.TrimSuffix(m.name+" at "+m.host, " at "))
	}
	return strings.Join(names, ", or failing that ")
}

// TakesImages reports whether any of the models is reached in a way that can carry an image. A command is not.
func (c *Client) TakesImages() bool {
	return slices.ContainsFunc(c.models, func(m *model) bool { return m.host != "" })
}

// Ask gives the name of the first model whose answer is accepted. If there is none, the error says why for each.
func (c *Client) Ask(ctx context.Context, prompt Prompt, accept func(answer string) error) (name string, err error) {
	ctx, cancel := context.WithDeadlineCause(ctx, c.deadline(), fmt.Errorf("the time limit of %s is used up", c.options.Timeout))
	defer cancel()
	var failed failures
	for _, m := range c.models {
		err := c.try(ctx, m, prompt, accept)
		if err == nil {
			return m.name, nil
		}
		failed = append(failed, err)
	}
	return "", failed
}

func (c *Client) try(ctx context.Context, m *model, prompt Prompt, accept func(string) error) error {
	if err := c.admit(ctx, m); err != nil {
		return m.explain(err)
	}
	call, cancel := context.WithTimeoutCause(ctx, callTimeout, outage{fmt.Errorf("no answer within %s", callTimeout)})
	defer cancel()
	got, err := m.ask(call, prompt)
	if err != nil && call.Err() != nil {
		err = context.Cause(call)
	} else if err == nil {
		if err = accept(got.text); err != nil {
			err = rejection{err}
		}
	}
	c.record(m, got, err)
	return m.explain(err)
}

// admit counts a call, or says why it cannot be made.
func (c *Client) admit(ctx context.Context, m *model) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case m.unusable != nil:
		c.giveUp(m, m.unusable)
		return m.down
	case m.down != nil:
		return m.down
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case c.usage.Calls >= c.options.MaxCalls:
		return fmt.Errorf("the limit of %d call(s) is reached", c.options.MaxCalls)
	}
	c.usage.Calls++
	return nil
}

func (c *Client) record(m *model, got reply, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.usage.add(got, err)
	_, isOutage := errors.AsType[outage](err)
	if m.rejections++; !IsRejection(err) {
		m.rejections = 0
	}
	if isOutage || m.rejections >= maxRejections {
		c.giveUp(m, err)
	}
}

func (c *Client) giveUp(m *model, err error) {
	if m.down != nil {
		return
	}
	m.down = errors.New(err.Error()) // no longer a rejection, which would be worth another prompt
	if c.options.GaveUp != nil {
		c.options.GaveUp(m.explain(err))
	}
}

// Usage gives what the calls so far have cost.
func (c *Client) Usage() Usage {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.usage
}

// IsRejection reports whether a model was reached but made nothing of the prompt, so that another prompt may do better.
func IsRejection(err error) bool {
	_, is := errors.AsType[rejection](err)
	return is
}

type (
	// outage is a failure that the next prompt would meet too.
	outage struct{ error }
	// rejection is a failure that may lie in the prompt: a refusal, or an answer that cannot be used.
	rejection struct{ error }
	// failures holds one error for each model.
	failures []error
)

func (f failures) Unwrap() []error { return f }

func (f failures) Error() string {
	return strings.ReplaceAll(errors.Join(f...).Error(), "\n", "; ")
}

// explain names the model in an error, and takes out its key, which servers echo.
func (m *model) explain(err error) error {
	const longest = 300
	if err == nil {
		return nil
	}
	message := strings.Join(strings.Fields(err.Error()), " ")
	if m.key != "" {
		message = strings.ReplaceAll(message, m.key, "********")
	}
	if runes := []rune(message); len(runes) > longest {
		message = string(runes[:longest]) + "…"
	}
	explained := errors.New(m.name + ": " + message)
	if IsRejection(err) {
		return rejection{explained}
	}
	return explained
}
