package config

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/statute-dev/statute/policies/presets"
)

// applyDefaults also makes lists and maps empty instead of nil, so that a
// config prints and hashes the same with and without them.
func applyDefaults(v reflect.Value) {
	if d, ok := v.Addr().Interface().(defaulter); ok {
		d.Default()
	}
	for _, field := range v.Fields() {
		switch {
		case field.Kind() == reflect.Struct:
			applyDefaults(field)
		case field.Kind() == reflect.Slice && field.IsNil():
			field.Set(reflect.MakeSlice(field.Type(), 0, 0))
		case field.Kind() == reflect.Map && field.IsNil():
			field.Set(reflect.MakeMap(field.Type()))
		}
	}
}

// presetFields is nil for an unknown name, which is reported with the other fields.
func presetFields(name string) map[string]any {
	data, _ := presets.Read(strings.ToLower(name))
	root, _ := onlyDocument(data)
	keepSpelling(root)
	var fields map[string]any
	_ = root.Decode(&fields)
	return fields
}

// overlay lays one map on another, field by field. Lists replace, and a null changes nothing that is there.
func overlay(below, above map[string]any) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, below)
	for key, value := range above {
		inner, isMap := value.(map[string]any)
		switch under, hasMap := below[key].(map[string]any); {
		case isMap && hasMap:
			merged[key] = overlay(under, inner)
		case value != nil:
			merged[key] = value
		}
	}
	return merged
}

// Bare returns what a preset, or else the defaults, give a policy that sets nothing.
func Bare(preset Preset) Policy {
	var p Policy
	// The presets are tested, and the empty name is no fault that matters here.
	_ = decode(overlay(presetFields(string(preset)), map[string]any{"enabled": "false"}), &p)
	return p
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

func fieldNames(t reflect.Type) []string {
	var names []string
	for _, field := range reflect.VisibleFields(t) {
		if name := jsonName(field); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func isOptional(t reflect.Type, name string) bool {
	return slices.ContainsFunc(reflect.VisibleFields(t), func(field reflect.StructField) bool {
		return jsonName(field) == name && field.Type.Kind() == reflect.Pointer
	})
}
