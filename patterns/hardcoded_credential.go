package patterns

import (
	"cmp"
	"slices"
	"strings"

	"e2e-review/patterns/credential"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/secret"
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
		for _, value := range secrets {
			for _, each := range value.Plain().Alternatives() {
				if literalOf(each) == each && step.Kind != model.Call {
					checkCredential(pass, step, each)
				}
			}
		}
	},
}

func checkCredential(pass *scanner.Pass, step *model.Step, literal *model.Value) {
	if !signsIn(step) || isMeantToFail(step, literal) {
		return
	}
	credential.MaskLiteral(pass, literal)
	if registers(step) || isNeverSent(step) {
		return
	}
	hit := scanner.Hit{Step: step, At: literal.Node, Message: "This literal is used to sign in, so anyone who can read the repository has the credential."}
	// A password that someone made up is nearly always that of a seeded account.
	const shortestKey = 20
	if len(literal.Text) < shortestKey || !secret.LooksRandom(literal.Text) {
		hit.Question = "Does this account exist anywhere but in disposable test data?"
	}
	pass.Report(hit)
}

// registers reports whether a request makes or changes an account.
func registers(step *model.Step) bool {
	if step.Kind != model.Request {
		return false
	}
	_, url, _ := step.MethodAndURL()
	return model.StemsOf(model.PathOf(url.Pattern())).HasAny(otherForms)
}

// isNeverSent reports whether a test types a secret, and then does nothing that could send the form.
func isNeverSent(step *model.Step) bool {
	if step.Kind != model.Action || step.Run.Kind != model.Body {
		return false
	}
	return !strings.Contains(step.Typed().Pattern(), "{enter}") && !maySendForm.Any(step.Following())
}

var maySendForm = model.NewFilter(func(s *model.Step) bool {
	return s.Is(model.Action, model.Script, model.Opaque) && s.Name != "fill"
})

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
