package model

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"e2e-review/browser/playwrighttest"
	"e2e-review/scanner/source"
	"e2e-review/scanner/syntax"
)

// declaration is an interface of Playwright's.
type declaration struct {
	methods    map[string][]string // the result of each overload
	properties map[string]string
}

// declarationsIn reads the interfaces and object types of one of the installed Playwright's files.
func declarationsIn(t *testing.T, path string) map[string]declaration {
	text, err := os.ReadFile(filepath.Join(playwrighttest.Packages(t, "../../browser"), path))
	if err != nil {
		t.Fatal(err)
	}
	tree, err := syntax.Parse(&source.File{Path: path, Text: string(text)})
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]declaration{}
	tree.Root().Walk(func(n syntax.Node) bool {
		if !n.Is(syntax.Interface) && !n.Is(syntax.TypeAlias) {
			return true
		}
		declared := declaration{map[string][]string{}, map[string]string{}}
		for member := range n.ChildOfKind(syntax.ObjectType).Children() {
			switch name := member.Field(syntax.FieldName).Text(); {
			case member.Is(syntax.Error):
				t.Errorf("%s:%d cannot be read", path, member.Line())
			case member.Is(syntax.PropertySignature):
				declared.properties[name] = member.Field(syntax.FieldType).First().Text()
			case member.Is(syntax.MethodSignature) && !strings.HasPrefix(name, "["): // no symbols
				declared.methods[name] = append(declared.methods[name], member.Field(syntax.FieldReturnType).First().Text())
			}
		}
		all[n.Field(syntax.FieldName).Text()] = declared
		return false
	})
	return all
}

func agreesOnAsync(results []string, async bool) bool {
	return slices.ContainsFunc(results, func(result string) bool { return strings.HasPrefix(result, "Promise<") == async })
}

func TestMethodsAgreeWithPlaywright(t *testing.T) {
	declared := declarationsIn(t, "playwright-core/types/types.d.ts")
	kinds := table(map[string]Kind{"Dialog ConsoleMessage WebError": Response, "JSHandle": Handle, "APIRequest": Client, "Electron": Browser})
	for name, kind := range PlaywrightNames {
		if _, isClass := declared[name]; isClass {
			kinds[name] = kind
		}
	}
	for _, owner := range []string{"Page", "Frame", "BrowserContext"} {
		for name, class := range declared[owner].properties {
			if kinds[class] = PlaywrightProperties[name]; kinds[class] == Unknown {
				t.Errorf("%s.%s is not in PlaywrightProperties", owner, name)
			}
		}
	}
	if kinds["Page"] != Page || kinds["Clock"] != Device {
		t.Fatalf("only these were read: %v", kinds)
	}
	for class, kind := range kinds {
		if len(declared[class].methods) == 0 {
			t.Errorf("%s declares no methods", class)
		}
		for name, results := range declared[class].methods {
			method, known := PlaywrightMethod(kind, class, name)
			givesLocator := slices.Contains([]string{"Locator", "FrameLocator", "Promise<Locator>", "Promise<Array<Locator>>"}, results[0])
			switch {
			case !known:
				t.Errorf("%s.%s(): %s is not in the tables", class, name, results[0])
			case !agreesOnAsync(results, method.Async), givesLocator != (method.Returns == Locator):
				t.Errorf("%s.%s() gives %s, and the tables say %+v", class, name, results[0], method)
			}
		}
	}
}

func TestMatchersAgreeWithPlaywright(t *testing.T) {
	seen := map[string]bool{}
	for class, declared := range declarationsIn(t, "playwright/types/test.d.ts") {
		if !strings.HasSuffix(class, "Assertions") {
			continue
		}
		for name, results := range declared.methods {
			seen[name] = true
			if matcher, known := PlaywrightMatchers[name]; !known || !agreesOnAsync(results, matcher.Async) {
				t.Errorf("%s.%s() gives %s; in the table: %t, as async: %t", class, name, results[0], known, matcher.Async)
			}
		}
	}
	for name := range PlaywrightMatchers {
		if !seen[name] {
			t.Errorf("Playwright declares no %s", name)
		}
	}
}
