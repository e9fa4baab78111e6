package syntax

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"e2e-review/scanner/source"
)

// stitchable is valid code that tempts a wrong cut, a wrong hole or a wrong token.
var stitchable = []string{
	"",
	"test('a', async ({ page }) => {\n  await page.goto(`/a/${id}?b=${{ c: 1 }.c}`);\n  f(/[/'}]\\/{/gi, 1 / 2, 'it\\'s');\n});\n",
	"a\nb()\nconst c = d\n  .e()\n;[1].map(f)\ng\n(h)\ni\n++j\nk\n  instanceof L\nreturn\nm",
	"if (a)\n  b()\nelse\n  c()\nif (a) b; else c;\ndo d; while (e);\ndo {}\nwhile (e)\nfor (const f of g)\n  h()\nwhile (i) {}\nj()",
	"try {\n  a()\n}\ncatch {\n}\nfinally {\n  b()\n}\nlabel: {\n  break label\n}",
	"switch (a) {\n  case 1: b(); c()\n  case 2: {\n    switch (d) { default: e(() => { f() }) }\n  }\n}",
	"@a({\n  b: 1,\n})\nexport default class C<T> extends D<T, U> {\n  @e()\n  f = 1\n  private g: string\n  get h() { return 1 }\n  static {\n    i()\n  }\n  j(): { k: 1 } {\n    return { k: 1 }\n  };\n}",
	"const a = {\n  b: c as Map<D, E>,\n  f: g<H, I>(j),\n  k() {\n    l, m\n  },\n  ...n,\n  o: {\n    p: [1, 2],\n  },\n}\nconst {\n  q,\n  r = 1,\n} = s",
	"import {\n  a,\n  type B,\n} from 'c'\nimport d\n  from 'e'\nexport {\n  a,\n}\nenum F {\n  G,\n  H,\n}\nnamespace I {\n  export const j = import.meta.url\n}",
	"type A = () => { b: string; c: number }\ninterface D {\n  e: {\n    f: {\n      g: {\n        h: {\n          i: 1\n        }\n      }\n    }\n  }\n}",
	"const a: [\n  B,\n  C,\n] = [\n  1, , 2,\n  [\n    d<E, F>(g),\n    ...h\n  ],\n];\n([\n  i,\n  j = 1,\n] = k[\n  l\n])",
	"a.get(...get, new.target, 1.5, 1e+3, 0x1f, 10n, 1_000, b?.type, c ? .5 : 1, é, `\\n${d}\\``, tag``)",
	"await a() // b\nconst c = () => d /* e */ // f\nif (g) h() // i\n",
	"function a(b: C<D, E>, { f = 1 }: { f?: G; h(i): J }, ...k) {}\nnew l(m,\n  n ,)\n  .o( p , q < r, s > t )\nexport { a, l as u }",
	"/* a */ b(/* c */ d, // e\r\n  f);\r\n/** g */\r\nh();\r\n",
}

// stitchableJSX is the same for JSX.
var stitchableJSX = []string{
	"f(<a>it's // no comment</a>, <b c='\\' data-d=\"e\nf\" {...g} h /* i */ j={<k.L />}/>) / 2",
	"const a = (\n  <>\n    {b && <c:d>{/* e */}</c:d >} {`${f}`}\r\n    g&amp;h &#39;\n    {i.map((j) => { return <k>{j}</k> })}\n  </>\n)\nl = <m />\nn()",
}

func TestShebangIsAComment(t *testing.T) {
	stitched, whole, ok := bothParses("a.ts", "#!/usr/bin/env node\nf()")
	if !ok || !slices.Equal(stitched.records, whole.records) || !slices.Equal(stitched.Comments, whole.Comments) {
		t.Errorf("got %v, want %v", stitched.Tree, whole.Tree)
	}
}

func bothParses(name, code string) (stitched, whole draft, ok bool) {
	file := &source.File{Path: name, Text: code}
	if stitched, ok = newParser(file, time.Minute).stitch(code); ok {
		whole, _ = newParser(file, time.Second).parseWhole(code, newParser(file, 0).grammar)
	}
	return stitched, whole, ok
}

func TestStitchedTreeIsThatOfAWholeParse(t *testing.T) {
	for name, codes := range map[string][]string{"a.ts": stitchable, "a.tsx": slices.Concat(stitchable, stitchableJSX)} {
		for _, code := range append(slices.Clone(codes), strings.Join(codes, "\n;")) {
			stitched, whole, ok := bothParses(name, code)
			if !ok {
				t.Errorf("%s was parsed whole:\n%s", name, code)
			} else if !slices.Equal(stitched.records, whole.records) || !slices.Equal(stitched.Comments, splitCommentRuns(code, whole.Comments)) {
				t.Errorf("%s differs:\n%s\n%v\n%v", name, code, stitched.records, whole.records)
			}
		}
	}
}

func TestDoubtfulCodeIsParsedWhole(t *testing.T) {
	for _, code := range []string{
		"export default <a>it's</a>, <b>it's</b>", "export default <a b='c' />", "f(<a>></a>)", "f(<A<B> />)", "f(<T,>(a) => a)",
		"if (a) /'/.test(b) // '", "a++ / 2 / 3", "a()\n#!/bin/node",
		"f('a)", "f('a\\'", "f(`a)", "f(`a\\`", "a /* b", "a /*/", "f(() => { g( })", "f(() => { g() ])", "a)", "\\u0061()",
		"class A { b() {} ] { c() }", "f(() => {" + strings.Repeat("{", MaxDepth) + strings.Repeat("}", MaxDepth) + "})",
	} {
		if _, _, ok := bothParses("a.tsx", code); ok {
			t.Errorf("%.40q was stitched", code)
		}
	}
}

func TestShapeCacheIsBounded(t *testing.T) {
	g := &grammar{tables: typeScriptGrammar().tables}
	shapes := &g.shapes
	p := newParser(&source.File{Path: "a.ts"}, time.Minute)
	const count = 3 * maxCachedBytes / maxShape
	for i := range count {
		if g.treeOf(fmt.Appendf(nil, "%*d", maxShape, i), p) == nil {
			t.Fatal("a number does not parse")
		}
	}
	if len(shapes.known) == 0 || len(shapes.known) > count/2 {
		t.Errorf("%d of %d shapes are kept", len(shapes.known), count)
	}
}

// misreadWhole matches text that the grammar gets wrong and the outline does not.
var misreadWhole = regexp.MustCompile(strings.Join([]string{
	`[\x00\x{FFFD}]`,                            // NUL and invalid UTF-8
	`[\x{2028}\x{2029}]|\r([^\n]|$)`,            // a line end that is neither LF nor CRLF
	`/\*([^*]|\*+[^*/])*\**\n`,                  // a line end inside a comment
	`\n\s*in(stanceof)?[_$\d\x{80}-\x{10FFFF}]`, // a line that starts with a name like in_stock
	`/[\s\v\pZ]+/[/*]`,                          // a regular expression of spaces, divided or multiplied
	`(?s)<.*&([^&a#]|$)`,                        // a bare ampersand in JSX
}, "|"))

// takesBlockForObject reports whether a statement starts with an object, which only the grammar allows.
func takesBlockForObject(d draft) bool {
	return d.Root().Find(func(n Node) bool { return n.Is(ExpressionStatement) && strings.HasPrefix(n.Text(), "{") }).Exists()
}

// FuzzStitch checks that parsing by statement shape either declines or gives the tree of a whole parse.
func FuzzStitch(f *testing.F) {
	for _, seed := range slices.Concat([]string{"import {\x10} from 'a'", "/a/$", "/[/", "/a\\\nb/"}, stitchable, stitchableJSX) {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, code string, jsx bool) {
		stitched, whole, ok := bothParses(map[bool]string{true: "a.tsx", false: "a.ts"}[jsx], code)
		if !ok || whole.Tree == nil {
			return
		}
		if misreadWhole.MatchString(code) || takesBlockForObject(whole) || takesBlockForObject(stitched) {
			return
		}
		// The root may start before or after a byte-order mark.
		if !slices.Equal(stitched.records[1:], whole.records[1:]) || !slices.Equal(stitched.Comments, splitCommentRuns(code, whole.Comments)) {
			t.Errorf("%q differs:\n%v %v\n%v %v", code, stitched.records, stitched.Comments, whole.records, whole.Comments)
		}
	})
}
