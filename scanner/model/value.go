// Package model says what things are: values and their provenance, the steps of a test, and the frameworks' API.
package model

import (
	"slices"

	"e2e-review/scanner/syntax"
)

// Kind is what a value is known to be.
type Kind uint8

// The kinds of value.
const (
	Unknown Kind = iota
	Undefined
	Null
	Bool
	Number
	String
	Regexp
	Array
	Object
	Function
	Class
	Promise
	Namespace // an imported module
	Builtin   // a global or a framework export; Text holds its path, such as "test.describe" or "Promise.all"

	Expectation // expect(x), waiting for its matcher
	Fixtures    // the first parameter of a Playwright test

	Page     // also a Frame
	Locator  // also a FrameLocator
	Browser  // anything that opens pages: a browser, a context, an Electron app
	Device   // keyboard, mouse, touchscreen, clock and a page's other instruments
	Client   // an APIRequestContext
	Response // also other things that the app sends: requests, downloads, dialogs
	Handle   // an ElementHandle
	Route
	TestInfo

	Chain   // a Cypress Chainable; Elem is its subject
	Element // a jQuery or DOM subject
	Window  // window or document
)

// Origin is the set of parties that can change a value. The test's own data has none.
type Origin uint8

// The origins.
const (
	App         Origin = 1 << iota // read from the page or from a response
	Environment                    // browser, platform, environment variables
	Outside                        // made by code that could not be read
)

// Op is how a value was derived from its operands.
type Op uint8

// The derivations.
const (
	Literal Op = iota // not derived
	Access            // property Text of the operand
	Invoke            // method or function Text, on the first operand, with the rest as arguments
	Unary             // operator Text
	Binary            // operator Text
	Concat            // a template or a sum of strings
	Either            // one of the operands, chosen by Guard; with one operand, a value that may since have changed
	Attempt           // whether the code under the Try or Handler in Step succeeded
)

// Use is the set of things that the test does with a value, or with another that is derived from it.
type Use uint8

// The uses.
const (
	Asserted Use = 1 << iota
	Tested       // it decides a condition
	Recorded     // it is put in a list or a variable by a listener
	Escaped      // it is handed to code that could not be read
)

// Value is what the analysis knows of one run-time value.
type Value struct {
	Kind      Kind
	Op        Op
	Origin    Origin
	Use       Use
	Known     bool // a constant, held in Text or Number (1 for true)
	Nullable  bool // it may be null, undefined or of another kind
	NoPromise bool // a choice none of whose alternatives holds a promise, so that they need not be searched for one
	Visited   bool // by the walk over values that is under way, which must clear it
	Text      string
	Number    float64
	Operands  []*Value
	Elem      *Value // what a promise resolves to, a chain yields or a list holds
	Guard     *Value
	Step      *Step // the step that produced it
	Node      syntax.Node
	Members   *Members
	Impl      any // the flow layer's own record of a function, class or module
}

// Members is the mutable inside of an object or array, shared by every alias.
type Members struct {
	Fields   []Field
	Items    []*Value
	Class    *Value
	Open     bool        // there may be more, or different, than is listed
	NonEmpty bool        // an array that surely has an item
	Shared   syntax.Node // the module-level declarator that holds it

	places map[string]int // of the first field of each name, once there are many
}

// manyFields is the size from which an object is indexed.
const manyFields = 32

// Add appends a field.
func (m *Members) Add(field Field) {
	if m.Fields = append(m.Fields, field); len(m.Fields) < manyFields {
		return
	}
	first := len(m.Fields) - 1
	if m.places == nil {
		m.places, first = map[string]int{}, 0
	}
	for i := first; i < len(m.Fields); i++ {
		if _, known := m.places[m.Fields[i].Name]; !known {
			m.places[m.Fields[i].Name] = i
		}
	}
}

// Field is one property of an object.
type Field struct {
	Name  string
	Value *Value
	Node  syntax.Node
}

// Field gives an object's property, or nil.
func (v *Value) Field(name string) *Field {
	if v == nil || v.Members == nil {
		return nil
	}
	if v.Members.places != nil {
		if i, found := v.Members.places[name]; found {
			return &v.Members.Fields[i]
		}
		return nil
	}
	for i := range v.Members.Fields {
		if v.Members.Fields[i].Name == name {
			return &v.Members.Fields[i]
		}
	}
	return nil
}

// Get gives the value of an object's property, or nil.
func (v *Value) Get(name string) *Value {
	if field := v.Field(name); field != nil {
		return field.Value
	}
	return nil
}

// Is reports whether v, which may be nil, has the kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// HasClass reports whether v, which may be nil, is a class of the project's or an instance of one.
func (v *Value) HasClass() bool { return v != nil && v.Members != nil && v.Members.Class != nil }

// FromApp reports whether the app can change v.
func (v *Value) FromApp() bool { return v != nil && v.Origin&App != 0 }

// IsCallOf reports whether v, which may be nil, is the result of a method or function with one of some names.
func (v *Value) IsCallOf(names ...string) bool {
	return v != nil && v.Op == Invoke && slices.Contains(names, v.Text)
}

// isFallback reports whether v is `a ?? b` or `a || b`.
func (v *Value) isFallback() bool {
	return v != nil && v.Op == Binary && (v.Text == "??" || v.Text == "||")
}

func (v *Value) isComparison() bool { return v.Op == Binary && IsComparison(v.Text) }

func (v *Value) isPlainObject() bool {
	return v.Is(Object) && v.Members != nil && v.Members.Class == nil
}

// madeBy reports whether v is what a step of a kind gave.
func (v *Value) madeBy(kind StepKind) bool { return v.Step != nil && v.Step.Kind == kind }

// IsEmptyList reports whether v, which may be nil, is a list that is known to have no items.
func (v *Value) IsEmptyList() bool {
	return v.Is(Array) && v.Members != nil && !v.Members.Open && len(v.Members.Items) == 0
}

// IsNullish reports whether v is null or undefined.
func (v *Value) IsNullish() bool { return v.Is(Undefined) || v.Is(Null) }

// IsPrimitive reports whether v is known to be no object.
func (v *Value) IsPrimitive() bool { return v.Kind >= Undefined && v.Kind <= String }

// IsTrue reports whether v is the constant true.
func (v *Value) IsTrue() bool { return v.Is(Bool) && v.Known && v.Number == 1 }

// IsFalse reports whether v is the constant false.
func (v *Value) IsFalse() bool { return v.Is(Bool) && v.Known && v.Number == 0 }

// IsNumber reports whether v is the given constant.
func (v *Value) IsNumber(n float64) bool { return v.Is(Number) && v.Known && v.Number == n }

// Constant gives the text of a constant string, or "".
func (v *Value) Constant() string {
	if v = v.Plain(); v.Is(String) && v.Known {
		return v.Text
	}
	return ""
}

// Plain gives the last value seen in a variable that may since have changed.
func (v *Value) Plain() *Value {
	for v != nil && v.Op == Either && len(v.Operands) == 1 {
		v = v.Operands[0]
	}
	return v
}

// Alternatives gives the values that v may be.
func (v *Value) Alternatives() []*Value {
	if v.Op == Either {
		return v.Operands
	}
	return []*Value{v}
}

// Receiver gives the value that a property or method was taken from.
func (v *Value) Receiver() *Value {
	if v == nil || v.Op != Access && v.Op != Invoke || len(v.Operands) == 0 {
		return nil
	}
	return v.Operands[0]
}

// Argument gives an argument of the call that made v, or nil.
func (v *Value) Argument(position int) *Value {
	if v == nil || v.Op != Invoke || position+1 >= len(v.Operands) {
		return nil
	}
	return v.Operands[position+1]
}

// Parts yields the values that v is directly made from.
func (v *Value) Parts(yield func(*Value) bool) {
	for _, part := range v.Operands {
		if part != nil && !yield(part) {
			return
		}
	}
	if v.Elem != nil && !yield(v.Elem) || v.Guard != nil && !yield(v.Guard) {
		return
	}
	if v.Members == nil || v.Members.Class != nil {
		return
	}
	for _, part := range v.Members.Items {
		if part != nil && !yield(part) {
			return
		}
	}
	for i := range v.Members.Fields {
		if part := v.Members.Fields[i].Value; part != nil && !yield(part) {
			return
		}
	}
}

// maxSources bounds a walk over what a value is made from.
const maxSources = 256

// Sources gives v and the values that it is made from, nearest first.
func (v *Value) Sources() []*Value {
	if v == nil {
		return nil
	}
	var room [maxSources]*Value
	sources, _ := v.listSources(room[:0], func(*Value) bool { return false })
	return slices.Clone(sources)
}

// HasSource reports whether one of v's Sources matches. The test must not ask for sources itself.
func (v *Value) HasSource(matches func(*Value) bool) bool {
	if v == nil {
		return false
	}
	var room [maxSources]*Value
	_, found := v.listSources(room[:0], matches)
	return found
}

// listSources stops at the first that matches.
func (v *Value) listSources(sources []*Value, matches func(*Value) bool) (_ []*Value, found bool) {
	sources, v.Visited, found = append(sources, v), true, matches(v)
	for i := 0; i < len(sources) && len(sources) < maxSources && !found; i++ {
		for part := range sources[i].Parts {
			if !part.Visited {
				if sources, part.Visited, found = append(sources, part), true, matches(part); found || len(sources) == maxSources {
					break
				}
			}
		}
	}
	for _, listed := range sources {
		listed.Visited = false
	}
	return sources, found
}

// MarkUsed records a use on v and on everything that it is made from.
func (v *Value) MarkUsed(use Use) {
	if v == nil || v.Use&use == use {
		return
	}
	v.Use |= use
	// The chain of what a value is made from can be longer than the stack allows.
	for open := append(make([]*Value, 0, 16), v); len(open) > 0; {
		v, open = open[len(open)-1], open[:len(open)-1]
		for part := range v.Parts {
			if part.Use&use != use {
				part.Use |= use
				open = append(open, part)
			}
		}
	}
}
