package cache

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"reflect"
)

// Admit lets values of an example's type be stored, also in an interface. It panics if the type is not plain data,
// since storing would silently drop its functions and unexported fields.
func Admit(example any) {
	mustBePlain(example)
	gob.Register(example)
}

func mustBePlain(example any) {
	if flaw := flawOf(reflect.TypeOf(example), map[reflect.Type]bool{}); flaw != "" {
		panic(fmt.Sprintf("%T is not plain data: it holds %s", example, flaw))
	}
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

// encode gives nil for a value that cannot be stored.
func encode(value any) []byte {
	var plain bytes.Buffer
	if gob.NewEncoder(&plain).Encode(value) != nil {
		return nil
	}
	return plain.Bytes()
}

// decode gives the zero value for anything but what encode gave.
func decode[T any](plain []byte) (value T) {
	var decoded T
	if gob.NewDecoder(bytes.NewReader(plain)).Decode(&decoded) != nil {
		return value
	}
	return decoded
}
