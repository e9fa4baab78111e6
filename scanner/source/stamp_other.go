//go:build !unix

package source

// stampOf gives none, since a file's date can be set back.
func stampOf(string) Stamp { return Stamp{} }
