package llm

import "context"

// askAnthropic uses the Messages API.
func askAnthropic(ctx context.Context, at endpoint, prompt Prompt) (reply, error) {
	const maxTokens = 16000 // the API demands a limit, and thinking counts towards it
	var message struct {
		Content    []struct{ Type, Text string }
		StopReason string `json:"stop_reason"`
		Usage      struct {
			Input  int `json:"input_tokens"`
			Output int `json:"output_tokens"`
		}
	}
	var content any = prompt.Text
	if prompt.Image != nil {
		source := map[string]any{"type": "base64", "media_type": "image/png", "data": prompt.Image}
		content = []map[string]any{{"type": "image", "source": source}, {"type": "text", "text": prompt.Text}}
	}
	err := post(ctx, at.url+"/v1/messages", map[string]string{"x-api-key": at.key, "anthropic-version": "2023-06-01"}, map[string]any{
		"model": at.model, "max_tokens": maxTokens, "system": prompt.Instructions,
		"messages": []any{map[string]any{"role": "user", "content": content}},
	}, &message)
	got := reply{input: message.Usage.Input, output: message.Usage.Output}
	for _, block := range message.Content {
		if block.Type == "text" {
			got.text += block.Text
		}
	}
	if message.StopReason == "refusal" {
		err = refusal(message.StopReason)
	}
	return got, err
}
