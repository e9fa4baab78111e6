package syntax

import (
	"slices"
	"strings"
	"testing"

	"e2e-review/scanner/source"
)

// TestReparseAgreesWithParse types and deletes each line of a file, character by character.
func TestReparseAgreesWithParse(t *testing.T) {
	const text = `import { test } from './fixtures'; // é
test('a', async ({ page }) => {
  /* one */ const rows = page.getByRole('row')
  await rows
    .first().click();
  if (await rows.count()) { await page.reload(); }
  else await page.close();
});
class Home {
  open() {
    return this.page.goto('/');
  }
}
// the end
`
	file := func(text string) *source.File { return &source.File{Path: "a.ts", Text: text} }
	lines := strings.SplitAfter(text, "\n")
	for _, i := range []int{0, 2, 3, 4, 5, 6, 10, 13} {
		tree, err := Parse(file(text))
		for length := range 2 * len(lines[i]) {
			typed := lines[i][:max(len(lines[i])-1-length, length-len(lines[i]))]
			edited := file(strings.Join(lines[:i], "") + typed + "\n" + strings.Join(lines[i+1:], ""))
			if err == nil {
				tree, err = Reparse(tree, edited)
			}
			want, wantErr := Parse(edited)
			if err != nil || wantErr != nil {
				t.Fatal(err, wantErr)
			}
			if len(want.Errors()) == 0 && (!slices.Equal(tree.records[1:], want.records[1:]) || !slices.Equal(tree.Comments, want.Comments)) {
				t.Errorf("line %d as %q gives another tree", i+1, typed)
			}
		}
	}
}
