package fieldpath

import (
	"fmt"
	"slices"
	"testing"
)

func TestWalkPassesOverWrongTypes(t *testing.T) {
	object := map[string]any{"a": []any{map[string]any{"b": 1}, "text", nil, map[string]any{}, map[string]any{"b": nil}}}
	var got []string
	Parse("a[].b").Walk(object, func(at Pointer, value any) { got = append(got, fmt.Sprint(at, "=", value)) })
	if want := []string{"a[0].b=1", "a[4].b=<nil>"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAKeyStaysOneKey(t *testing.T) {
	at := At("metadata", "labels", "a.io/b~c")
	if at.String() != "metadata.labels[a.io/b~c]" || at.JSON() != "/metadata/labels/a.io~1b~0c" {
		t.Errorf("got %s and %s", at, at.JSON())
	}
}
