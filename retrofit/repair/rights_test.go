package repair

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestGrantsTellAResourceOfItsOwnFromAWholeGroup(t *testing.T) {
	widgets := schema.GroupResource{Group: "example.com", Resource: "widgets"}
	for name, test := range map[string]struct {
		group, resource string
		names, covers   bool
	}{
		"its own":            {"example.com", "widgets/status", true, false},
		"its group's":        {"example.com", "*/status", false, true},
		"an administrator's": {"*", "*", false, true},
		"one for its spec":   {"example.com", "widgets", false, false},
		"another group's":    {"example.org", "*/status", false, false},
	} {
		g := grants{{APIGroups: []string{test.group}, Resources: []string{test.resource}}}
		if g.names(widgets) != test.names || g.covers(widgets) != test.covers {
			t.Errorf("%s: got %t and %t", name, g.names(widgets), g.covers(widgets))
		}
	}
}
