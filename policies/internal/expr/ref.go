package expr

import (
	"regexp"
	"strings"
)

// Ref is a field that may be absent, with the test that makes reading it safe.
type Ref struct {
	// Present is true when Raw can be evaluated.
	Present Expr
	Raw     Expr
	isMap   bool
}

// Var refers to a variable of any type.
func Var(name string) Ref { return Ref{Present: True, Raw: Expr(name)} }

// MapVar refers to a value that is known to be a map.
func MapVar(name string) Ref { return Ref{Present: True, Raw: Expr(name), isMap: true} }

// Object is the object being written.
func Object() Ref { return MapVar("object") }

// Old is the stored object, which is absent on CREATE.
func Old() Ref { return Ref{Present: "oldObject!=null", Raw: "oldObject", isMap: true} }

// Meta refers to a field of metadata. The API server sees to it that metadata is a map.
func (r Ref) Meta(keys ...string) Ref {
	return Ref{Present: r.Present, Raw: r.Raw + ".metadata", isMap: true}.Field(keys...)
}

// The request's fields are left out when empty.
const (
	Namespace    Expr = "(has(request.namespace)?request.namespace:'')"
	User         Expr = "(has(request.userInfo.username)?request.userInfo.username:'')"
	Groups       Expr = "(has(request.userInfo.groups)?request.userInfo.groups:[])"
	FieldManager Expr = "(has(request.options)&&type(request.options)==map&&has(request.options.fieldManager)?request.options.fieldManager:'')"
)

var (
	identifier = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9]*$`)
	reserved   = regexp.MustCompile(`^(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$`)
)

// Field descends through maps.
func (r Ref) Field(keys ...string) Ref {
	for _, key := range keys {
		raw := F("%s[%s]", r.Raw, Quote(key))
		has := F("%s in %s", Quote(key), r.Raw)
		if identifier.MatchString(key) && !reserved.MatchString(key) && !strings.Contains(strings.ToLower(key), forbidden) {
			raw = r.Raw + "." + Expr(key)
			has = "has(" + raw + ")"
		}
		r = Ref{Present: And(r.Is("map"), has), Raw: raw}
	}
	return r
}

// Key descends by a key that is computed.
func (r Ref) Key(key Expr) Ref {
	return Ref{Present: And(r.Is("map"), F("%s in %s", key, r.Raw)), Raw: F("%s[%s]", r.Raw, key)}
}

// Is tests that the field is present and has the CEL type.
func (r Ref) Is(celType string) Expr {
	if r.isMap && celType == "map" {
		return r.Present
	}
	return And(r.Present, F("type(%s)==%s", r.Raw, celType))
}

// Equals tests that the field is present and has the value.
func (r Ref) Equals(value Expr) Expr { return And(r.Present, F("%s==%s", r.Raw, value)) }

// Value is the field, or null.
func (r Ref) Value() Expr { return choose(r.Present, r.Raw, "null") }

// Map is the field if it is a map, or an empty one.
func (r Ref) Map() Expr { return choose(r.Is("map"), r.Raw, "{}") }

// List is the field if it is a list, or an empty one.
func (r Ref) List() Expr { return choose(r.Is("list"), r.Raw, "[]") }

// Text is the field if it is a string, or an empty one.
func (r Ref) Text() Expr { return choose(r.Is("string"), r.Raw, "''") }

func choose(test, then, otherwise Expr) Expr {
	if test == True {
		return then
	}
	return F("(%s?%s:%s)", test, then, otherwise)
}
