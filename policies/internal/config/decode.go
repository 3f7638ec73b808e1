package config

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/statute-dev/statute/policies/internal/exception"
	"github.com/statute-dev/statute/policies/internal/format"
	"github.com/statute-dev/statute/policies/internal/jsonmap"
	"github.com/statute-dev/statute/policies/internal/rules"
	"github.com/statute-dev/statute/policies/internal/text"
)

// What a config type can say about itself.
type (
	defaulter interface{ Default() }
	validator interface{ Validate() *format.Invalid }
	enum      interface{ Values() []string }
	formatted interface{ Format() (pattern, want string) }
	repairer  interface{ Repair() string }
)

// fault is in a field below the value being decoded, or in that value itself.
type fault struct{ field, reason string }

func (f fault) Error() string { return f.reason }

// vetted is a struct's input that prepare has seen already.
type vetted map[string]any

func decode(input, into any) error {
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{Result: into, TagName: "json", Squash: true, DecodeHook: prepare})
	if err != nil {
		return err
	}
	return decoder.Decode(input)
}

// prepare checks each value before the decoder stores it.
func prepare(from, to reflect.Value) (any, error) {
	fields, isMap := from.Interface().(map[string]any)
	items, isList := from.Interface().([]any)
	word, isText := from.Interface().(string)
	switch kind := to.Kind(); {
	case from.Type() == reflect.TypeFor[vetted](), kind == reflect.Pointer:
		return from.Interface(), nil
	case kind == reflect.Struct && isMap:
		return decodeStruct(fields, to.Type())
	case kind == reflect.Map && isMap:
		// Null is how a later Helm values file removes a key.
		return overlay(nil, fields), nil
	case kind == reflect.Struct, kind == reflect.Map:
		return nil, errors.New("must be a map")
	case kind == reflect.Slice && !isList:
		return nil, errors.New("must be a list")
	case kind == reflect.Slice && slices.Contains(items, nil):
		return nil, fault{strconv.Itoa(slices.Index(items, nil)), "is empty"}
	case kind == reflect.Slice:
		to.SetZero()
		return items, nil
	case !isText:
		return nil, errors.New("must be a single value")
	case kind == reflect.Bool:
		var truth bool
		if word == "" || yamlv3.Unmarshal([]byte(word), &truth) != nil {
			return nil, errors.New("must be true or false, not " + text.Show(word))
		}
		return truth, nil
	}
	return checkText(word, to.Type())
}

func decodeStruct(fields map[string]any, t reflect.Type) (any, error) {
	value := reflect.New(t)
	applyDefaults(value.Elem())
	var faults []error
	names := fieldNames(t)
	for key, field := range fields {
		switch {
		case !slices.Contains(names, key):
			faults = append(faults, fault{key, fmt.Sprintf("unknown field; the nearest is %q", text.Nearest(key, names))})
		case field == nil && t == reflect.TypeFor[rules.Set]() && isOptional(t, key):
			faults = append(faults, fault{key, "is empty; write {} to switch the rule on, or {mode: Disabled} to switch it off"})
		}
	}
	if t == reflect.TypeFor[Policy]() {
		fields = overlay(presetFields(jsonmap.Text(fields, "preset")), fields)
	}
	if err := errors.Join(append(faults, decode(vetted(fields), value.Interface()))...); err != nil {
		return nil, err
	}
	if invalid := validate(value.Interface()); invalid != nil {
		return nil, fault{invalid.Field, invalid.Reason}
	}
	return value.Elem().Interface(), nil
}

func validate(value any) *format.Invalid {
	switch typed := value.(type) {
	case *exception.Exception:
		var names []string
		for _, c := range rules.Checks() {
			names = append(names, c.Name)
		}
		return typed.Validate(names)
	case validator:
		return typed.Validate()
	}
	return nil
}

func checkText(word string, t reflect.Type) (string, error) {
	switch typed := reflect.ValueOf(word).Convert(t).Interface().(type) {
	case enum:
		values := typed.Values()
		if i := slices.IndexFunc(values, func(value string) bool { return strings.EqualFold(value, word) }); i >= 0 {
			return values[i], nil
		}
		return "", fmt.Errorf("%s is not valid; the nearest is %q (one of %s)", text.Show(word), text.Nearest(word, values), strings.Join(values, ", "))
	case formatted:
		pattern, want := typed.Format()
		valid := regexp.MustCompile(pattern).MatchString
		if valid(word) {
			break
		}
		if r, ok := typed.(repairer); ok && valid(r.Repair()) {
			want += "; the nearest is " + text.Show(r.Repair())
		}
		return "", fmt.Errorf("%s is not %s", text.Show(word), want)
	}
	return word, nil
}
