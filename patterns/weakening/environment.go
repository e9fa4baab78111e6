package weakening

import (
	"slices"

	"e2e-review/scanner/attribute"
	"e2e-review/scanner/model"
)

// skipConditions gives what must hold for an obstacle to keep a test from running.
func skipConditions(test *attribute.Test, obstacle *model.Step) (conditions []*model.Value) {
	if obstacle.Kind == model.Branch && runs(test) {
		for _, arm := range otherArms(obstacle, test.Declaration) {
			conditions = append(conditions, arm.Subject)
		}
		return conditions
	}
	if obstacle.Kind == model.Skip {
		conditions = append(conditions, obstacle.Subject)
	} else {
		obstacle = test.Declaration
	}
	for block := range obstacle.Ancestors() {
		if block.Kind == model.Arm {
			conditions = append(conditions, block.Subject)
		}
	}
	return slices.DeleteFunc(conditions, func(condition *model.Value) bool { return condition == nil })
}

// optInVariable gives the environment variable that someone would have to set for some conditions to hold, or "".
// CI's own variables do not count, since they are set where the suite matters most.
func optInVariable(conditions []*model.Value) (name string) {
	holdsWhenUnset := true
	for _, condition := range conditions {
		for _, part := range condition.Sources() {
			switch variable := variableOf(part); {
			case part.FromApp(), slices.Contains(model.Split(variable), "ci"), variable == "GITHUB_ACTIONS":
				return ""
			case variable != "":
				name = variable
			}
		}
		holdsWhenUnset = holdsWhenUnset && truthWhenUnset(condition) == model.Yes
	}
	if holdsWhenUnset || slices.ContainsFunc(conditions, hasOtherReason) {
		return ""
	}
	return name
}

// hasOtherReason reports whether a condition can hold for a reason that is no environment variable.
func hasOtherReason(condition *model.Value) bool {
	return slices.ContainsFunc(condition.Terms("||"), func(term *model.Value) bool {
		return !term.HasSource(func(part *model.Value) bool { return variableOf(part) != "" })
	})
}

// variableOf gives the name of the environment variable that v is, or "".
func variableOf(v *model.Value) string {
	switch {
	case v.Origin != model.Environment:
	case v.Op == model.Access && v.Receiver().Text == "env":
		return v.Text
	case v.Op == model.Invoke && v.Text == "env":
		return v.Argument(0).Constant()
	}
	return ""
}

// truthWhenUnset says whether a condition holds when no environment variable is set.
func truthWhenUnset(v *model.Value) model.Truth {
	switch {
	case variableOf(v) != "":
		return model.No
	case v.Op == model.Unary && v.Text == "!":
		return -truthWhenUnset(v.Operands[0])
	case v.Op != model.Binary:
		return model.Maybe
	case v.Text == "||":
		return max(truthWhenUnset(v.Operands[0]), truthWhenUnset(v.Operands[1]))
	case v.Text == "&&":
		return min(truthWhenUnset(v.Operands[0]), truthWhenUnset(v.Operands[1]))
	case variableOf(v.Operands[0]) != "" && v.Operands[1].Known:
		return model.TruthOf(v.Text == "!==" || v.Text == "!=")
	}
	return model.Maybe
}
