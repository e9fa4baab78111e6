package git

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"e2e-review/scanner/source"
)

// revision is a commit with the name that the user gave it.
type revision struct{ name, id string }

func (r revision) String() string {
	if strings.HasPrefix(r.id, r.name) {
		return abbreviate(r.id)
	}
	return fmt.Sprintf("%s (%s)", r.name, abbreviate(r.id))
}

func abbreviate(id string) string { return id[:8] }

func (r *repository) resolve(name string) (revision, error) {
	id, _, err := r.objects.read(name + "^{commit}")
	if errors.Is(err, errNoObject) {
		return revision{}, fmt.Errorf("unknown ref %q: %s", name, r.adviseOnUnknown(name))
	}
	return revision{name, id}, err
}

var (
	// branchName also keeps what we tell users to paste free of shell syntax and options.
	branchName = source.Regexp(`^[\pL\pN_][\pL\pN_./+-]*$`)
	fullID     = source.Regexp(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
)

// adviseOnUnknown says how to get a commit that the repository does not have.
func (r *repository) adviseOnUnknown(name string) string {
	if name == "HEAD" {
		return "there is no commit yet; run `git add` and review it with --staged"
	}
	listed, _ := r.run("remote") // without remotes, the last advice below holds
	remotes := strings.Fields(listed)
	if len(remotes) > 0 && branchName().MatchString(name) {
		return r.adviseFetch(name, remotes)
	}
	if r.shallow && strings.ContainsAny(name, "~^") {
		return "this clone is shallow; run `git fetch --unshallow`"
	}
	return "run `git log --all --oneline` to see the branches and commits that exist"
}

func (r *repository) adviseFetch(name string, remotes []string) string {
	remote, branch := remotes[0], name
	for _, other := range remotes {
		if _, _, err := r.objects.read("refs/remotes/" + other + "/" + name); err == nil {
			return fmt.Sprintf("use %s/%s, or run `git branch %[2]s %[1]s/%[2]s`", other, name)
		}
		if rest, found := strings.CutPrefix(name, other+"/"); found && branchName().MatchString(rest) {
			remote, branch = other, rest
			break
		}
		if other == "origin" {
			remote = other
		}
	}
	fetch := "git fetch "
	if r.shallow {
		fetch += "--unshallow "
	}
	switch {
	case fullID().MatchString(name):
		fetch += remote + " " + name
	case branch == name:
		fetch += fmt.Sprintf("%s %s:%[2]s", remote, name)
	default:
		fetch += fmt.Sprintf("%s %s:refs/remotes/%s", remote, branch, name)
	}
	return "if it is spelled right, run `" + fetch + "`"
}

func (r *repository) mergeBase(base, head revision) (string, error) {
	if base.id == head.id {
		return base.id, nil
	}
	id, err := r.run("merge-base", base.id, head.id)
	if exit, failed := errors.AsType[*exec.ExitError](err); !failed || exit.ExitCode() != 1 {
		return strings.TrimSpace(id), err
	}
	if r.shallow {
		return "", fmt.Errorf("%s and %s have no merge base in this shallow clone: run `git fetch --unshallow` "+
			"(with actions/checkout, set `fetch-depth: 0`)", base, head)
	}
	return "", fmt.Errorf("%s and %s have no common history: name another base, or compare them directly with "+
		"`git diff %s %s | e2e-review scan --patch -`", base, head, abbreviate(base.id), abbreviate(head.id))
}
