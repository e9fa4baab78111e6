package model

import "strings"

// Method is what a framework method does and gives.
type Method struct {
	Step     StepKind
	Returns  Kind
	Async    bool
	Nullable bool
	List     bool // it gives an array of Returns
}

type methods map[string]Method

// table expands rows whose key is a list of names.
func table[T any](groups ...map[string]T) map[string]T {
	all := map[string]T{}
	for _, rows := range groups {
		for names, row := range rows {
			for name := range strings.FieldsSeq(names) {
				all[name] = row
			}
		}
	}
	return all
}

const (
	finders      = "locator getByAltText getByLabel getByPlaceholder getByRole getByTestId getByText getByTitle getByRef frameLocator"
	stateReads   = "isChecked isDisabled isEditable isEnabled"
	sightReads   = "isHidden isVisible"
	textReads    = "innerHTML innerText inputValue"
	maybeReads   = "getAttribute textContent"
	pageGestures = "check click dblclick dispatchEvent dragAndDrop fill focus hover press selectOption setChecked setInputFiles tap type uncheck"
)

var (
	onElements = methods{
		pageGestures:                  {Step: Action, Async: true},
		stateReads + " " + sightReads: {Step: Read, Returns: Bool, Async: true},
		textReads:                     {Step: Read, Returns: String, Async: true},
		maybeReads:                    {Step: Read, Returns: String, Async: true, Nullable: true},
		"evaluate evaluateAll evaluateHandle $eval $$eval": {Step: Script, Async: true},
		"waitFor waitForFunction waitForElementState":      {Step: Wait, Async: true},
		"waitForSelector": {Step: Wait, Returns: Handle, Async: true, Nullable: true},
		"$":               {Step: Read, Returns: Handle, Async: true, Nullable: true},
		"$$":              {Step: Read, Returns: Handle, Async: true, List: true},
		"screenshot pdf":  {Step: Command, Async: true},
	}
	onOneElement = methods{
		"blur clear dragTo drop pressSequentially scrollIntoViewIfNeeded selectText": {Step: Action, Async: true},
		"boundingBox": {Step: Read, Returns: Object, Async: true, Nullable: true},
	}
	onEmitters = methods{
		"on once addListener":                            {Step: Listen},
		"route routeWebSocket routeFromHAR":              {Step: Intercept, Async: true},
		"waitForEvent":                                   {Step: Wait, Returns: Response, Async: true},
		"addInitScript":                                  {Step: Script, Async: true},
		"exposeFunction exposeBinding addLocatorHandler": {Step: Listen, Async: true},
	}
)

var playwrightMethods = map[Kind]methods{
	Page: table(onElements, onEmitters, methods{
		finders:                          {Step: Locate, Returns: Locator},
		"goto reload goBack goForward":   {Step: Navigation, Returns: Response, Async: true},
		"setContent":                     {Step: Navigation, Async: true},
		"waitForURL waitForNavigation":   {Step: Wait, Async: true},
		"waitForResponse waitForRequest": {Step: Wait, Returns: Response, Async: true},
		"waitForLoadState":               {Step: Settle, Async: true},
		"waitForTimeout":                 {Step: Sleep, Async: true},
		"title content":                  {Step: Read, Returns: String, Async: true},
		"url":                            {Step: Read, Returns: String},
		"context":                        {Returns: Browser},
		"mainFrame":                      {Returns: Page},
		"frame":                          {Returns: Page, Nullable: true},
		"frames":                         {Returns: Page, List: true},
		"setViewportSize emulateMedia":   {Step: Command, Async: true},
	}),
	Locator: table(onElements, onOneElement, methods{
		finders + " and contentFrame describe filter first last nth or owner visible within": {Step: Locate, Returns: Locator},
		"all":                           {Step: Read, Returns: Locator, Async: true, List: true},
		"allInnerTexts allTextContents": {Step: Read, Returns: String, Async: true, List: true},
		"ariaSnapshot":                  {Step: Read, Returns: String, Async: true},
		"ariaSnapshotJSON":              {Step: Read, Async: true},
		"count":                         {Step: Read, Returns: Number, Async: true},
		"elementHandle":                 {Step: Wait, Returns: Handle, Async: true, Nullable: true},
		"elementHandles":                {Step: Read, Returns: Handle, Async: true, List: true},
		"normalize":                     {Returns: Locator, Async: true},
		"page":                          {Returns: Page},
	}),
	Handle: table(onElements, onOneElement, methods{"contentFrame ownerFrame": {Returns: Page, Async: true, Nullable: true}}),
	Browser: table(onEmitters, methods{
		"newPage firstWindow": {Returns: Page, Async: true},
		"newContext launch launchPersistentContext connect connectOverCDP": {Step: Command, Returns: Browser, Async: true},
		"pages windows":   {Returns: Page, List: true},
		"contexts":        {Returns: Browser, List: true},
		"context browser": {Returns: Browser},
		"cookies":         {Step: Read, Async: true, List: true},
		"evaluate":        {Step: Script, Async: true},
		"storageState addCookies clearCookies setExtraHTTPHeaders setOffline": {Step: Command, Async: true},
	}),
	Device: table(methods{"click dblclick down insertText move press tap type up wheel": {Step: Action, Async: true}}),
	Client: table(methods{
		"delete fetch get head patch post put": {Step: Request, Returns: Response, Async: true},
		"newContext":                           {Step: Command, Returns: Client, Async: true},
		"storageState":                         {Step: Command, Async: true},
	}),
	Response: table(methods{
		"json body finished path allHeaders failure": {Async: true},
		"text":                         {Returns: String, Async: true},
		"ok":                           {Returns: Bool},
		"status":                       {Returns: Number},
		"url method suggestedFilename": {Returns: String},
		"request":                      {Returns: Response},
		"response":                     {Returns: Response, Async: true, Nullable: true},
		"setFiles":                     {Step: Action, Async: true},
	}),
	Route: table(methods{
		"fulfill continue abort fallback": {Step: Command},
		"request":                         {Returns: Response},
		"fetch":                           {Returns: Response, Async: true},
	}),
}

// PlaywrightMethod looks up a method of a Playwright object.
func PlaywrightMethod(receiver Kind, name string) (Method, bool) {
	method, ok := playwrightMethods[receiver][name]
	return method, ok
}

// IsPlaywright reports whether values of the kind are Playwright's own objects.
func (k Kind) IsPlaywright() bool { return k >= Page && k <= TestInfo }

// PlaywrightNames gives the kind behind each of Playwright's types, fixtures, exports and properties.
var PlaywrightNames = table(map[string]Kind{
	"Page Frame page":                  Page,
	"Locator FrameLocator MountResult": Locator,
	"Browser BrowserContext BrowserType ElectronApplication browser context chromium firefox webkit _electron": Browser,
	"Keyboard Mouse keyboard mouse touchscreen":                                                                Device,
	"APIRequestContext request":                         Client,
	"Response APIResponse Request Download FileChooser": Response,
	"ElementHandle":                                     Handle,
	"Route":                                             Route,
	"TestInfo WorkerInfo":                               TestInfo,
})

// Sets of Playwright names that patterns ask about.
var (
	// Finders start a search from a page or a locator.
	Finders = set(finders)
	// SelectorMethods are those of a Page that take a selector and that a Locator has too.
	SelectorMethods = set(pageGestures + " " + stateReads + " " + sightReads + " " + textReads + " " + maybeReads)
	// SightReads sample visibility, and answer at once when the element is missing.
	SightReads = set(sightReads)
	// StateReads sample a control's state.
	StateReads = set(stateReads)
	// ContentReads sample text, a value, an attribute or a count.
	ContentReads = set(textReads + " " + maybeReads + " count allInnerTexts allTextContents")
	// NameFinders match any part of a name, in any letter case, unless told to be exact.
	NameFinders = set("getByRole getByLabel getByPlaceholder")
	// Housekeeping methods of a Page or a Locator prove nothing and change nothing that a test looks at.
	Housekeeping = set("close isClosed bringToFront pause video viewportSize off removeListener removeAllListeners unroute " +
		"unrouteAll setDefaultTimeout setDefaultNavigationTimeout setExtraHTTPHeaders addStyleTag addScriptTag highlight " +
		"removeLocatorHandler toString name opener workers")
	// OptionFixtures describe where a test runs.
	OptionFixtures = set("baseURL browserName channel colorScheme hasTouch headless isMobile locale timezoneId userAgent viewport")
	// PageEvents are those that deliver a Page.
	PageEvents = set("page popup window")
)
