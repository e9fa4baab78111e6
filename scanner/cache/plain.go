package cache

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"reflect"
)

// Admit lets values of an example's type be stored in an interface.
func Admit(example any) {
	MustBePlain(example)
	gob.Register(example)
}

// MustBePlain panics if a type is not plain data, since storing would silently drop its functions and unexported fields.
func MustBePlain(example any) {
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

// Encode gives nil for a value that cannot be stored.
func Encode(value any) []byte {
	var plain bytes.Buffer
	if gob.NewEncoder(&plain).Encode(value) != nil {
		return nil
	}
	return plain.Bytes()
}

// Decode gives the zero value for anything but what Encode gave.
func Decode[T any](plain []byte) (value T) {
	var decoded T
	if gob.NewDecoder(bytes.NewReader(plain)).Decode(&decoded) != nil {
		return value
	}
	return decoded
}
