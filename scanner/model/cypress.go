package model

import "strings"

var cypressCommands = table(methods{
	"children closest contains eq filter find first focused get last next nextAll nextUntil not parent parents " +
		"parentsUntil prev prevAll prevUntil root shadow siblings getByRole getByText getByLabelText xpath": {Step: Query, Returns: Element},
	"check clear click dblclick rightclick scrollIntoView scrollTo select selectFile trigger type uncheck blur focus submit " +
		"attachFile realClick realHover realPress realType press": {Step: Action},
	"visit reload go mount":                   {Step: Navigation, Returns: Window},
	"request":                                 {Step: Request, Returns: Response},
	"intercept route":                         {Step: Intercept},
	"url title hash":                          {Step: Read, Returns: String},
	"location getCookie":                      {Step: Read, Nullable: true},
	"getCookies getAllCookies":                {Step: Read, Returns: Array},
	"getAllLocalStorage getAllSessionStorage": {Step: Read, Returns: Object},
	"window document":                         {Step: Command, Returns: Window},
	"readFile":                                {Step: Wait},
	"task exec":                               {Step: Opaque},
	"percySnapshot eyesCheckWindow checkA11y matchImageSnapshot matchImage compareSnapshot": {Step: Assertion},
	"clearAllCookies clearAllLocalStorage clearAllSessionStorage clearCookie clearCookies clearLocalStorage clock debug " +
		"end env fixture log pause screenshot server setCookie tick viewport writeFile injectAxe eyesOpen eyesClose": {Step: Command},
})

// CypressCommand looks up a command of Cypress or of a well-known plugin.
func CypressCommand(name string) (Method, bool) {
	if strings.HasPrefix(name, "findBy") || strings.HasPrefix(name, "findAllBy") {
		return Method{Step: Query, Returns: Element}, true
	}
	command, ok := cypressCommands[name]
	return command, ok
}

// Sets of Cypress names.
var (
	// RootQueries search the page afresh, whatever they are chained to.
	RootQueries = set("get focused root")
	// SubjectCommands work on the subject of the command before them, as do the other queries, and actions.
	SubjectCommands = set("should and its invoke within each")
	// CypressSettings are the properties of the Cypress global that describe where a test runs.
	CypressSettings = set("arch browser currentRetry currentTest platform spec testingType version")
	// DOMQueries search the DOM without the framework.
	DOMQueries = set("querySelector querySelectorAll getElementById getElementsByClassName getElementsByTagName getElementsByName")
	// Positions pick one match by its place, in either framework.
	Positions = set("first last nth eq")
)
