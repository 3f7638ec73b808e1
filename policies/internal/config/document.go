package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/statute-dev/statute/policies/internal/text"
	"github.com/statute-dev/statute/policies/yamlpath"
)

// Parse reads a config, or Helm values that have one under `config`. Each fault names its line and its path.
func Parse(data []byte) (*Config, error) {
	root, err := onlyDocument(data)
	if err != nil {
		return nil, err
	}
	keepSpelling(root)
	var tree any
	if err := root.Decode(&tree); err != nil {
		return nil, err
	}
	tree, path, err := outOfValues(tree)
	config := &Config{}
	applyDefaults(reflect.ValueOf(config).Elem())
	if err == nil {
		err = decode(tree, config)
	}
	faults := locate(err, root, path)
	slices.SortFunc(faults, func(a, b located) int { return cmp.Or(a.line-b.line, cmp.Compare(a.text, b.text)) })
	var all []error
	for _, f := range faults[:min(len(faults), maxFaults)] {
		all = append(all, fmt.Errorf("line %d: %s", f.line, f.text))
	}
	return config, errors.Join(all...)
}

const maxFaults = 20

func onlyDocument(data []byte) (*yamlv3.Node, error) {
	found := &yamlv3.Node{}
	decoder := yamlv3.NewDecoder(bytes.NewReader(data))
	for {
		var document yamlv3.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return found, nil
		case err != nil:
			return nil, err
		case document.Content[0].ShortTag() == "!!null":
		case !found.IsZero():
			return nil, fmt.Errorf("line %d: a second document; a config is one document", document.Content[0].Line)
		default:
			found = document.Content[0]
		}
	}
}

// keepSpelling makes each value text, so that a name such as 1e3 or no stays what it is.
func keepSpelling(n *yamlv3.Node) {
	if n.Kind == yamlv3.ScalarNode && n.ShortTag() != "!!null" && n.ShortTag() != "!!merge" {
		n.Tag = "!!str"
	}
	for _, child := range n.Content {
		keepSpelling(child)
	}
}

// outOfValues returns the config in Helm values, or else what it was given.
func outOfValues(tree any) (config any, path []string, err error) {
	values, _ := tree.(map[string]any)
	config, hasConfig := values["config"]
	if _, hasRegistration := values["registration"]; !hasConfig && !hasRegistration {
		return tree, nil, nil
	}
	fields := fieldNames(reflect.TypeFor[Config]())
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if text.Distance(text.Cut(key), text.Nearest(key, fields)) <= 1 {
			return nil, nil, fault{key, `stands beside Helm's "config" or "registration", where it would be ignored; move it under "config", or remove those`}
		}
	}
	return config, []string{"config"}, nil
}

type located struct {
	line int
	text string
}

var indexed = regexp.MustCompile(`(?s)^(\w+)\[(.*)\]$`)

// locate flattens the decoder's tree of errors.
func locate(err error, root *yamlv3.Node, path []string) []located {
	switch typed := err.(type) { //nolint:errorlint // Each wrapper adds a step to the path.
	case nil:
		return nil
	case *mapstructure.DecodeError:
		steps := strings.Fields(typed.Name())
		if parts := indexed.FindStringSubmatch(typed.Name()); parts != nil {
			steps = parts[1:]
		}
		return locate(typed.Unwrap(), root, slices.Concat(path, steps))
	case interface{ Unwrap() []error }:
		var all []located
		for _, one := range typed.Unwrap() {
			all = append(all, locate(one, root, path)...)
		}
		return all
	case interface{ Unwrap() error }:
		return locate(typed.Unwrap(), root, path)
	case fault:
		path = append(slices.Clip(path), strings.FieldsFunc(typed.field, func(r rune) bool { return r == '.' })...)
	}
	return []located{{yamlpath.Line(root, path), spell(path) + ": " + err.Error()}}
}

func spell(path []string) string {
	var dotted string
	for _, step := range path {
		if _, err := strconv.Atoi(step); err == nil {
			dotted += "[" + step + "]"
		} else {
			dotted += "." + text.Plain(step)
		}
	}
	return cmp.Or(strings.TrimPrefix(dotted, "."), "the config")
}
