package weakening

import (
	"fmt"
	"slices"
	"strings"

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

// doubtAboutSkip gives the question that is open if a skip under some conditions may cost no run that proved anything.
func (r *reviewer) doubtAboutSkip(pair *attribute.Pair, skip *model.Step) string {
	conditions := skipConditions(pair.After, skip)
	restsOn := func(matches func(*model.Value) bool) bool {
		return slices.ContainsFunc(conditions, func(condition *model.Value) bool { return condition.HasSource(matches) })
	}
	switch variable := optInVariable(conditions); {
	case variable != "":
		return fmt.Sprintf("It depends on the variable `%s`. Does the test still run where it used to?", variable)
	case !runs(pair.After), !slices.ContainsFunc(conditions, isOpen):
	case restsOn((*model.Value).FromApp):
		if couldPassUnproven(pair.Before) {
			return "The test could already pass without its checks. Is it skipped only where it proved nothing?"
		}
	case (restsOn(isDeviceOption) || restsOn(namesBrowserOrPlatform)) && !restsOn(isVariable) && isForOneDevice(pair.After):
		return "Does the test apply to the devices on which it is now skipped?"
	case !restsOn(isVariable) && !restsOn(isDeviceOption) && !restsOn(namesBrowserOrPlatform), restsOn(isUnread):
		return "Does the condition hold where the test used to run?"
	case restsOn(func(v *model.Value) bool { return r.needsVariable(pair.Before, variableOf(v)) }) && !restsOn(isVariableOfCI):
		return "The test already used this variable. Could it pass without it?"
	case !restsOn(isVariable) && r.gainsProjects(pair):
		return "The diff adds projects to the runner's config too. Did the test run where it is now skipped?"
	}
	return ""
}

// isForOneDevice reports whether a test's title says which device it is for.
func isForOneDevice(test *attribute.Test) bool {
	return model.StemsOf(fullTitle(test)).HasAny(devices)
}

var devices = model.StemsOf("desktop mobile tablet phone")

// needsVariable reports whether a test of the base, a file that its spec imports or a command that it calls names an
// environment variable.
func (r *reviewer) needsVariable(test *attribute.Test, variable string) bool {
	if variable == "" {
		return false
	}
	files := append([]string{test.Spec}, r.Base.Suite.Imports(test.Spec)...)
	return slices.ContainsFunc(files, func(file string) bool { return r.Base.Mentions(file, variable) }) ||
		test.HasStep(func(step *model.Step) bool {
			return step.Kind == model.Call && strings.Contains(step.Target.Text(), variable)
		})
}

func (r *reviewer) gainsProjects(pair *attribute.Pair) bool {
	before, after := r.candidates(pair)
	return r.Touches(after.config) && len(r.selections(r.Head, after)) > len(r.selections(r.Base, before))
}

func isOpen(condition *model.Value) bool { return condition.Truthy() == model.Maybe }

// couldPassUnproven reports whether the app decided if a test's last assertion ran.
func couldPassUnproven(test *attribute.Test) bool {
	isOwn := func(step *model.Step) bool {
		return step.Kind == model.Assertion && step.Run.Kind == model.Body && step.IsProof()
	}
	var last *model.Step
	for step := range test.Steps() {
		if isOwn(step) {
			last = step
		}
	}
	return last != nil && len(conditionsOf(last, model.App)) > 0
}

func isVariable(v *model.Value) bool { return variableOf(v) != "" }

func isDeviceOption(v *model.Value) bool {
	return v.Origin == model.Environment && slices.Contains([]string{"isMobile", "hasTouch", "viewport"}, v.Text)
}

func namesBrowserOrPlatform(v *model.Value) bool {
	return v.Origin == model.Environment && slices.Contains([]string{"browserName", "browser", "isBrowser", "project", "platform"}, v.Text)
}

func isUnread(v *model.Value) bool { return v.Origin&model.Outside != 0 }

// optInVariable gives an environment variable that someone would have to set for all of some conditions to hold, or "".
func optInVariable(conditions []*model.Value) string {
	for _, condition := range conditions {
		hasOtherReason := slices.ContainsFunc(condition.Terms("||"), func(term *model.Value) bool { return !term.HasSource(isVariable) })
		if hasOtherReason || condition.FromApp() || condition.HasSource(isVariableOfCI) || truthWhenUnset(condition) == model.Yes {
			continue
		}
		parts := condition.Sources()
		return variableOf(parts[slices.IndexFunc(parts, isVariable)])
	}
	return ""
}

// isVariableOfCI recognises the variables that nobody opts in to, since they are set where the suite matters most.
func isVariableOfCI(v *model.Value) bool {
	return slices.Contains(model.Split(variableOf(v)), "ci") || variableOf(v) == "GITHUB_ACTIONS"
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
