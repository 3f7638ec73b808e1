package yamlpath

import (
	"strings"
	"testing"

	yamlv3 "go.yaml.in/yaml/v3"
)

func TestLine(t *testing.T) {
	var document yamlv3.Node
	if err := yamlv3.Unmarshal([]byte("base: &base\n  mode: x\nlist:\n- a\n- <<: *base\n  own: y\n"), &document); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]int{"list": 3, "list 0": 4, "list 1 own": 6, "list 1 mode": 2, "list 7": 3, "absent": 1} {
		if got := Line(document.Content[0], strings.Fields(path)); got != want {
			t.Errorf("%s: got %d, want %d", path, got, want)
		}
	}
}
