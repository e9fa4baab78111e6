package suite

import "testing"

func TestOnlyCodeMayExport(t *testing.T) {
	for text, want := range map[string]bool{
		"export const a = 1": true, "export{a}": true, "export\n* from './a'": true, "export /* */ class A {}": true, "export = a": true,
		"module.exports = a": true, "exports.a = 1": true, "Object.assign(module.exports, a)": true, "module['exports'] = a": true,
		"test('exports a report', run)": false, "test('Export gift cards', run)": false, "page.export()": false,
		"// export the list": false, "page.exportButton.click()": false,
	} {
		if got := signsIn(text)&MayExport != 0; got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
