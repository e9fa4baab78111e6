package secret

import (
	"slices"
	"strings"
	"unicode"

	"e2e-review/scanner/source"
)

// The words for a password in languages other than English. The short ones also stand inside other words.
var (
	passwordWords = strings.Fields("passwort kennwort motdepasse contraseña contrasena contrasenya palavrapasse wachtwoord " +
		"lösenord losenord passord adgangskode kodeord salasana lykilorð parool slaptažod hasło jelszó jelszo lozinka " +
		"şifre katasandi katalaluan mậtkhẩu matkhau nenosiri парол лозинка κωδικό סיסמ كلمةالمرور كلمةالسر رمزعبور گذرواژه " +
		"पासवर्ड পাসওয়ার্ড รหัสผ่าน 密码 密碼 口令 パスワード 暗証番号 비밀번호 암호")
	shortPasswordWords     = strings.Fields("senha clave mdp haslo heslo geslo parola parolă sifre sandi")
	holdsPasswordWord      = holdsAny(passwordWords...)
	holdsShortPasswordWord = holdsAny(shortPasswordWords...)
	withoutGaps            = strings.NewReplacer(" ", "", "-", "", "_", "")
	wordStart              = source.Regexp(`\p{Lu}\p{Ll}`)
)

func mayNamePassword(lower string) bool {
	return holdsPasswordWord(withoutGaps.Replace(lower)) || holdsShortPasswordWord(lower)
}

// NamesPassword reports whether a label or a name speaks of a password in a language other than English.
func NamesPassword(text string) bool {
	lower := strings.ToLower(text)
	if holdsPasswordWord(withoutGaps.Replace(lower)) {
		return true
	} else if !holdsShortPasswordWord(lower) {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(wordStart().ReplaceAllString(text, " $0")), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(shortPasswordWords, word) })
}

var (
	email = source.Regexp(`^[^\s@]+@[^\s@]+\.\pL{2,}$`)
	piece = source.Regexp(`\p{Lu}\p{Ll}+|\p{Lu}+|\p{Ll}+|\d+|.`)
)

// IsEmail reports whether a text is an e-mail address.
func IsEmail(text string) bool { return strings.Contains(text, "@") && email().MatchString(text) }

// MayBePassword reports whether a text is one run of letters and other signs, and no address.
func MayBePassword(text string) bool {
	const shortest = 6
	if len(text) < shortest || strings.ContainsFunc(text, unicode.IsSpace) {
		return false
	}
	isAddress := IsEmail(text) || strings.Contains(text, "://") || strings.HasPrefix(text, "/")
	return !isAddress && strings.ContainsFunc(text, unicode.IsLetter) && strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// LooksRandom reports whether a text jumbles capitals, small letters and digits, as names and numbers seldom do.
func LooksRandom(text string) bool {
	const shortest, longestMeanPiece = 8, 3
	for _, class := range []func(rune) bool{unicode.IsDigit, unicode.IsUpper, unicode.IsLower} {
		if !strings.ContainsFunc(text, class) {
			return false
		}
	}
	pieces := slices.DeleteFunc(piece().FindAllString(text, -1), func(each string) bool { return strings.ContainsAny(each, "-_.:") })
	return len(text) >= shortest && MayBePassword(text) && len(text) <= longestMeanPiece*len(pieces)
}
