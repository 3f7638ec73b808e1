package config

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/statute-dev/statute/internal/text"
)

// written is a value as the file has it.
type written struct {
	node yamlv3.Node
	path []string
	// below is what a preset has under the same key of a map.
	below reflect.Value
}

func (w written) keys() (keys map[string]yamlv3.Node, isMap bool) {
	for pair := range slices.Chunk(w.node.Content, 2) {
		if w.node.Kind == yamlv3.MappingNode && isNull(pair[0]) {
			// The library would pass over a key that is spelled null.
			pair[0].Tag = "!!str"
		}
	}
	err := w.node.Decode(&keys)
	return keys, err == nil
}

// entries leaves out a null, which is how a later Helm values file removes a key.
func (w written) entries(keys map[string]yamlv3.Node, to reflect.Value) map[string]written {
	entries := map[string]written{}
	for key, node := range keys {
		entry := written{node: node, path: w.pathTo(key)}
		if to.Kind() == reflect.Map {
			entry.below = to.MapIndex(reflect.ValueOf(key))
		}
		if !isNull(&node) {
			entries[key] = entry
		}
	}
	return entries
}

func isNull(n *yamlv3.Node) bool { return n.ShortTag() == "!!null" }

func (w written) pathTo(steps ...string) []string { return slices.Concat(w.path, steps) }

// spell writes a path as policies.shop.match[0].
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
