package patterns_test

import (
	"slices"
	"testing"

	"e2e-review/patterns"
	"e2e-review/scanner"
	"e2e-review/scanner/finding"
	"e2e-review/scanner/source"
)

const likesAndShares = `import { test, expect } from '@playwright/test';
test.beforeEach(({ page }) => page.goto('http://localhost/'));
const done = (page) => expect(page.getByTestId('post')).toHaveClass('done');
test('likes', async ({ page }) => { await page.getByTestId('like').click(); await done(page); });
test('shares', async ({ page }) => { await page.getByTestId('share').click(); await done(page); });
test('boosts', async ({ page }) => { await page.getByTestId('boost').click(); await done(page); });
`

func TestReviewNamesAppContext(t *testing.T) {
	review, err := scanner.Scan(t.Context(), scanner.Request{Paths: []string{"tests"}, Patterns: patterns.All, Snapshot: source.Overlay{Changed: map[string][]byte{
		"tests/post.spec.ts": []byte(likesAndShares),
		"src/Footer.jsx":     []byte(`export const Footer = () => <p>Unrelated</p>;`),
		"src/api.js":         []byte(`export const like = () => fetch('/api/likes', { method: 'POST' });`),
		"src/Like.jsx": []byte(`import { like } from './api';
export function Like() {
  const [liked, setLiked] = useState(false);
  return <button data-testid="like" onClick={() => { setLiked(true); like(); }} />;
}`),
	}}})
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"src/Like.jsx", "src/api.js"}; !slices.Equal(review.Context, want) {
		t.Errorf("context: got %v, want %v", review.Context, want)
	}
	want := []finding.Limitation{{Message: "#22 lacked context in 2 places: the action's locator does not lead to one handler in the app's source", Detail: true}}
	if !slices.Equal(review.Limitations, want) {
		t.Errorf("limitations: got %v, want %v", review.Limitations, want)
	}
	var cited []string
	for _, found := range review.Findings {
		for _, evidence := range found.Evidence {
			cited = append(cited, found.ID+" "+evidence.File)
		}
	}
	if want := []string{"#22 src/Like.jsx", "#22 src/Like.jsx", "#22 src/api.js"}; !slices.Equal(cited, want) {
		t.Errorf("evidence: got %v, want %v", cited, want)
	}
}
