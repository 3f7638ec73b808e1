package cel

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/statute-dev/statute/internal/format"
)

// Value is what an option is for one resource.
type Value struct {
	source Expr
	// isCode is true if the source reads the request.
	isCode bool
	// items are those of a constant list.
	items []Expr
}

// Options are values by name. They are the names that differ from resource to resource.
type Options map[string]Value

// Key is equal for equal options.
func (o Options) Key() string {
	var key strings.Builder
	for _, name := range slices.Sorted(maps.Keys(o)) {
		for _, part := range []string{name, "=", string(o[name].source), "\n"} {
			key.WriteString(part)
		}
	}
	return key.String()
}

// Bool is a constant. What it makes unreachable is left out of an expression.
func Bool(b bool) Value { return Value{source: Expr(strconv.FormatBool(b))} }

// Int is a constant of zero or more.
func Int(n int64) Value { return Value{source: Expr(strconv.FormatInt(n, 10))} }

// Text is a constant string.
func Text[S ~string](text S) Value { return Value{source: Quote(string(text))} }

// List is a constant list of strings, or of maps whose values have one type.
func List[T any](items []T) Value {
	value := Value{items: make([]Expr, len(items))}
	for i, item := range items {
		value.items[i] = fromJSON(item)
	}
	value.source = list(value.items)
	return value
}

// Any is a constant of any JSON type.
func Any(value any) Value { return Value{source: Literal(value)} }

// Code is an option that reads the request, for what is too irregular to be data.
func Code(source Expr) Value { return Value{source: source, isCode: true} }

// Quote is a string literal.
func Quote(text string) Expr { return Expr(strconv.Quote(strings.ToValidUTF8(text, "?"))) }

// Literal writes a JSON value. Every part is dyn, because Kubernetes refuses
// list and map literals of mixed types.
func Literal(value any) Expr {
	var parts []Expr
	switch typed := value.(type) {
	case float64:
		return F("dyn(%s)", strconv.FormatFloat(typed, 'e', -1, 64))
	case []any:
		for _, item := range typed {
			parts = append(parts, Literal(item))
		}
		return F("dyn(%s)", list(parts))
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(typed)) {
			parts = append(parts, Quote(key)+":"+Literal(typed[key]))
		}
		return F("dyn({%s})", commas(parts))
	}
	return F("dyn(%s)", fromJSON(value))
}

// Field reads a path of map keys below root, and is null where the path leads nowhere.
func Field(root Expr, path ...string) Expr {
	var tests []Expr
	for _, key := range path {
		tests = append(tests, F("type(%s) == map && %s in %[1]s", root, Quote(key)))
		root = F("%s[%s]", root, Quote(key))
	}
	return F("(%s ? %s : null)", And(tests...), root)
}

// Data writes maps and lists whose items each have one type.
func Data(value any) Expr { return fromJSON(value) }

// fromJSON relies on CEL reading JSON's literals as JSON does.
func fromJSON(value any) Expr {
	if typed := reflect.ValueOf(value); typed.Kind() == reflect.String {
		return Quote(typed.String())
	}
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return Expr(data)
}

func list(items []Expr) Expr { return "[" + commas(items) + "]" }

func commas(items []Expr) Expr { return Expr(strings.Join(format.Strings(items), ",")) }
