package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"

	e2ereview "e2e-review"
	"e2e-review/scanner/source"
)

// agent is a coding agent: the files that show it to be in use, and where it reads MCP servers and skills.
type agent struct {
	name            string
	signs           []string
	servers, skills string
}

const sharedSkills = ".agents/skills"

var agents = []agent{
	{"Claude Code", []string{".claude", "CLAUDE.md", ".mcp.json"}, ".mcp.json", ".claude/skills"},
	{"Cursor", []string{".cursor", ".cursorrules"}, ".cursor/mcp.json", sharedSkills},
	{"GitHub Copilot", []string{".github/copilot-instructions.md", ".github/instructions"}, ".mcp.json", sharedSkills},
	{"VS Code", []string{".vscode/mcp.json"}, ".vscode/mcp.json", sharedSkills},
	{"Gemini CLI", []string{".gemini", "GEMINI.md"}, ".gemini/settings.json", sharedSkills},
	{"Codex", []string{".codex"}, ".codex/config.toml", sharedSkills},
	{"agents that read AGENTS.md", []string{"AGENTS.md", ".agents"}, "", sharedSkills},
}

func (p *planner) planAgents() {
	for _, a := range agents {
		if !slices.ContainsFunc(a.signs, p.showsUse) {
			continue
		}
		if a.servers != "" {
			p.edit(Change{Path: a.servers, Purpose: "the MCP server for " + a.name}, func(text string) (string, error) { return p.addServer(a.servers, text) })
		}
		skill := Change{Path: path.Join(a.skills, name, "SKILL.md"), Purpose: "the skill for " + a.name, Summary: "a copy of e2e-review's own SKILL.md"}
		p.edit(skill, whole(e2ereview.Skill))
	}
}

// showsUse passes over an .mcp.json that names our server, which an earlier run may have made for another agent.
func (p *planner) showsUse(sign string) bool {
	return p.firstOf(sign) != "" && (sign != ".mcp.json" || !isSetUp(p.text(sign)))
}

// whole gives the edit that writes a new file.
func whole(content string) func(string) (string, error) {
	return func(text string) (string, error) {
		if text != "" {
			return "", errors.New("it holds something else")
		}
		return content, nil
	}
}

type server struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// A TOML table that is written inline cannot be extended.
var inlineServers = source.Regexp(`(?m)^\s*mcp_servers\s*=`)

func (p *planner) addServer(file, text string) (string, error) {
	entry := server{Command: p.program.shared[0], Args: append(slices.Clone(p.program.shared[1:]), "mcp")}
	switch {
	case file == ".vscode/mcp.json":
		entry.Type = "stdio"
		return insertJSON(text, "servers", entry)
	case path.Ext(file) == ".json":
		return insertJSON(text, "mcpServers", entry)
	case inlineServers().MatchString(text):
		return "", errors.New("its servers are an inline table")
	}
	args, err := json.Marshal(entry.Args)
	return appendBlock(text, fmt.Sprintf("[mcp_servers.%s]\ncommand = %q\nargs = %s\n", name, entry.Command, args)), err
}
