package model

// Check is what an assertion requires, whichever library spells it.
type Check uint8

// The checks.
const (
	OtherCheck Check = iota
	IsTruthy
	IsDefined
	IsNull
	Exists // not null or undefined; for an element, attached
	Equals
	Contains
	Matches
	OneOf
	AtLeast
	Above
	AtMost
	Below
	CloseTo
	HasLength // also a locator's count
	IsEmpty
	HasType
	HasProperty
	IsVisible
	HasState // enabled, checked, focused and the like
	HasText
	ContainsText
	HasValue
	HasAttribute // also class, id, CSS and accessible name
	HasURL
	HasTitle
	IsOK // a response's status
	LooksSame
	MatchesAria
	Passes // toPass, or a should callback
	Throws
)

// Matcher is one spelling of a check.
type Matcher struct {
	Check    Check
	Negated  bool
	Async    bool
	Property bool   // Chai runs it when it is read, with no call
	Implies  string // the expected value that the name stands for: "true" or "false"
}

// PlaywrightMatchers are the matchers of Playwright's expect.
var PlaywrightMatchers = table(map[string]Matcher{
	"toBeVisible toBeInViewport": {Check: IsVisible, Async: true},
	"toBeHidden":                 {Check: IsVisible, Async: true, Negated: true},
	"toBeAttached":               {Check: Exists, Async: true},
	"toBeChecked toBeDisabled toBeEditable toBeEnabled toBeFocused": {Check: HasState, Async: true},
	"toBeEmpty":                {Check: IsEmpty, Async: true},
	"toHaveText":               {Check: HasText, Async: true},
	"toContainText":            {Check: ContainsText, Async: true},
	"toHaveValue toHaveValues": {Check: HasValue, Async: true},
	"toContainClass toHaveAccessibleDescription toHaveAccessibleErrorMessage toHaveAccessibleName toHaveAttribute " +
		"toHaveClass toHaveCSS toHaveId toHaveJSProperty toHaveRole": {Check: HasAttribute, Async: true},
	"toHaveCount":         {Check: HasLength, Async: true},
	"toHaveScreenshot":    {Check: LooksSame, Async: true},
	"toMatchAriaSnapshot": {Check: MatchesAria, Async: true},
	"toHaveURL":           {Check: HasURL, Async: true},
	"toHaveTitle":         {Check: HasTitle, Async: true},
	"toBeOK":              {Check: IsOK, Async: true},
	"toPass":              {Check: Passes, Async: true},

	"toBe toEqual toStrictEqual":             {Check: Equals},
	"toBeTruthy":                             {Check: IsTruthy},
	"toBeFalsy":                              {Check: IsTruthy, Negated: true},
	"toBeDefined":                            {Check: IsDefined},
	"toBeUndefined":                          {Check: IsDefined, Negated: true},
	"toBeNull":                               {Check: IsNull},
	"toContain toContainEqual toMatchObject": {Check: Contains},
	"toMatch":                                {Check: Matches},
	"toBeGreaterThanOrEqual":                 {Check: AtLeast},
	"toBeGreaterThan":                        {Check: Above},
	"toBeLessThanOrEqual":                    {Check: AtMost},
	"toBeLessThan":                           {Check: Below},
	"toBeCloseTo":                            {Check: CloseTo},
	"toHaveLength":                           {Check: HasLength},
	"toHaveProperty":                         {Check: HasProperty},
	"toBeInstanceOf":                         {Check: HasType},
	"toMatchSnapshot":                        {Check: LooksSame},
	"toThrow toThrowError":                   {Check: Throws},
	"toBeNaN":                                {},
})

// ChaiMatchers are the last words of a Chai chain, which Cypress's should takes too.
var ChaiMatchers = table(map[string]Matcher{
	"ok":           {Check: IsTruthy, Property: true},
	"true":         {Check: Equals, Property: true, Implies: "true"},
	"false":        {Check: Equals, Property: true, Implies: "false"},
	"null":         {Check: IsNull, Property: true},
	"undefined":    {Check: IsDefined, Property: true, Negated: true},
	"exist exists": {Check: Exists, Property: true},
	"empty":        {Check: IsEmpty, Property: true},
	"visible":      {Check: IsVisible, Property: true},
	"hidden":       {Check: IsVisible, Property: true, Negated: true},
	"checked selected enabled disabled focused focus":       {Check: HasState, Property: true},
	"called calledOnce calledTwice calledThrice NaN finite": {Property: true},

	"equal equals eq eql eqls":                 {Check: Equals},
	"include includes contain contains string": {Check: Contains},
	"match matches":                            {Check: Matches},
	"oneOf":                                    {Check: OneOf},
	"least gte greaterThanOrEqual":             {Check: AtLeast},
	"above gt greaterThan":                     {Check: Above},
	"most lte lessThanOrEqual":                 {Check: AtMost},
	"below lt lessThan":                        {Check: Below},
	"closeTo approximately within":             {Check: CloseTo},
	"length lengthOf":                          {Check: HasLength},
	"a an instanceof instanceOf":               {Check: HasType},
	"property ownProperty keys key":            {Check: HasProperty},
	"text html":                                {Check: HasText},
	"value":                                    {Check: HasValue},
	"attr class css id prop data":              {Check: HasAttribute},
	"throw throws":                             {Check: Throws},
	"members satisfy descendants calledWith calledWithMatch calledWithExactly calledOnceWith callCount": {},
})

// ChaiFillers are the words of a Chai chain that assert nothing.
var ChaiFillers = set("to be been is that which and has have with at of same but does still also deep nested own ordered any all always")

// AssertMethods are the methods of Chai's and Node's assert.
var AssertMethods = table(map[string]Matcher{
	"assert ok isOk": {Check: IsTruthy},
	"isNotOk notOk":  {Check: IsTruthy, Negated: true},
	"isTrue":         {Check: Equals, Implies: "true"},
	"isFalse":        {Check: Equals, Implies: "false"},
	"exists":         {Check: Exists},
	"notExists":      {Check: Exists, Negated: true},
	"isDefined":      {Check: IsDefined},
	"isUndefined":    {Check: IsDefined, Negated: true},
	"isNull":         {Check: IsNull},
	"isNotNull":      {Check: IsNull, Negated: true},
	"equal strictEqual deepEqual deepStrictEqual":             {Check: Equals},
	"notEqual notStrictEqual notDeepEqual notDeepStrictEqual": {Check: Equals, Negated: true},
	"include":   {Check: Contains},
	"match":     {Check: Matches},
	"oneOf":     {Check: OneOf},
	"isAtLeast": {Check: AtLeast},
	"isAbove":   {Check: Above},
	"isAtMost":  {Check: AtMost},
	"isBelow":   {Check: Below},
	"lengthOf":  {Check: HasLength},
})
