package scanner

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/secret"
	"e2e-review/scanner/source"
)

// credentials is those that a session has met. The cache's index holds what the application's source says about the
// texts that tests look for, and is not kept if a credential stands in it.
type credentials struct {
	mutex  sync.Mutex
	values []finding.Secret
	sought []string // the texts that tests look for, of which some may show themselves to be credentials
}

func (c *credentials) add(values []finding.Secret, sought []string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.values, c.sought = append(c.values, values...), append(c.sought, sought...)
}

// areIn passes over a credential that is part of a file's path, such as "/admin", since that hides nothing.
func (c *credentials) areIn(data []byte, listed []string) bool {
	mask, values := secret.Masker(nil), slices.Clone(c.values)
	for _, text := range source.SortedSet(c.sought) {
		if mask(text) != text {
			values = append(values, finding.Secret{Text: text, Hidden: finding.FromReports})
		}
	}
	return slices.ContainsFunc(secret.Distinctive(secret.Sorted(values)), func(credential string) bool {
		return slices.ContainsFunc([]string{credential, strings.ToLower(credential)}, func(spelling string) bool {
			return bytes.Contains(data, []byte(spelling)) && !strings.Contains(strings.Join(listed, "\x00"), spelling)
		})
	})
}
