package manual

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"e2e-review/scanner/finding"
)

// Markdown renders the page as the documentation of its rule.
func (p Page) Markdown(rule finding.Rule) string {
	blocks := []string{fmt.Sprintf("# %s %s", rule.ID, rule.Title), facts(rule)}
	for _, section := range p.Sections {
		blocks = append(blocks, "## "+section.Heading, section.Text)
	}
	blocks = append(blocks, example("Bad", p.Bad, nil)...)
	blocks = append(blocks, example("Good", p.Good, p.Bad)...)
	blocks = append(blocks, example("Before", p.Before, nil)...)
	blocks = append(blocks, example("After", p.After, p.Before)...)
	return strings.Join(blocks, "\n\n") + "\n"
}

func facts(rule finding.Rule) string {
	text := fmt.Sprintf("- **Name:** `%s`\n- **Severity:** %s\n- **Fix:** %s", rule.Name, rule.Severity, rule.Fix)
	if len(rule.ESLint) > 0 {
		text += "\n- **Equivalent in ESLint:** `" + strings.Join(rule.ESLint, "`, `") + "`"
	}
	return text
}

// example renders a project, leaving out the unmarked files that its twin has already shown.
func example(heading string, files, shown []File) []string {
	if len(files) == 0 {
		return nil
	}
	blocks := []string{"## " + heading}
	for _, file := range files {
		same := func(other File) bool { return other.Path == file.Path && other.Text == file.Text }
		if len(file.Marks) == 0 && slices.ContainsFunc(shown, same) {
			continue
		}
		language := strings.TrimPrefix(path.Ext(file.Path), ".")
		blocks = append(blocks, caption(file), "```"+language+"\n"+file.Text+"```")
	}
	return blocks
}

func caption(file File) string {
	var lines []string
	for _, mark := range file.Marks {
		lines = append(lines, strconv.Itoa(mark.Line))
	}
	switch lines = slices.Compact(lines); len(lines) {
	case 0:
		return fmt.Sprintf("`%s`:", file.Path)
	case 1:
		return fmt.Sprintf("`%s`, reported on line %s:", file.Path, lines[0])
	default:
		return fmt.Sprintf("`%s`, reported on lines %s:", file.Path, strings.Join(lines, ", "))
	}
}
