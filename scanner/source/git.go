package source

import (
	"context"
	"os/exec"
	"slices"
	"strings"
)

// hookVariables are set by git for its hooks. They name the hook's repository, which need not be the one asked about.
var hookVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_IMPLICIT_WORK_TREE",
}

// GitCommand prepares a run of git in a folder, with messages in English and without the network.
func GitCommand(ctx context.Context, folder string, args ...string) *exec.Cmd {
	// A repository's core.fsmonitor is a command, and scanning runs none of the project's.
	settings := []string{"-c", "core.fsmonitor=false", "-c", "diff.autoRefreshIndex=true"}
	command := exec.CommandContext(ctx, "git", append(settings, args...)...)
	command.Dir = folder
	command.Env = slices.DeleteFunc(command.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(hookVariables, name)
	})
	// A partial clone downloads what it lacks. Older gits don't know the first switch, so no protocol is allowed either.
	command.Env = append(command.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")
	return command
}
