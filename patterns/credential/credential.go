// Package credential finds the values that a step uses as credentials, and keeps them out of every output.
package credential

import (
	"slices"
	"strings"

	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/model"
	"e2e-review/scanner/secret"
	"e2e-review/scanner/source"
)

var (
	secretName  = source.Regexp(`(?i)^(pass|pwd|.*passw(or)?d|passphrase|.*secret|.*token|.*api[-_]?key|authorization)$`)
	secretField = model.StemsOf("password passwd pwd passphrase passcode secret token apikey")
)

func isSecretName(name string) bool {
	return source.HoldsAnyFold(name, "pass", "pwd", "secret", "token", "key", "authorization") && secretName().MatchString(name)
}

// In gives the values that a step types into a secret field, or passes under a secret's name.
func In(step *model.Step) []*model.Value {
	if step.Is(model.Action, model.Assertion) {
		if typed := step.Typed(); typed != nil && step.TargetWords().HasAny(secretField) {
			return []*model.Value{typed}
		}
		return nil
	}
	var secrets []*model.Value
	for _, arg := range step.Args {
		secrets = appendSecretFields(secrets, arg, maxSecretDepth)
	}
	if step.Is(model.Opaque, model.Call) && step.Arg(1).Is(model.String) && model.UsesCredentials(step.Name) {
		secrets = append(secrets, step.Args[len(step.Args)-1])
	}
	return secrets
}

func appendSecretFields(secrets []*model.Value, object *model.Value, depth int) []*model.Value {
	if object.Members == nil || object.HasClass() || depth == 0 {
		return secrets
	}
	for _, field := range object.Members.Fields {
		if field.Value.Is(model.Object) {
			secrets = appendSecretFields(secrets, field.Value, depth-1)
		} else if isText(field.Value) && isSecretName(field.Name) {
			secrets = append(secrets, field.Value)
		}
	}
	return secrets
}

// Mask keeps out of every output whatever a step may use as a credential, which is more than #14 reports.
func Mask(pass *scanner.Pass, step *model.Step, secrets []*model.Value) {
	if step.Kind == model.Action {
		secrets = nil // isSecretField judges the field that it types into more strictly
	}
	for _, value := range slices.Concat(secrets, likelySecretsIn(step, isSecretField), handedToSignIn(step)) {
		from := everywhere
		if isQuantity(step, value) || isRoute(step, value) {
			from = finding.FromFingerprints
		}
		maskLiterals(pass, value, from, maxSecretDepth)
	}
	for _, value := range likelySecretsIn(step, isPasswordField) {
		maskLiterals(pass, value, finding.FromReports, maxSecretDepth)
	}
	if typed := step.Typed(); typed != nil && looksLikePassword(step, textOf(typed)) {
		maskLiterals(pass, typed, finding.FromReports, maxSecretDepth)
	}
}

// everywhere is only for the values that baselines already leave out of their fingerprints, so that those still match.
const everywhere = finding.FromReports | finding.FromFingerprints

const maxSecretDepth = 3

// MaskLiteral masks a literal that is known to be a credential.
func MaskLiteral(pass *scanner.Pass, literal *model.Value) {
	maskLiterals(pass, literal, everywhere, 1)
}

// maskLiterals masks a literal, or those that a value is chosen or joined from.
func maskLiterals(pass *scanner.Pass, v *model.Value, from finding.Hidden, depth int) {
	const shortestPart = 4
	if v = v.Plain(); v == nil || depth == 0 {
		return
	}
	if v.Is(model.String) && v.Known && strings.TrimSpace(v.Text) != "" {
		pass.Mask(finding.Secret{Text: v.Text, Hidden: from})
		if written := v.Node.Text(); v.Op == model.Literal && strings.Contains(written, `\`) {
			pass.Mask(finding.Secret{Text: written[1 : len(written)-1], Hidden: from})
		}
	}
	if v.Op != model.Concat && v.Op != model.Either && !v.IsOp(model.Binary, "||", "??") {
		return
	}
	for _, part := range v.Operands {
		isFiller := part.Known && (len(part.Text) < shortestPart || strings.HasSuffix(part.Text, " ") || strings.HasPrefix(part.Text, "{"))
		if v.Op != model.Concat || !isFiller {
			maskLiterals(pass, part, from, depth-1)
		}
	}
}

func likelySecretsIn(step *model.Step, isSecret func(field *model.Step) bool) []*model.Value {
	switch {
	case step.Kind == model.Assertion:
		if step.Check == model.HasValue && isSecret(step) {
			return step.Args[:min(1, len(step.Args))]
		}
	case step.Name == "invoke" && step.Arg(0).Constant() == "val" && isSecret(step):
		return step.Args[1:]
	case step.Typed() != nil && step.Subject.Is(model.Device):
		if focusing := model.Moves.Last(step.Preceding()); focusing.Is(model.Action) && isSecret(focusing) {
			return []*model.Value{step.Typed()}
		}
	case step.Typed() != nil && isSecret(step):
		return []*model.Value{step.Typed()}
	}
	return nil
}

// handedToSignIn gives the arguments of a call that signs in which may be credentials.
func handedToSignIn(step *model.Step) []*model.Value {
	if !step.Is(model.Opaque, model.Call) || !slices.ContainsFunc(step.Args, isText) || !model.UsesCredentials(step.Name) {
		return nil
	}
	texts := slices.DeleteFunc(slices.Clone(step.Args), func(arg *model.Value) bool { return !isText(arg) })
	if len(texts) > 1 && step.Kind == model.Opaque {
		return texts[1:2]
	} else if model.StemsOf(step.Name).HasAny(secretField) {
		return texts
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

// isPasswordField knows a field by its name in languages other than English.
func isPasswordField(step *model.Step) bool {
	return secret.NamesPassword(step.Node.Receiver().Name() + " " + step.Element().Describe())
}

// textOf gives a typed text up to Cypress's first special key.
func textOf(typed *model.Value) string {
	text, _, _ := strings.Cut(typed.Pattern(), "{")
	return text
}

// looksLikePassword goes by what is typed and when, whatever the field is called: it looks random, or follows an e-mail
// address.
func looksLikePassword(typing *model.Step, text string) bool {
	if strings.Contains(text, model.Hole) || !secret.MayBePassword(text) {
		return false
	}
	earlier := typings.Last(typing.Preceding())
	return secret.LooksRandom(text) || earlier != nil && secret.IsEmail(textOf(earlier.Typed()))
}

var typings = model.NewFilter(func(s *model.Step) bool { return s.Typed() != nil })

var quantityWords = model.StemsOf("limit max maximum min minimum count budget quota length size ttl lifetime expiry expiration")

// isQuantity reports whether a number is a setting about credentials, such as a limit on tokens.
func isQuantity(step *model.Step, value *model.Value) bool {
	text := value.Constant()
	return text != "" && strings.Trim(text, "0123456789.,") == "" && step.Element() != nil && step.TargetWords().HasAny(quantityWords)
}

var route = source.Regexp(`^(/[a-z][a-z-]*)+/?$`)

// isRoute reports whether a helper that signs in is handed the page to open afterwards.
func isRoute(step *model.Step, value *model.Value) bool {
	return step.Is(model.Call, model.Opaque) && route().MatchString(value.Constant())
}
