package scanner

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"e2e-review/scanner/finding"
	"e2e-review/scanner/secret"
)

// credentials is those that a session has met. The cache's index holds texts that tests look for, and is not kept
// if one of them is a credential.
type credentials struct {
	values sync.Map // a set of finding.Secret
}

func (c *credentials) add(values []finding.Secret) {
	for _, value := range values {
		c.values.LoadOrStore(value, nil)
	}
}

var maskShapes = secret.Masker(nil)

// addShaped adds those of some texts that show themselves to hold a credential.
func (c *credentials) addShaped(texts []string) {
	for _, text := range texts {
		if maskShapes(text) != text {
			c.add([]finding.Secret{{Text: text, Hidden: finding.FromReports}})
		}
	}
}

func (c *credentials) areIn(data []byte) bool {
	var values []finding.Secret
	for key := range c.values.Range {
		value, _ := key.(finding.Secret)
		values = append(values, value)
	}
	return slices.ContainsFunc(secret.Distinctive(values), func(credential string) bool {
		return bytes.Contains(data, []byte(credential)) || bytes.Contains(data, []byte(strings.ToLower(credential)))
	})
}
