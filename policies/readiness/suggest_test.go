package readiness

import "testing"

func TestASuggestedDialectReadsItsObjectAsReady(t *testing.T) {
	kind := Kind{Group: "example.com", Name: "Widget"}
	for name, status := range map[string]map[string]any{
		"no status":              nil,
		"a phase of work":        {"phase": "Pending"},
		"an unknown condition":   {"conditions": []any{map[string]any{"type": "Blessed", "status": "True"}}},
		"a type that is a glob":  {"conditions": []any{map[string]any{"type": "!Bless*", "status": "True"}}},
		"a count below its goal": {"replicas": int64(2), "readyReplicas": int64(1)},
	} {
		object := map[string]any{"metadata": map[string]any{"generation": int64(1)}, "status": status}
		dialect, helps := NewReader(kind, nil, nil, nil).Suggest(kind, object)
		if invalid := dialect.Validate(); invalid != nil || !helps {
			t.Errorf("%s: the dialect is no help: %v", name, invalid)
		}
		if got := NewReader(kind, []Named{{Name: "suggested", Dialect: &dialect}}, nil, nil).Read(object); got.State != Ready {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
