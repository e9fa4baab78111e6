package fix

import (
	"io/fs"
	"os"
)

// takeOwner does nothing: on Windows a new file takes its permissions from its folder.
func takeOwner(*os.File, fs.FileInfo) error { return nil }
