package llm

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"

	openai "github.com/sashabaranov/go-openai"
)

// askOpenAI uses Chat Completions, which compatible servers have too.
func askOpenAI(ctx context.Context, at endpoint, prompt Prompt) (reply, error) {
	config := openai.DefaultConfig(at.key)
	config.BaseURL, config.HTTPClient = at.url, httpClient()
	message := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: prompt.Text}
	if prompt.Image != nil {
		image := &openai.ChatMessageImageURL{URL: "data:image/png;base64," + base64.StdEncoding.EncodeToString(prompt.Image)}
		message.Content, message.MultiContent = "", []openai.ChatMessagePart{
			{Type: openai.ChatMessagePartTypeText, Text: prompt.Text}, {Type: openai.ChatMessagePartTypeImageURL, ImageURL: image},
		}
	}
	response, err := openai.NewClientWithConfig(config).CreateChatCompletion(ctx, openai.ChatCompletionRequest{
		Model: at.model,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: prompt.Instructions},
			message,
		},
	})
	if failure, ok := errors.AsType[*openai.APIError](err); ok {
		return reply{}, statusError(failure.HTTPStatusCode, failure.Message)
	} else if failure, ok := errors.AsType[*openai.RequestError](err); ok {
		return reply{}, statusError(failure.HTTPStatusCode, "")
	} else if err != nil {
		return reply{}, outage{err}
	}
	got := reply{input: response.Usage.PromptTokens, output: response.Usage.CompletionTokens}
	if len(response.Choices) == 0 {
		return got, refusal("no choice")
	}
	choice := response.Choices[0]
	if got.text = choice.Message.Content; choice.Message.Refusal != "" || choice.FinishReason == openai.FinishReasonContentFilter {
		return got, refusal(cmp.Or(choice.Message.Refusal, string(choice.FinishReason)))
	}
	return got, nil
}
