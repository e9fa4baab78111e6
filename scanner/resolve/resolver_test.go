package resolve

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"e2e-review/scanner/source"
)

// checkImports takes lines of "from specifier outcome", where the outcome is a file, "missing" or "outside".
func checkImports(t *testing.T, settings map[string]string, emptyFiles, imports string) {
	t.Helper()
	saved := map[string][]byte{}
	for name, text := range settings {
		saved[name] = []byte(text)
	}
	for name := range strings.FieldsSeq(emptyFiles) {
		saved[name] = []byte{}
	}
	resolver := NewResolver(source.NewFiles(source.Overlay{Changed: saved}), slices.Sorted(maps.Keys(saved)))
	for line := range strings.Lines(strings.TrimSpace(imports)) {
		fields := strings.Fields(line)
		got, ok := resolver.Resolve(fields[0], fields[1])
		if !resolver.IsLocal(fields[0], fields[1]) {
			got += "outside"
		} else if !ok {
			got = "missing"
		}
		if got != fields[2] {
			t.Errorf("%s imports %s: got %s, want %s", fields[0], fields[1], got, fields[2])
		}
	}
}

func TestResolveRelativePaths(t *testing.T) {
	checkImports(t, nil, "t/a.ts t/a/index.ts t/b/index.jsx t/c.mts t/d.js t/d.ts t/e.json t/f.po.ts t/index.ts", `
		t/x.ts ./a t/a.ts
		t/x.ts ./a/ t/a/index.ts
		t/x.ts ./a.js t/a.ts
		t/x.ts ./b t/b/index.jsx
		t/x.ts ./c.mjs t/c.mts
		t/x.ts ./d.js t/d.js
		t/x.ts ./e t/e.json
		t/x.ts ./e.json?raw t/e.json
		t/x.ts ./f.po t/f.po.ts
		t/a/x.ts .. t/index.ts
		t/x.ts ../../t/a missing
		t/x.ts @/a missing
		t/x.ts ../node_modules/p outside
		t/x.ts lodash outside
		t/x.ts node:fs outside`)
}

func TestResolveThroughTSConfig(t *testing.T) {
	checkImports(t, map[string]string{
		"tsconfig.json":         "\ufeff{ // comment\r\n\"extends\": [\"./cfg/old\", \"./cfg/new.json\"], } // end",
		"cfg/old.json":          `{"extends": "../tsconfig.json", "compilerOptions": {"paths": {"@old/*": ["../src/*"]}}}`,
		"cfg/new.json":          `{"compilerOptions": {"paths": {"@x/*": ["../no/*", "../src/*"], "@x/deep/*": ["../lib/*"], "one": ["../src/a"], "*": ["../types/*"]}}}`,
		"js/jsconfig.json":      `{"compilerOptions": {"baseUrl": "."}}`,
		"ref/tsconfig.json":     `{"references": [{"path": "./tsconfig.app.json"}, {"path": "."}]}`,
		"ref/tsconfig.app.json": `{"extends": "@org/config/base.json"}`,
		"shared/package.json":   `{"name": "@org/config"}`,
		"shared/base.json":      `{"compilerOptions": {"paths": {"$/*": ["${configDir}/own/*"]}}}`,
		"bad/tsconfig.json":     `{"compilerOptions":`,
	}, "src/a.ts lib/a.ts js/pages/p.js js/cypress.json ref/own/o.ts", `
		t/x.ts @x/a src/a.ts
		t/x.ts @x/deep/a lib/a.ts
		t/x.ts one src/a.ts
		t/x.ts @x/gone missing
		t/x.ts @old/a outside
		t/x.ts lodash outside
		js/t/x.js pages/p js/pages/p.js
		js/t/x.js cypress outside
		ref/x.ts $/o ref/own/o.ts
		bad/x.ts @x/a src/a.ts`)
}

func TestResolvePackages(t *testing.T) {
	checkImports(t, map[string]string{
		"package.json":          `{"workspaces": ["p/*"]}`,
		"p/e2e/package.json":    `{"name": "e2e", "exports": {"./own": "./own.ts"}, "imports": {"#u/*": {"import": "./utils/*.js"}, "#dep": "left-pad"}}`,
		"p/kit/package.json":    `{"name": "@org/kit", "exports": {".": {"types": "./dist/index.d.ts", "default": "./dist/esm/index.mjs"}, "./po/*": "./dist/po/*.js"}}`,
		"p/old/package.json":    `{"name": "old", "main": "lib/main.js"}`,
		"p/old/tsconfig.json":   `{"compilerOptions": {"rootDir": "./code"}}`,
		"p/runner/package.json": `{"name": "cypress"}`,
	}, "p/e2e/own.ts p/e2e/utils/w.ts p/kit/src/index.ts p/kit/src/po/a.ts p/old/code/main.ts p/old/deep/d.js", `
		p/e2e/x.ts #u/w p/e2e/utils/w.ts
		p/e2e/x.ts #u/gone missing
		p/e2e/x.ts #dep outside
		p/e2e/x.ts e2e/own p/e2e/own.ts
		p/e2e/x.ts @org/kit p/kit/src/index.ts
		p/e2e/x.ts @org/kit/po/a p/kit/src/po/a.ts
		p/e2e/x.ts @org/kit/gone missing
		p/e2e/x.ts old p/old/code/main.ts
		p/e2e/x.ts old/deep/d p/old/deep/d.js
		p/runner/x.ts cypress outside`)
}

func TestResolvePackagesOutsideAWorkspace(t *testing.T) {
	checkImports(t, map[string]string{
		"package.json":        `{"devDependencies": {"lodash": "^4.0.0", "kit": "file:./tools"}}`,
		"sample/package.json": `{"name": "lodash"}`,
		"tools/package.json":  `{"name": "other"}`,
	}, "sample/index.js tools/index.js", `
		x.ts lodash outside
		x.ts kit tools/index.js`)
}
