// Package presets holds all that Statute knows about each supported operator.
// A file has two documents: the fields of a policy, and then, if the commands
// need to know more, those of an Operator.
package presets

import (
	"bytes"
	"embed"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

//go:embed *.yaml
var files embed.FS

// Names lists the presets in order.
func Names() []string {
	entries, _ := files.ReadDir(".")
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".yaml")
	}
	slices.Sort(names)
	return names
}

// Read returns a preset's YAML, which has the fields of a policy.
func Read(name string) ([]byte, error) {
	policy, _, err := documents(name)
	return policy, err
}

// ReadOperator returns what the commands know about a preset's operator.
func ReadOperator(name string) (Operator, error) {
	var operator Operator
	_, document, err := documents(name)
	if err == nil {
		err = yaml.UnmarshalStrict(document, &operator)
	}
	return operator, err
}

func documents(name string) (policy, operator []byte, err error) {
	data, err := files.ReadFile(name + ".yaml")
	policy, operator, _ = bytes.Cut(data, []byte("---\n"))
	return policy, operator, err
}
