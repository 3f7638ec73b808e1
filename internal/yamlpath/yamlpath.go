// Package yamlpath finds where in a YAML document a field is written, for a message that names its line.
package yamlpath

import (
	"cmp"
	"slices"
	"strconv"

	yamlv3 "go.yaml.in/yaml/v3"
)

// Line returns the line of a path of keys and indexes, or of as much of it as exists.
func Line(root *yamlv3.Node, path []string) int {
	line := max(root.Line, 1)
	for _, step := range path {
		key, value := child(root, step)
		if value == nil {
			break
		}
		root, line = value, key.Line
	}
	return line
}

func child(n *yamlv3.Node, step string) (key, value *yamlv3.Node) {
	n = cmp.Or(n.Alias, n)
	if n.Kind == yamlv3.SequenceNode {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.Content) {
			return n.Content[i], n.Content[i]
		}
		return nil, nil
	}
	for pair := range slices.Chunk(n.Content, 2) {
		switch {
		case pair[0].Value == step:
			key, value = pair[0], pair[1]
		case pair[0].Tag == "!!merge" && value == nil:
			key, value = child(pair[1], step)
		}
	}
	return key, value
}
