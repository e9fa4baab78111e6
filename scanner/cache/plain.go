package cache

import (
	"encoding/gob"
	"fmt"
	"reflect"
)

// Admit lets values of an example's type be stored, also in an interface. It panics if the type is not plain data,
// since storing would silently drop its functions and unexported fields.
func Admit(example any) {
	if flaw := flawOf(reflect.TypeOf(example), map[reflect.Type]bool{}); flaw != "" {
		panic(fmt.Sprintf("%T is not plain data: it holds %s", example, flaw))
	}
	gob.Register(example)
}

func flawOf(t reflect.Type, seen map[reflect.Type]bool) (flaw string) {
	if seen[t] {
		return ""
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return "a " + t.String()
	case reflect.Map:
		return flawOf(t.Key(), seen) + flawOf(t.Elem(), seen)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return flawOf(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if !field.IsExported() {
				return fmt.Sprintf("the unexported %v.%s", t, field.Name)
			} else if flaw = flawOf(field.Type, seen); flaw != "" {
				break
			}
		}
	default:
	}
	return flaw
}
