package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"e2e-review/llm"
	"e2e-review/llm/judge"
)

// modelFlags are the flags that let a command ask a language model. Nothing else does.
type modelFlags struct {
	models  []string
	options llm.Options
}

func (f *modelFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.models, "model", nil, "send each test's steps to a model: `SPEC` is anthropic:NAME, openai:NAME, google:NAME or command:PROGRAM; repeat it for a fallback")
	flags.IntVar(&f.options.MaxCalls, "model-calls", 500, "make at most `N` calls to models")
	flags.DurationVar(&f.options.Timeout, "model-timeout", 30*time.Minute, "the `TIME` budget of all calls to models")
}

// judging gives what a review needs to ask the models, or nil if none is named.
func (f *modelFlags) judging(shown *progress) (*judge.Options, error) {
	switch {
	case len(f.models) == 0:
		return nil, nil
	case f.options.MaxCalls < 1:
		return nil, errors.New("--model-calls needs a number of at least 1")
	case f.options.Timeout <= 0:
		return nil, errors.New("--model-timeout needs a time above zero, such as 5m")
	}
	f.options.GaveUp = func(err error) { shown.tell("Giving up on " + err.Error()) }
	client, err := llm.New(f.models, f.options)
	return &judge.Options{Client: client, Tell: shown.tell, Progress: shown.updateJudged}, err
}

// tellUsage goes to stderr, since a report must be the same when its answers come from the cache.
func (a *App) tellUsage(judging *judge.Options) {
	if judging == nil {
		return
	}
	if usage := judging.Client.Usage(); usage.Calls > 0 {
		a.tell("Model usage: %s.", usage)
	}
}
