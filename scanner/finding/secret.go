package finding

// Secret is a text that the tests may use as a credential.
type Secret struct {
	Text   string
	Hidden Hidden
}

// Hidden is the set of places from which a secret is kept.
type Hidden uint8

// The places. Baselines store fingerprints, so which secrets those leave out is part of the baseline's format.
const (
	FromReports Hidden = 1 << iota
	FromFingerprints
)
