package config

import (
	"reflect"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/statute-dev/statute/internal/presets"
)

// applyDefaults also makes lists and maps empty instead of nil, so that a
// config prints and hashes the same with and without them.
func applyDefaults(v reflect.Value) {
	if d, ok := v.Addr().Interface().(defaulter); ok {
		d.Default()
	}
	for _, field := range v.Fields() {
		switch {
		case !field.CanSet():
		case field.Kind() == reflect.Struct:
			applyDefaults(field)
		case field.Kind() == reflect.Slice && field.IsNil():
			field.Set(reflect.MakeSlice(field.Type(), 0, 0))
		case field.Kind() == reflect.Map && field.IsNil():
			field.Set(reflect.MakeMap(field.Type()))
		}
	}
}

// bare returns what a preset, or else the defaults, give a policy that sets nothing.
func bare(preset Preset) PolicySpec {
	// The presets are tested, and an unknown name is reported with the policy's other fields.
	data, _ := presets.Read(strings.ToLower(string(preset)))
	root, err := onlyDocument(data)
	if err != nil {
		root = &yamlv3.Node{}
	}
	var p PolicySpec
	d := decoder{root: root}
	d.decode(written{node: *root}, reflect.ValueOf(&p).Elem())
	return p
}
