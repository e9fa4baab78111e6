package weakening

import (
	"cmp"
	"slices"

	"e2e-review/scanner/model"
	"e2e-review/scanner/syntax"
)

// setByHook gives what the setupNodeEvents of a Cypress project makes of a setting, or nil if it leaves it alone.
// The hook gets the config as a parameter, so its edits are read from its code.
func setByHook(project *model.Value, name string) *model.Value {
	hook := project.Get("setupNodeEvents")
	if !hook.Is(model.Function) {
		return nil
	}
	var edits []syntax.Node
	hook.Node.Walk(func(n syntax.Node) bool {
		switch {
		case n.Is(syntax.Assignment) && n.Field(syntax.FieldLeft).Is(syntax.Member) && n.Field(syntax.FieldLeft).Name() == name:
			edits = append(edits, n.Field(syntax.FieldRight))
		case n.Is(syntax.Pair) && n.Name() == name && n.Parent().Parent().Is(syntax.Return):
			edits = append(edits, n.Field(syntax.FieldValue))
		}
		return true
	})
	var options []*model.Value
	for _, edit := range edits {
		options = append(options, globsIn(edit)...)
		if branch := edit.Enclosing(func(n syntax.Node) bool { return n.Is(syntax.If) }); hook.Node.Contains(branch) && !branch.Field(syntax.FieldAlternative).Exists() {
			options = append(options, cmp.Or(project.Get(name), &model.Value{})) // without the condition it stays as it was
		}
	}
	if len(options) == 0 {
		return nil
	}
	return &model.Value{Op: model.Either, Operands: options, Node: options[0].Node.Statement()}
}

// globsIn gives the globs that an expression may hold, with an unknown value for each part that is computed.
func globsIn(node syntax.Node) (globs []*model.Value) {
	switch node = node.Unwrap(); node.Kind() {
	case syntax.String:
		return []*model.Value{{Kind: model.String, Known: true, Text: node.StringValue(), Node: node}}
	case syntax.Ternary:
		return slices.Concat(globsIn(node.Field(syntax.FieldConsequence)), globsIn(node.Field(syntax.FieldAlternative)))
	case syntax.Array:
		for item := range node.Children() {
			globs = append(globs, globsIn(item)...)
		}
		return globs
	}
	return []*model.Value{{Node: node}}
}
