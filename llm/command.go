package llm

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/mattn/go-shellwords"
)

// commandModel gives a model that is a program, which takes a prompt on stdin and answers on stdout.
func commandModel(spec, line string) (*model, error) {
	parser := &shellwords.Parser{}
	words, err := parser.Parse(line)
	switch {
	case err != nil || len(words) == 0:
		return nil, errors.New("the model's command has an unclosed quote, or no program")
	case parser.Position >= 0:
		return nil, errors.New("the model's command is run without a shell; for a pipe or a redirection, write command:sh -c '...'")
	}
	m := &model{spec: spec, name: "command:" + filepath.Base(words[0])} // an argument may be a key
	m.ask = func(ctx context.Context, prompt Prompt) (reply, error) { return run(ctx, words, prompt) }
	_, m.unusable = exec.LookPath(words[0])
	return m, nil
}

func run(ctx context.Context, words []string, prompt Prompt) (reply, error) {
	if prompt.Image != nil {
		return reply{}, errors.New("a command takes no image")
	}
	var answer, complaints boundedText
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Stdin = strings.NewReader(prompt.Instructions + "\n" + prompt.Text)
	command.Stdout, command.Stderr = &answer, &complaints
	command.WaitDelay = time.Second // a child of the program may keep its output open
	if err := command.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		if said := lastLine(complaints.text.String(), answer.text.String()); said != "" {
			err = fmt.Errorf("%w: %s", err, said)
		}
		return reply{}, err
	}
	return reply{text: answer.text.String()}, nil
}

// lastLine gives the end of the first text that has one.
func lastLine(texts ...string) string {
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			return text[strings.LastIndexByte(text, '\n')+1:]
		}
	}
	return ""
}

// boundedText refuses more than maxAnswerBytes, which ends a program that never stops writing.
type boundedText struct{ text strings.Builder }

func (b *boundedText) Write(more []byte) (int, error) {
	if b.text.Len()+len(more) > maxAnswerBytes {
		return 0, errors.New("the output is too long")
	}
	return b.text.Write(more)
}
