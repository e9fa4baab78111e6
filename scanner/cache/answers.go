package cache

import (
	"os"
	"path/filepath"
)

// ForAnswers gives the user's store of language models' answers, or nil if there is none. They have been paid for, so
// unlike the results of a scan they outlive the build that stored them.
func ForAnswers() *Store {
	folder, err := os.UserCacheDir()
	if err != nil {
		return nil
	}
	return New(filepath.Join(folder, "e2e-review", "answers"), "")
}
