package managed

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestWhatAManagerOwns(t *testing.T) {
	const fields = `{"f:status":{"f:parents":{},"f:conditions":{"k:{\"type\":\"Ready\"}":{"f:reason":{}}},"f:copy":{"f:spec":{}}}}`
	owners := Owners([]metav1.ManagedFieldsEntry{{}, {FieldsV1: metav1.NewFieldsV1("[")}, {FieldsV1: metav1.NewFieldsV1(fields)}})
	if len(owners) != 1 || owners[0].Index != 2 {
		t.Fatalf("got %+v, want only the readable one", owners)
	}
	for name, test := range map[string]struct {
		path        []any
		owns, whole bool
	}{
		"a field that it has parts of":     {[]any{"status"}, true, false},
		"an atomic list":                   {[]any{"status", "parents"}, true, true},
		"a field of an item":               {[]any{"status", "conditions", Item("type", "Ready"), "reason"}, true, true},
		"not another item":                 {[]any{"status", "conditions", Item("type", "Synced")}, false, false},
		"nor a name that occurs elsewhere": {[]any{"spec"}, false, false},
	} {
		if owns, whole := owners[0].Owns(test.path...), owners[0].OwnsWhole(test.path...); owns != test.owns || whole != test.whole {
			t.Errorf("%s: got %t, %t", name, owns, whole)
		}
	}
}
