package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"e2e-review/scanner/source"
)

func mustParse(t *testing.T, name, text string) *Tree {
	t.Helper()
	tree, err := Parse(&source.File{Path: name, Text: text})
	if err != nil {
		t.Fatal(err)
	}
	checkStructure(t, tree)
	return tree
}

// checkStructure checks what Node's methods rely on.
func checkStructure(t *testing.T, tree *Tree) {
	t.Helper()
	visited := 0
	tree.Root().Walk(func(n Node) bool {
		visited++
		if span := n.Span(); span.Start > span.End || span.End > len(tree.File.Text) {
			t.Fatalf("node %d has the span %v", n.index, span)
		}
		for child := range n.Children() {
			if child.Parent() != n || !n.Contains(child) {
				t.Fatalf("node %d is not the parent of its child %d", n.index, child.index)
			}
		}
		return true
	})
	if visited != len(tree.records) {
		t.Fatalf("walked %d of %d nodes", visited, len(tree.records))
	}
}

func has(tree *Tree, kind Kind, text string) bool {
	return tree.Root().Find(func(n Node) bool { return n.Is(kind) && n.Text() == text }).Exists()
}

// titles gives the tests that are ordinary call statements, outside any error and any other test.
func titles(tree *Tree) (found []string) {
	tree.Root().Walk(func(n Node) bool {
		isTest := n.Is(Call) && n.Name() == "test" && n.Parent().Is(ExpressionStatement)
		if isTest {
			found = append(found, n.Argument(0).StringValue())
		}
		return !isTest && !n.Is(Error)
	})
	return found
}

func TestMisparsesAreMended(t *testing.T) {
	for _, each := range []struct {
		extension, code string
		kind            Kind
		node            string
	}{
		{"ts", "await f<T>(x)", Await, "await f<T>(x)"},
		{"ts", "await a.b<T>(x).c<U>(y)!.d()", Await, "await a.b<T>(x).c<U>(y)!.d()"},
		{"tsx", "if (!f<T>(x)) g()", Call, "f<T>(x)"},
		{"ts", "a && b!.c()!.d()", Call, "b!.c()!.d()"},
		{"ts", "await page!.click()", Await, "await page!.click()"},
		{"ts", "a || b as string === c", Binary, "b as string === c"},
		{"ts", "const t = base.extend<{ a: import('./a').A; b: B }>({})", PropertySignature, "b: B"},
		{"ts", "const t = base.extend<{ a: import('./a').A }>({ a: 1 })", Arguments, "({ a: 1 })"},
		{"ts", "await load<typeof import('./a')>('./a')", Await, "await load<typeof import('./a')>('./a')"},
		{"ts", "const all: import('./a').A[] = [a]", Array, "[a]"},
		{"ts", "import('./a').then(run)", Call, "import('./a')"},
		{"ts", "export type * as A from './a'", NamespaceExport, "* as A"},
		{"ts", "class P<in T, out U, in out V = T> { pick() {} }", Method, "pick() {}"},
		{"ts", "await sql<{ a: string }[]>`select ${id}`", Substitution, "${id}"},
		{"ts", "const q = () => sql<Row>`select`", Call, "sql<Row>`select`"},
		{"ts", "f(sql<number>`count`)", Call, "sql<number>`count`"},
		{"tsx", "x = <h2>Fish & chips && peas, today's pick</h2>", JSXText, "Fish & chips && peas, today's pick"},
		{"jsx", `x = a && <a href="/o?a=4&b=5">Q&A</a>`, String, `"/o?a=4&b=5"`},
		{"ts", "for (await using r of all) f(r)", Call, "f(r)"},
		{"ts", "await using r = open()", Declarator, "r = open()"},
		{"ts", "interface A {\n  id: 1\n  in: 2\n  in_stock?: 3\n  abstract?: 4\n}", PropertySignature, "in_stock?: 3"},
		{"ts", "interface A {\n  <T>(a: T): T // one\n  <T>(a: T, b: T): T\n}", Parameters, "(a: T, b: T)"},
		{"js", "if (using) f(using, as)", Arguments, "(using, as)"},
		{"js", "x = a?.5:1", Ternary, "a?.5:1"},
		{"js", "x = String.raw`C:\\users`", Template, "`C:\\users`"},
		{"ts", "let a: Box<<T>(v: T) => T> = b", Declarator, "a: Box<<T>(v: T) => T> = b"},
		{"ts", "x = a<b || c>(d)", Binary, "a<b"},
		{"ts", "f('caf\xe9') // \xe9\xff", String, "'caf\xe9'"},
		{"ts", "const caf\xe9\xa0= `\xe9`, b = /\xe9/", Identifier, "caf\xe9"},
		{"tsx", "x = <b>caf\xe9</b>", JSXText, "caf\xe9"},
	} {
		t.Run(each.code, func(t *testing.T) {
			tree := mustParse(t, "a."+each.extension, "test('a', () => {})\n"+each.code+"\ntest('b', () => {})\n")
			if regions := tree.Errors(); len(regions) > 0 {
				t.Errorf("error at %q", regions[0].Text())
			}
			if !has(tree, each.kind, each.node) {
				t.Errorf("no %s for %q", kindNames[each.kind], each.node)
			}
			if got := titles(tree); !slices.Equal(got, []string{"a", "b"}) {
				t.Errorf("tests = %v", got)
			}
		})
	}
}

func TestSyntaxErrorCostsOnlyItsRegion(t *testing.T) {
	const spec = "test.describe('group', () => {\n" +
		"  test('before', async () => {\n    await f(`one\ntwo`);\n  });\n\n" +
		"  test('broken', async () => {\n    await first();\n%s\n\n" +
		"  // about the next\n  test('after', async () => {\n    await f(`three`);\n  });\n});\n\n" +
		"test('last', () => {});\n"
	for name, broken := range map[string]string{
		"open block":       "    if (a) {\n      g();\n  });",
		"open call":        "    await expect(page.locator('a').toBeVisible();\n  });",
		"open string":      "    await page.goto('/a);\n  });",
		"open template":    "    await page.goto(`/a);\n  });",
		"open comment":     "    /* note\n  });",
		"open test":        "    g();",
		"extra brace":      "    }\n  });",
		"half-typed":       "    const = await ;\n  });",
		"conflict":         "<<<<<<< HEAD\n    g();\n=======\n    h();\n>>>>>>> topic\n  });",
		"uneven conflict":  "<<<<<<< HEAD\n    if (a) {\n||||||| base\n    if (b) {\n=======\n    if (c) {\n>>>>>>> topic\n    }\n  });",
		"open array twice": "    f([1, 2);\n    g({ a: 1);\n  });",
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			t.Run(name, func(t *testing.T) {
				text := strings.ReplaceAll(fmt.Sprintf(spec, broken), "\n", lineEnd)
				tree := mustParse(t, "a.ts", text)
				got := slices.DeleteFunc(titles(tree), func(title string) bool { return title == "broken" })
				if !slices.Equal(got, []string{"before", "after", "last"}) {
					t.Errorf("tests = %v", got)
				}
				region := source.Span{Start: strings.Index(text, "test('broken'"), End: strings.Index(text, "// about")}
				regions := tree.Errors()
				if len(regions) == 0 || slices.ContainsFunc(regions, func(n Node) bool { return !region.Contains(n.Span()) }) {
					t.Errorf("%d errors, which should all be in the broken test", len(regions))
				}
			})
		}
	}
}

func TestErrorLiesInsideItsTest(t *testing.T) {
	tree := mustParse(t, "a.ts", "test('a', () => {\n  f();\n  g('x);\n  h();\n});\n")
	regions := tree.Errors()
	if len(regions) != 1 || regions[0].Text() != "g('x);" || !regions[0].Parent().Is(Block) || regions[0].Next().Text() != "h();" {
		t.Errorf("errors = %v", regions)
	}
}

func TestTestsOutliveTheirUnclosedGroup(t *testing.T) {
	tree := mustParse(t, "a.ts", "describe('g', () => {\n  test('a', () => {\n    f();\n  });\n\ntest('b', () => {});\n")
	if got := titles(tree); !slices.Equal(got, []string{"a", "b"}) || len(tree.Errors()) != 1 {
		t.Errorf("tests = %v, errors = %v", got, tree.Errors())
	}
}

func TestLargeCodeIsWithinTheLimits(t *testing.T) {
	chain := mustParse(t, "a.ts", "await page"+strings.Repeat(".locator<T>('a')", 2000))
	if !chain.Root().First().First().Is(Await) {
		t.Error("the chain is not awaited")
	}
	spec := strings.Repeat("test('a', async () => {\n  await f();\n});\n", 2500)
	if got := titles(mustParse(t, "a.ts", spec+"f((;\n"+spec)); len(got) != 5000 {
		t.Errorf("%d tests", len(got))
	}
}

func TestLongRunOfComments(t *testing.T) {
	tree := mustParse(t, "a.ts", "f()\r\n"+strings.Repeat("  // test('old', () => {})\r\n\r\n", 20_000)+"test('a', () => {})")
	if len(tree.Comments) != 20_000 || !slices.Equal(titles(tree), []string{"a"}) {
		t.Fatalf("%d comments, tests = %v", len(tree.Comments), titles(tree))
	}
	if last := tree.File.Slice(tree.Comments[19_998]); last != "// test('old', () => {})" {
		t.Errorf("comment = %q", last)
	}
}

func TestLimits(t *testing.T) {
	deep := strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1)
	_, tooDeep := Parse(&source.File{Path: "a.ts", Text: deep})
	_, tooSlow := parseWithin(&source.File{Path: "a.ts", Text: "[" + strings.Repeat("a, ", 20_000) + "]"}, time.Nanosecond)
	for limit, err := range map[string]error{"nesting limit of 10000": tooDeep, "time limit": tooSlow} {
		if refusal, ok := errors.AsType[*source.LimitError](err); !ok || refusal.Path != "a.ts" || !strings.Contains(err.Error(), limit) {
			t.Errorf("%s: error = %v", limit, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range append([]string{
		"test('a', async () => {\n  await f<T>(x)!.g(`${a}`);\n  a && b!.c(;\n});\n",
		"<<<<<<< a\nf({\n=======\ng({\n>>>>>>> b\n})",
		"describe('a', () => {\n  x = <a b='&'>&</a>;\n  sql<T>`a`\n",
		"interface A<in T> {\n  <U>(a: import('a').B): U\n  in: \xe9\n}\nawait using a = b",
	}, stitchable...) {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, text string, jsx bool) {
		file := &source.File{Path: map[bool]string{true: "a.tsx", false: "a.ts"}[jsx], Text: text}
		tree, err := Parse(file)
		if _, refused := errors.AsType[*source.LimitError](err); refused {
			return
		}
		checkStructure(t, tree)
	})
}
