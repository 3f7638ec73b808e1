package input

import (
	"fmt"
	"math"
	"slices"

	"go.yaml.in/yaml/v3"
)

const (
	// MaxDepth limits nesting. The deepest published CRDs have well under a hundred levels.
	MaxDepth = 256
	// MaxAliased limits the values that one document's aliases expand to.
	MaxAliased = 1_000_000
)

var errTooDeep = fmt.Errorf("nested more than %d levels deep", MaxDepth)

// converter reads a tree as kubectl does: the last of two equal keys wins,
// times stay text, and yes and no are booleans.
type converter struct {
	aliased int
	fault   *Error
}

func (c *converter) fail(n *yaml.Node, format string, args ...any) {
	if c.fault == nil {
		c.fault = lineError(n.Line, format, args...)
	}
}

func (c *converter) value(n *yaml.Node, depth int, viaAlias bool) any {
	if viaAlias {
		c.aliased++
	}
	if depth > MaxDepth {
		c.fail(n, "%w", errTooDeep)
	} else if c.aliased > MaxAliased {
		c.fail(n, "aliases expand to more than %d values", MaxAliased)
	}
	if c.fault != nil {
		return nil
	}
	switch n.Kind {
	case yaml.AliasNode:
		return c.value(n.Alias, depth, true)
	case yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, child := range n.Content {
			items[i] = c.value(child, depth+1, viaAlias)
		}
		return items
	case yaml.MappingNode:
		return c.fields(n, depth, viaAlias)
	default:
		return c.scalar(n)
	}
}

func (c *converter) fields(n *yaml.Node, depth int, viaAlias bool) map[string]any {
	fields := make(map[string]any, len(n.Content)/2)
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := target(pair[0]), c.value(pair[1], depth+1, viaAlias)
		switch {
		case key.Kind != yaml.ScalarNode:
			c.fail(key, "a key must be text")
		case key.Tag == "!!merge":
			c.merge(key, fields, value)
		default:
			fields[key.Value] = value
		}
	}
	return fields
}

func (c *converter) merge(at *yaml.Node, into map[string]any, value any) {
	sources, isList := value.([]any)
	if !isList {
		sources = []any{value}
	}
	for _, source := range sources {
		fields, ok := source.(map[string]any)
		if !ok {
			c.fail(at, "<< must be given a map")
		}
		for key, value := range fields {
			if _, set := into[key]; !set {
				into[key] = value
			}
		}
	}
}

func (c *converter) scalar(n *yaml.Node) any {
	if n.Style == 0 {
		switch n.Value {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
			return true
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
			return false
		}
	}
	if tag := n.ShortTag(); tag != "!!null" && tag != "!!bool" && tag != "!!int" && tag != "!!float" {
		return n.Value
	}
	var value any
	if err := n.Decode(&value); err != nil {
		c.fail(n, "not valid YAML: %w", err)
	}
	switch number := value.(type) {
	case int:
		return int64(number)
	case uint64:
		return float64(number)
	case float64:
		if math.IsInf(number, 0) || math.IsNaN(number) {
			c.fail(n, "%s is not a number that Kubernetes can store; quote it", n.Value)
		} else if number == math.Trunc(number) && math.Abs(number) < 1<<53 {
			return int64(number)
		}
	}
	return value
}

func target(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}
