package patterns

import (
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/model"
	"e2e-review/scanner/source"
)

// maskSecretsIn keeps out of every output whatever a step may use as a credential, which is more than #14 reports.
func maskSecretsIn(pass *scanner.Pass, step *model.Step, secrets []*model.Value) {
	if step.Kind == model.Action {
		secrets = nil // its field is looked at more closely
	}
	for _, secret := range slices.Concat(secrets, likelySecretsIn(step)) {
		maskLiterals(pass, secret, maxSecretDepth)
	}
}

const maxSecretDepth = 3

// maskLiterals masks a literal, or those that a value is chosen or joined from.
func maskLiterals(pass *scanner.Pass, v *model.Value, depth int) {
	const shortestPart = 4
	if v = v.Plain(); v == nil || depth == 0 {
		return
	}
	if v.Is(model.String) && v.Known && strings.TrimSpace(v.Text) != "" {
		pass.Mask(v.Text)
		if written := v.Node.Text(); v.Op == model.Literal && strings.Contains(written, `\`) {
			pass.Mask(written[1 : len(written)-1])
		}
	}
	if v.Op != model.Concat && v.Op != model.Either && (v.Op != model.Binary || v.Text != "||" && v.Text != "??") {
		return
	}
	for _, part := range v.Operands {
		isFiller := part.Known && (len(part.Text) < shortestPart || strings.HasSuffix(part.Text, " ") || strings.HasPrefix(part.Text, "{"))
		if v.Op != model.Concat || !isFiller {
			maskLiterals(pass, part, depth-1)
		}
	}
}

func likelySecretsIn(step *model.Step) []*model.Value {
	switch {
	case step.Kind == model.Assertion:
		if step.Check == model.HasValue && isSecretField(step) {
			return step.Args[:min(1, len(step.Args))]
		}
	case step.Name == "invoke" && step.Arg(0).Constant() == "val" && isSecretField(step):
		return step.Args[1:]
	case step.Typed() != nil && step.Subject.Is(model.Device):
		if focusing := moves.Last(step.Preceding()); focusing != nil && focusing.Kind == model.Action && isSecretField(focusing) {
			return []*model.Value{step.Typed()}
		}
	case step.Typed() != nil && isSecretField(step):
		return []*model.Value{step.Typed()}
	case (step.Kind == model.Opaque || step.Kind == model.Call) && slices.ContainsFunc(step.Args, isText) && isSignIn(step.Name):
		texts := slices.DeleteFunc(slices.Clone(step.Args), func(arg *model.Value) bool { return !isText(arg) })
		if len(texts) > 1 && step.Kind == model.Opaque {
			return texts[1:2]
		} else if model.StemsOf(step.Name).HasAny(secretField) {
			return texts
		}
	}
	return nil
}

func isText(v *model.Value) bool { return v.Is(model.String) }

// aboutSecret matches the words of a field that only names, describes or looks for a credential.
var aboutSecret = source.Regexp(`\b(search|filter)\b|\b(token|secret|apikey) (nam|label|titl|descript|amount|symbol)`)

func isSecretField(step *model.Step) bool {
	words := step.TargetWords()
	if !words.HasAny(secretField) && !words.HasAny(shortSecretField) && !strings.Contains(strings.Join(words, " "), "api key") {
		return false
	}
	return !aboutSecret().MatchString(strings.Join(words, " "))
}

var shortSecretField = model.StemsOf("pw pass")
