package llm

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"

	"e2e-review/scanner/suggest"
)

// provider is a hosted API.
type provider struct {
	keyVariables []string // the first that is set counts
	urlVariable  string
	defaultURL   string
	ask          func(ctx context.Context, at endpoint, prompt Prompt) (reply, error)
}

// endpoint is one model of a provider.
type endpoint struct{ url, key, model string }

var providers = map[string]provider{
	"anthropic": {[]string{"ANTHROPIC_API_KEY"}, "ANTHROPIC_BASE_URL", "https://api.anthropic.com", askAnthropic},
	"openai":    {[]string{"OPENAI_API_KEY"}, "OPENAI_BASE_URL", "https://api.openai.com/v1", askOpenAI},
	"google":    {[]string{"GOOGLE_API_KEY", "GEMINI_API_KEY"}, "GOOGLE_GEMINI_BASE_URL", "https://generativelanguage.googleapis.com", askGoogle},
}

func parse(spec string) (*model, error) {
	kind, name, _ := strings.Cut(spec, ":")
	p, isHosted := providers[kind]
	switch {
	case strings.TrimSpace(name) == "":
		return nil, fmt.Errorf("%q names no model; write anthropic:NAME, openai:NAME, google:NAME or \"command:PROGRAM ARGS\"", spec)
	case kind == "command":
		return commandModel(spec, name)
	case !isHosted:
		return nil, suggest.Unknown("model provider", kind, []string{"anthropic", "openai", "google", "command"})
	}
	return p.model(spec, strings.TrimSpace(name))
}

func (p provider) model(spec, name string) (*model, error) {
	at := endpoint{url: strings.TrimRight(cmp.Or(os.Getenv(p.urlVariable), p.defaultURL), "/"), model: name}
	address, err := url.Parse(at.url)
	if err != nil || address.Host == "" || address.User != nil || address.Scheme != "https" && address.Scheme != "http" {
		return nil, fmt.Errorf("%s must look like %s", p.urlVariable, p.defaultURL)
	}
	for _, variable := range p.keyVariables {
		at.key = cmp.Or(at.key, strings.TrimSpace(os.Getenv(variable)))
	}
	m := &model{spec: spec, name: spec, host: address.Host, key: at.key}
	m.ask = func(ctx context.Context, prompt Prompt) (reply, error) { return p.ask(ctx, at, prompt) }
	if at.key == "" && at.url == p.defaultURL { // a server of one's own may need none
		m.unusable = fmt.Errorf("%s is not set", strings.Join(p.keyVariables, " or "))
	}
	return m, nil
}
