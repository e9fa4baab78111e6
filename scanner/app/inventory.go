package app

import (
	"path"
	"slices"
	"strings"
)

// inventory is the app's files, sorted into kinds by their paths alone. Both lists are sorted.
type inventory struct {
	views  []string // components, templates, and scripts that may build elements
	others []string // the other scripts, and the templates of other languages
}

var (
	templateExtensions = set(".html .htm .vue .svelte .astro")
	viewExtensions     = set(".tsx .jsx .js")
	scriptExtensions   = set(".mjs .cjs .ts .mts .cts")
	foreignExtensions  = set(".hbs .handlebars .ejs .pug .njk .liquid .mustache .twig .erb .haml .slim .php .cshtml .razor .heex " +
		".jinja .j2 .tmpl .gohtml .templ .jsp .mdx .gjs .gts .elm")
	// otherFolders hold tests, or code that is built, third-party or only for documentation.
	otherFolders = set("test tests __tests__ e2e e2e-tests cypress playwright spec specs __mocks__ __fixtures__ mocks fixtures stories " +
		"storybook dist vendor coverage node_modules playwright-report test-results")
	otherKinds = set("test spec cy e2e stories story d min config mock mocks fixture fixtures generated setup")
)

func isTemplate(file string) bool { return templateExtensions[path.Ext(file)] }

// fewScripts is how many scripts can be searched along with the views at no cost that matters.
const fewScripts = 100

func (all inventory) size() int { return len(all.views) + len(all.others) }

func takeInventory(listed []string) (all inventory) {
	var scripts []string
	folder, skipped := "", false
	for _, file := range listed {
		in, name := path.Split(file)
		if in != folder {
			folder, skipped = in, slices.ContainsFunc(strings.Split(in, "/"), isOtherFolder)
		}
		extension := path.Ext(name)
		kind := strings.TrimPrefix(path.Ext(strings.TrimSuffix(name, extension)), ".")
		switch {
		case skipped || otherKinds[kind]:
		case templateExtensions[extension] || viewExtensions[extension] || kind == "component":
			all.views = append(all.views, file)
		case scriptExtensions[extension]:
			scripts = append(scripts, file)
		case foreignExtensions[extension]:
			all.others = append(all.others, file)
		}
	}
	if len(scripts) <= fewScripts {
		all.views = slices.Sorted(slices.Values(append(all.views, scripts...)))
	} else {
		all.others = slices.Sorted(slices.Values(append(all.others, scripts...)))
	}
	return all
}

func isOtherFolder(name string) bool {
	return otherFolders[name] || strings.HasPrefix(name, ".") || strings.HasSuffix(name, "-e2e") || strings.HasSuffix(name, "-tests")
}
