//go:build unix && !race

package verify_test

import (
	"bytes"
	"context"
	"image/png"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func (s *shop) connectAgent(onProgress func(), arguments ...string) *sdk.ClientSession {
	command := exec.Command(must(buildBinary()), append([]string{"mcp"}, arguments...)...)
	command.Dir, command.Env = s.dir, append(os.Environ(), s.env...)
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { onProgress() },
	})
	session := must(client.Connect(s.Context(), &sdk.CommandTransport{Command: command}, nil))
	s.Cleanup(func() { _ = session.Close() })
	return session
}

func TestAnAgentVerifiesOnlyIfItMayRun(t *testing.T) {
	t.Parallel()
	s := openShop(t, newest)
	var steps atomic.Int32
	count := func() { steps.Add(1) }
	tools := must(s.connectAgent(count).ListTools(t.Context(), nil)).Tools
	if slices.ContainsFunc(tools, func(tool *sdk.Tool) bool { return tool.Name == "verify" }) {
		t.Error("the tool is offered without --allow-run")
	}

	agent := s.connectAgent(count, "--allow-run")
	if outside := must(agent.CallTool(t.Context(), &sdk.CallToolParams{Name: "verify", Arguments: map[string]any{"path": t.TempDir()}})); !outside.IsError {
		t.Error("a path outside the project was accepted")
	}
	result := must(agent.CallTool(t.Context(), &sdk.CallToolParams{
		Meta: sdk.Meta{"progressToken": "run"}, Name: "verify", Arguments: map[string]any{"path": "pairs/already-true.spec.ts", "line": 8},
	}))
	text := result.Content[0].(*sdk.TextContent).Text
	if !strings.Contains(text, `"verdict":"passed"`) || !strings.Contains(text, "V3 noticed") || steps.Load() < 3 {
		t.Fatalf("after %d steps of progress: %s", steps.Load(), text)
	}
	picture, isImage := result.Content[len(result.Content)-1].(*sdk.ImageContent)
	if !isImage || must(png.Decode(bytes.NewReader(picture.Data))).Bounds().Empty() {
		t.Error("the result has no screenshot")
	}
}
