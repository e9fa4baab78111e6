package suite

import (
	"path"
	"slices"
	"strings"
)

// Names decide where to look and which side a plain module is on. What a file holds decides the rest.
var (
	sourceExtensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"}
	e2eWords         = []string{"e2e", "cy", "cypress", "playwright", "pw"}
	specWords        = []string{"spec", "specs", "test", "tests"}
	testFolderWords  = slices.Concat(e2eWords, specWords, []string{"testing", "testutils", "testdata", "fixtures", "pageobjects", "qa"})
	// applicationFolders are where frameworks and habit put an application's source.
	applicationFolders = []string{"src", "app", "lib", "server", "components"}
)

// IsSource reports whether a file is JavaScript or TypeScript that can run.
func IsSource(file string) bool {
	extension := path.Ext(file)
	stem := strings.TrimSuffix(file, extension)
	return slices.Contains(sourceExtensions, extension) && !strings.HasSuffix(stem, ".d") && !strings.HasSuffix(stem, ".min")
}

func hasJSX(file string) bool { return strings.HasSuffix(file, "sx") }

// hasWord reports whether a name like "__tests__" or "shop-e2e" holds one of the words.
func hasWord(name string, words []string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), isSeparator) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

func isSeparator(char rune) bool { return char == '/' || char == '.' || char == '-' || char == '_' }

// hasSuffixWord reports whether one of the words follows the first of a file's name, as in "cart.spec.ts".
func hasSuffixWord(file string, words []string) bool {
	name := path.Base(file)
	return hasWord(name[strings.IndexFunc(name, isSeparator)+1:], words)
}

func isSpecName(file string) bool { return hasSuffixWord(file, specWords) || isE2EName(file) }

func isE2EName(file string) bool { return hasSuffixWord(file, e2eWords) }

func isCypressName(file string) bool { return strings.Contains(path.Base(file), ".cy.") }

func topFolder(file string) string {
	top, _, _ := strings.Cut(path.Dir(file), "/")
	return top
}

// relative gives the path of a file from a folder that holds it.
func relative(folder, file string) string {
	if folder == "." {
		return file
	}
	return strings.TrimPrefix(file, folder+"/")
}
