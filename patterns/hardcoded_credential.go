package patterns

import (
	"cmp"
	"slices"
	"strings"

	"e2e-review/patterns/credential"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
)

var hardcodedCredential = &scanner.Pattern{
	Rule: finding.Rule{
		ID: "#14", Name: "hardcoded-credential", Severity: finding.P1,
		Title:  "Credential in the source",
		Fix:    "Read it from the environment, and change it if it has ever been real.",
		Traits: finding.Traits{Credential: true},
	},
	On: []model.StepKind{model.Action, model.Request, model.Call, model.Opaque, model.Command, model.Declare, model.Assertion},
	Step: func(pass *scanner.Pass, step *model.Step) {
		if len(step.Args) == 0 {
			return
		}
		secrets := credential.In(step)
		credential.Mask(pass, step, secrets)
		for _, secret := range secrets {
			for _, each := range secret.Plain().Alternatives() {
				if literal := literalOf(each); literal == each && step.Kind != model.Call && signsIn(step) && !isMeantToFail(step, literal) {
					credential.MaskLiteral(pass, literal)
					pass.Report(scanner.Hit{Step: step, At: literal.Node, Message: "This literal is used to sign in, so anyone who can read the repository has the credential."})
				}
			}
		}
	},
}

var (
	otherForms = model.StemsOf("signup register registration confirm repeat new change reset create strength")
	failWords  = model.StemsOf("invalid wrong incorrect bad fail error reject validate validation empty short weak expired fake mock dummy " +
		"nonexistent unknown mask toggle visibility locked unauthorized")
)

// literalOf gives the literal that a value is, or that it falls back on, or nil.
func literalOf(v *model.Value) *model.Value {
	if v = v.Plain(); v.IsOp(model.Binary, "||", "??") {
		v = v.Operands[1]
	}
	if v.Op == model.Concat { // `Bearer ${token}`, or `${password}{enter}`
		v = slices.MaxFunc(v.Operands, func(a, b *model.Value) int { return cmp.Compare(len(a.Text), len(b.Text)) })
		if strings.HasSuffix(v.Text, " ") || strings.HasPrefix(v.Text, "{") {
			return nil
		}
	}
	if !v.Is(model.String) || !v.Known || strings.TrimSpace(v.Text) == "" || !v.Node.Exists() {
		return nil
	}
	return v
}

// signsIn reports whether the step that carries a secret is part of signing in, and not of making or changing one.
func signsIn(step *model.Step) bool {
	if step.Kind == model.Opaque {
		return model.UsesCredentials(step.Name) || (step.Name == "post" || step.Name == "request") && model.UsesCredentials(step.Key())
	} else if step.Kind != model.Action {
		return model.UsesCredentials(step.Key())
	}
	if model.StemsOf(step.Element().Describe()).HasAny(otherForms) {
		return false
	}
	submit := slices.IndexFunc(step.Following(), func(s *model.Step) bool { return s.Kind == model.Action && s.Typed() == nil })
	if submit < 0 {
		return strings.Contains(step.Typed().Pattern(), "{enter}") || model.UsesCredentials(step.Frame().Name)
	}
	context := step.Following()[submit].Key() + step.Following()[submit].Node.Text() + step.Frame().Name
	if opened := navigations.Last(step.Preceding()); opened != nil && !model.UsesCredentials(context) {
		context += opened.Key()
	}
	return model.UsesCredentials(context) || step.Run.Test() != nil && step.Run.Test().Promise().Words.HasAny(model.SignInWords)
}

var navigations = model.NewFilter(func(s *model.Step) bool { return s.Kind == model.Navigation })

func isMeantToFail(step *model.Step, literal *model.Value) bool {
	if test := step.Run.Test(); test != nil && test.Node.Contains(literal.Node) && (test.Promise().Words.HasAny(failWords) || test.Promise().Steady) {
		return true
	}
	return model.StemsOf(literal.Text + " " + literal.Node.Parent().Name()).HasAny(failWords)
}
