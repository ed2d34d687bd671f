package primitive

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
)

var registry struct {
	// names is read for every node, so it is replaced and never changed. Its keys are from identity.
	names atomic.Pointer[map[uintptr]string]

	mu    sync.Mutex
	types map[string]reflect.Type
}

// identity returns the address of a type's descriptor, which is several times quicker to hash than the type.
func identity(t reflect.Type) uintptr { return reflect.ValueOf(t).Pointer() }

// Register lets graphs hold a P, and gives it the name by which errors and files know it. Call it from an
// init function. A name outside Ordo should start with its module's path.
//
// So that a primitive can be stored whole, P must be a struct of exported fields that are plain data:
// bools, numbers, strings, and arrays, slices and structs of those. Register panics if it is not, if the
// name is empty, or if the name or P is already registered.
func Register[P Primitive](name string) {
	t := reflect.TypeFor[P]()
	if name == "" || t.Kind() != reflect.Struct {
		panic(fmt.Sprintf("primitive: cannot register %v as %q: it takes a struct and a name", t, name))
	}
	if err := checkPlain(t, t.Name(), nil); err != nil {
		panic(fmt.Sprintf("primitive: cannot register %v: %v", t, err))
	}

	registry.mu.Lock()
	defer registry.mu.Unlock()
	if other, taken := registry.types[name]; taken {
		panic(fmt.Sprintf("primitive: cannot register %v: %v has the name %q", t, other, name))
	}
	if other, taken := nameOf(t); taken {
		panic(fmt.Sprintf("primitive: cannot register %v as %q: it is registered as %q", t, name, other))
	}
	if registry.types == nil {
		registry.types = make(map[string]reflect.Type)
	}
	registry.types[name] = t
	names := make(map[uintptr]string, len(registry.types))
	for name, t := range registry.types {
		names[identity(t)] = name
	}
	registry.names.Store(&names)
}

// checkPlain returns an error that names the first part of t that is not plain data.
func checkPlain(t reflect.Type, path string, enclosing []reflect.Type) error {
	if slices.Contains(enclosing, t) {
		return fmt.Errorf("%s is recursive", path)
	}
	enclosing = append(enclosing, t)
	switch t.Kind() {
	case reflect.Array, reflect.Slice:
		return checkPlain(t.Elem(), path+"[]", enclosing)
	case reflect.Struct:
		for field := range t.Fields() {
			if !field.IsExported() {
				return fmt.Errorf("%s.%s is not exported", path, field.Name)
			}
			if err := checkPlain(field.Type, path+"."+field.Name, enclosing); err != nil {
				return err
			}
		}
	case reflect.Chan, reflect.Func, reflect.Interface, reflect.Map, reflect.Pointer, reflect.Uintptr, reflect.UnsafePointer:
		return fmt.Errorf("%s is a %v, not plain data", path, t.Kind())
	}
	return nil
}

// Name returns the name under which p's type is registered, and reports whether it is.
func Name(p Primitive) (string, bool) { return nameOf(reflect.TypeOf(p)) }

func nameOf(t reflect.Type) (string, bool) {
	names := registry.names.Load()
	if names == nil || t == nil {
		return "", false
	}
	name, ok := (*names)[identity(t)]
	return name, ok
}

// Names returns the names of all registered primitives, sorted.
func Names() []string {
	registry.mu.Lock()
	defer registry.mu.Unlock()
	return slices.Sorted(maps.Keys(registry.types))
}
