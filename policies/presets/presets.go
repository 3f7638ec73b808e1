// Package presets holds a ready-made policy for each supported operator.
package presets

import (
	"embed"
	"strings"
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
	return names
}

// Read returns a preset's YAML, which has the fields of a policy.
func Read(name string) ([]byte, error) { return files.ReadFile(name + ".yaml") }
