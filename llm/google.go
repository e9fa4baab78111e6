package llm

import (
	"cmp"
	"context"
	"net/url"
	"strings"
)

type googleContent struct {
	Role  string       `json:"role,omitempty"`
	Parts []googlePart `json:"parts"`
}

type googlePart struct {
	Text       string         `json:"text,omitempty"`
	Thought    bool           `json:"thought,omitempty"`
	InlineData map[string]any `json:"inlineData,omitempty"`
}

// askGoogle uses the Gemini API's generateContent.
func askGoogle(ctx context.Context, at endpoint, prompt Prompt) (reply, error) {
	var response struct {
		Candidates []struct {
			Content      googleContent
			FinishReason string
		}
		PromptFeedback struct{ BlockReason string }
		UsageMetadata  struct{ PromptTokenCount, CandidatesTokenCount, ThoughtsTokenCount int }
	}
	parts := []googlePart{{Text: prompt.Text}}
	if prompt.Image != nil {
		parts = append(parts, googlePart{InlineData: map[string]any{"mimeType": "image/png", "data": prompt.Image}})
	}
	address := at.url + "/v1beta/models/" + url.PathEscape(strings.TrimPrefix(at.model, "models/")) + ":generateContent"
	err := post(ctx, address, map[string]string{"x-goog-api-key": at.key}, map[string]any{
		"systemInstruction": googleContent{Parts: []googlePart{{Text: prompt.Instructions}}},
		"contents":          []googleContent{{Role: "user", Parts: parts}},
	}, &response)
	usage := response.UsageMetadata
	got := reply{input: usage.PromptTokenCount, output: usage.CandidatesTokenCount + usage.ThoughtsTokenCount}
	switch {
	case err != nil && strings.Contains(err.Error(), "API key"): // this API refuses a key with 400
		return got, outage{err}
	case err != nil:
		return got, err
	case len(response.Candidates) == 0:
		return got, refusal(cmp.Or(response.PromptFeedback.BlockReason, "no candidate"))
	}
	candidate := response.Candidates[0]
	for _, part := range candidate.Content.Parts {
		if !part.Thought {
			got.text += part.Text
		}
	}
	if got.text == "" {
		return got, refusal(candidate.FinishReason)
	}
	return got, nil
}
