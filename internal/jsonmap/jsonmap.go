// Package jsonmap reads unstructured objects, in which any field may be absent or of the wrong type.
package jsonmap

import (
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"github.com/statute-dev/statute/internal/fieldpath"
)

// Map returns the map at a path, or nil if anything else is there.
func Map(object map[string]any, path ...string) map[string]any {
	fields, _ := fieldpath.Path(path).Get(object).(map[string]any)
	return fields
}

// List returns the list at a path, or nil if anything else is there.
func List(object map[string]any, path ...string) []any {
	items, _ := fieldpath.Path(path).Get(object).([]any)
	return items
}

// Text returns the string at a path, or "" if anything else is there.
func Text(object map[string]any, path ...string) string {
	text, _ := fieldpath.Path(path).Get(object).(string)
	return text
}

// Key is equal for equal JSON values, since maps are written in key order.
func Key(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// Equal compares two JSON values.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, Equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case string, int64, float64, bool, nil:
		return a == b
	}
	return reflect.DeepEqual(a, b)
}

// Differences lists the paths at which two values differ.
func Differences(a, b any, at fieldpath.Path) []string {
	var paths []string
	oneMap, isMap := a.(map[string]any)
	otherMap, bothMaps := b.(map[string]any)
	oneList, isList := a.([]any)
	otherList, bothLists := b.([]any)
	switch {
	case Equal(a, b):
	case isMap && bothMaps:
		keys := slices.AppendSeq(slices.Collect(maps.Keys(oneMap)), maps.Keys(otherMap))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			paths = append(paths, Differences(oneMap[key], otherMap[key], at.Child(key))...)
		}
	case isList && bothLists && len(oneList) == len(otherList):
		for i := range oneList {
			paths = append(paths, Differences(oneList[i], otherList[i], at.Child(fieldpath.Each))...)
		}
	default:
		paths = []string{at.String()}
	}
	return paths
}

// IsBlank is true for null, and for a list or a map with nothing in it.
func IsBlank(value any) bool {
	list, isList := value.([]any)
	fields, isMap := value.(map[string]any)
	return value == nil || isList && len(list) == 0 || isMap && len(fields) == 0
}

// IsEmpty reports whether a status holds nothing outside of some of its fields. One like
// {parents: []} is how a controller withdraws its last report.
func IsEmpty(status map[string]any, ignored ...string) bool {
	for key, value := range status {
		if !slices.Contains(ignored, key) && !IsBlank(value) {
			return false
		}
	}
	return true
}

var decimal = regexp.MustCompile(`^-?[0-9]{1,19}$`)

// Generation takes a number, or a decimal string. Some controllers keep a hash there, which gives 0 and false.
func Generation(value any) (generation float64, isOne bool) {
	switch typed := value.(type) {
	case int64:
		return float64(typed), true
	case float64:
		return typed, true
	case string:
		if decimal.MatchString(typed) {
			generation, _ = strconv.ParseFloat(typed, 64)
			return generation, true
		}
	}
	return 0, false
}

// RepeatsType reports whether some conditions may be a history, in which the order counts and a new one pushes an old one out.
func RepeatsType(conditions []any) bool {
	seen := map[string]bool{}
	for _, item := range conditions {
		fields, _ := item.(map[string]any)
		name := Text(fields, "type")
		if seen[name] && name != "" {
			return true
		}
		seen[name] = true
	}
	return false
}
