package scanner

import (
	"context"

	"e2e-review/scanner/finding"
)

// ReviewOf makes some files and folders the scope, and reviews them. No file is analysed a second time.
func (s *Session) ReviewOf(ctx context.Context, paths []string) (*finding.Review, error) {
	s.scope, s.otherSpecs = s.Suite.InScope(paths), s.included(s.Suite.OtherLanguageSpecs(paths))
	return s.Review(ctx)
}

// Secrets gives the credential values that the files in scope use, for Mask.
func (s *Session) Secrets() (secrets []finding.Secret) {
	for _, path := range s.scope {
		secrets = append(secrets, s.result(path).Secrets...)
	}
	return secrets
}
