package model

import "strings"

// Method is what a framework method does and gives.
type Method struct {
	Step     StepKind
	Returns  Kind
	Async    bool
	Nullable bool
	List     bool   // it gives an array of Returns
	Class    string // Playwright's name for what it gives, where that has methods of its own
	// Housekeeping means that it proves nothing, changes nothing that a test looks at, and gives nothing of the app's.
	Housekeeping bool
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
	housekeeping      = Method{Housekeeping: true}
	asyncHousekeeping = Method{Housekeeping: true, Async: true}

	onElements = methods{
		pageGestures:                  {Step: Action, Async: true},
		stateReads + " " + sightReads: {Step: Read, Returns: Bool, Async: true},
		textReads:                     {Step: Read, Returns: String, Async: true},
		maybeReads:                    {Step: Read, Returns: String, Async: true, Nullable: true},
		"evaluate evaluateAll evaluateHandle $eval $$eval": {Step: Script, Async: true},
		"waitFor waitForFunction waitForElementState":      {Step: Wait, Async: true},
		"waitForSelector":         {Step: Wait, Returns: Handle, Async: true, Nullable: true},
		"$":                       {Step: Read, Returns: Handle, Async: true, Nullable: true},
		"$$":                      {Step: Read, Returns: Handle, Async: true, List: true},
		"screenshot pdf":          {Step: Command, Async: true},
		"ariaSnapshot":            {Step: Read, Returns: String, Async: true},
		"ariaSnapshotJSON":        {Step: Read, Async: true},
		"highlight hideHighlight": asyncHousekeeping,
		"toString":                housekeeping,
	}
	onOneElement = methods{
		"blur clear dragTo drop pressSequentially scrollIntoViewIfNeeded selectText": {Step: Action, Async: true},
		"boundingBox": {Step: Read, Returns: Object, Async: true, Nullable: true},
	}
	onEmitters = methods{
		"on once addListener prependListener":            {Step: Listen},
		"route routeWebSocket routeFromHAR":              {Step: Intercept, Async: true},
		"waitForEvent":                                   {Step: Wait, Returns: Response, Async: true},
		"addInitScript":                                  {Step: Script, Async: true},
		"exposeFunction exposeBinding addLocatorHandler": {Step: Listen, Async: true},
		"close unroute unrouteAll":                       asyncHousekeeping,
		"isClosed name off removeListener removeAllListeners setDefaultTimeout setDefaultNavigationTimeout": housekeeping,
	}
)

var playwrightMethods = map[Kind]methods{
	Page: table(onElements, onEmitters, methods{
		finders:                        {Step: Locate, Returns: Locator},
		"goto reload goBack goForward": {Step: Navigation, Returns: Response, Async: true},
		"setContent":                   {Step: Navigation, Async: true},
		"waitForURL waitForNavigation": {Step: Wait, Async: true},
		"waitForResponse":              {Step: Wait, Returns: Response, Class: "Response", Async: true},
		"waitForRequest":               {Step: Wait, Returns: Response, Class: "Request", Async: true},
		"waitForLoadState":             {Step: Settle, Async: true},
		"waitForTimeout":               {Step: Sleep, Async: true},
		"title content":                {Step: Read, Returns: String, Async: true},
		"url":                          {Step: Read, Returns: String},
		"context":                      {Returns: Browser},
		"mainFrame page":               {Returns: Page},
		"frame parentFrame":            {Returns: Page, Nullable: true},
		"frames childFrames":           {Returns: Page, List: true},
		"setViewportSize emulateMedia": {Step: Command, Async: true},
		"pageErrors":                   {Step: Read, Async: true, List: true},
		"consoleMessages":              {Step: Read, Returns: Response, Class: "ConsoleMessage", Async: true, List: true},
		"requests":                     {Step: Read, Returns: Response, Class: "Request", Async: true, List: true},
		"frameElement":                 {Returns: Handle, Async: true},
		"pickLocator":                  {Returns: Locator, Async: true},
	}, methods{
		"isDetached video viewportSize workers": housekeeping,
		"addScriptTag addStyleTag bringToFront cancelPickLocator clearConsoleMessages clearPageErrors opener pause " +
			"removeLocatorHandler requestGC setExtraHTTPHeaders": asyncHousekeeping,
	}),
	Locator: table(onElements, onOneElement, methods{
		finders + " and contentFrame describe filter first last nth or owner visible within": {Step: Locate, Returns: Locator},
		"all":                           {Step: Read, Returns: Locator, Async: true, List: true},
		"allInnerTexts allTextContents": {Step: Read, Returns: String, Async: true, List: true},
		"description":                   housekeeping,
		"count":                         {Step: Read, Returns: Number, Async: true},
		"elementHandle":                 {Step: Wait, Returns: Handle, Async: true, Nullable: true},
		"elementHandles":                {Step: Read, Returns: Handle, Async: true, List: true},
		"normalize":                     {Returns: Locator, Async: true},
		"page":                          {Returns: Page},
	}),
	Handle: table(onElements, onOneElement, methods{
		"contentFrame ownerFrame":             {Returns: Page, Async: true, Nullable: true},
		"jsonValue getProperty getProperties": {Async: true},
		"asElement":                           {Returns: Handle, Nullable: true},
		"dispose":                             asyncHousekeeping,
	}),
	Browser: table(onEmitters, methods{
		"newPage firstWindow": {Returns: Page, Async: true},
		"newContext launch launchPersistentContext connect connectOverCDP": {Step: Command, Returns: Browser, Async: true},
		"pages windows":           {Returns: Page, List: true},
		"contexts":                {Returns: Browser, List: true},
		"context browser":         {Returns: Browser},
		"cookies":                 {Step: Read, Async: true, List: true},
		"evaluate evaluateHandle": {Step: Script, Async: true},
		"storageState addCookies clearCookies setExtraHTTPHeaders setOffline": {Step: Command, Async: true},
	}, methods{
		"backgroundPages browserType executablePath isConnected process serviceWorkers version": housekeeping,
		"bind browserWindow clearPermissions grantPermissions launchServer newBrowserCDPSession newCDPSession setGeolocation " +
			"setHTTPCredentials setStorageState startTracing stopTracing unbind": asyncHousekeeping,
	}),
	Device: table(onEmitters, methods{
		"click dblclick down insertText move press tap type up wheel":          {Step: Action, Async: true},
		"fastForward install pauseAt resume runFor setFixedTime setSystemTime": {Step: Command, Async: true},
		"clear create delete removeItem setItem":                               {Step: Command, Async: true},
		"get getItem items tools":                                              {Step: Read, Async: true},
		"callTool":                                                             {Step: Opaque, Async: true},
		"pausedDetails":                                                        housekeeping,
	}, methods{
		"group groupEnd start startChunk startHar stop stopChunk stopHar startCSSCoverage startJSCoverage stopCSSCoverage stopJSCoverage " +
			"hideActions hideOverlays showActions showChapter showOverlay showOverlays next requestPause runTo": asyncHousekeeping,
	}),
	Client: table(methods{
		"delete fetch get head patch post put": {Step: Request, Returns: Response, Async: true},
		"newContext":                           {Step: Command, Returns: Client, Async: true},
		"storageState addCookies clearCookies": {Step: Command, Async: true},
		"cookies":                              {Step: Read, Async: true, List: true},
		"dispose":                              asyncHousekeeping,
	}),
	Response: table(methods{
		"json body finished path allHeaders": {Async: true},
		"text":                               {Returns: String, Async: true},
		"ok":                                 {Returns: Bool},
		"status":                             {Returns: Number},
		"url method suggestedFilename":       {Returns: String},
		"request":                            {Returns: Response, Class: "Request"},
		"headerValue":                        {Returns: String, Async: true, Nullable: true},
		"response":                           {Returns: Response, Async: true, Nullable: true},
		"setFiles":                           {Step: Action, Async: true},
	}, methods{
		"accept cancel createReadStream delete dismiss dispose headerValues httpVersion saveAs securityDetails serverAddr sizes": {Async: true},
	}, methods{
		"args defaultValue element error existingResponse frame fromServiceWorker headers isMultiple isNavigationRequest location " +
			"message page postData postDataBuffer postDataJSON redirectedFrom redirectedTo resourceType serviceWorker statusText " +
			"timestamp timing type worker": {},
	}),
	Route: table(methods{
		"fulfill continue abort fallback": {Step: Command, Async: true},
		"request":                         {Returns: Response, Class: "Request"},
		"fetch":                           {Returns: Response, Async: true},
	}),
}

// classMethods are those on which the classes of one kind disagree.
var classMethods = map[string]methods{
	"APIResponse":    {"headersArray": {}},
	"ConsoleMessage": {"text": {Returns: String}},
	"Download":       {"failure": {Async: true}},
	"Request":        {"failure": {}, "headersArray": {Async: true}},
	"Response":       {"headersArray": {Async: true}},
}

// PlaywrightMethod looks up a method of a Playwright object, whose class may be unknown.
func PlaywrightMethod(receiver Kind, class, name string) (Method, bool) {
	method, ok := classMethods[class][name]
	if !ok {
		method, ok = playwrightMethods[receiver][name]
	}
	return method, ok
}

// EventClasses gives the class of what some events deliver.
var EventClasses = table(map[string]string{
	"console":                               "ConsoleMessage",
	"download":                              "Download",
	"request requestfailed requestfinished": "Request",
	"response":                              "Response",
})

// IsPlaywright reports whether values of the kind are Playwright's own objects.
func (k Kind) IsPlaywright() bool { return k >= Page && k <= TestInfo }

// PlaywrightNames gives the kind behind each of Playwright's types, fixtures and exports.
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

// PlaywrightProperties gives the kind of each property of a page or a context.
var PlaywrightProperties = table(map[string]Kind{
	"keyboard mouse touchscreen clock localStorage sessionStorage coverage credentials debugger screencast tracing webmcp": Device,
	"request": Client,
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
	// OptionFixtures describe where a test runs.
	OptionFixtures = set("baseURL browserName channel colorScheme hasTouch headless isMobile locale timezoneId userAgent viewport")
	// PageEvents are those that deliver a Page.
	PageEvents = set("page popup window")
)
