package jsonmap

import (
	"strings"
	"testing"
)

func TestDifferences(t *testing.T) {
	type object = map[string]any
	for want, pair := range map[string][]any{
		"":      {object{"a": []any{int64(1)}}, object{"a": []any{int64(1)}}},
		"a b":   {object{"a": "x"}, object{"b": "x"}},
		"a[].b": {object{"a": []any{object{"b": "x"}}}, object{"a": []any{object{"b": "y"}}}},
		"a":     {object{"a": []any{}}, object{"a": object{}}},
	} {
		if got := strings.Join(Differences(pair[0], pair[1], nil), " "); got != want || Equal(pair[0], pair[1]) != (want == "") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAWrongTypeReadsAsNothing(t *testing.T) {
	object := map[string]any{"a": "text"}
	if Map(object, "a") != nil || List(object, "a") != nil || Text(object, "a", "b") != "" || Text(object, "a") != "text" {
		t.Error("a string was read as something else")
	}
}
