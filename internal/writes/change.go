package writes

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/policies"
)

// Next returns a write to a widget or to a Service.
func (s *Scenario) Next() policies.Change {
	c := policies.Change{
		Resource:    schema.GroupVersionResource{Group: "example.com", Version: pick(s, s.versions...), Resource: "widgets"},
		Subresource: pick(s, "", "status"), Namespace: pick(s, "shop", "shop", "shop", "lab", ""), Name: "cart",
		User: "alice", FieldManager: pick(s, "", "mover"), Groups: pick(s, nil, nil, []string{"staff"}, []string{"staff", "writers"}),
	}
	if s.percent(25) {
		c.User = pick(s, "", "bob", "restore", hostile, "system:serviceaccount:shop:app", "system:serviceaccount:kube-system:gc", "system:kube-controller-manager")
		c.Groups = append(c.Groups, s.some("break-glass")...)
	}
	if s.percent(15) {
		c.Resource = schema.GroupVersionResource{Version: "v1", Resource: "services"}
	}
	c.Old = s.object()
	c.Object = runtime.DeepCopyJSON(c.Old)
	fresh, parts := s.object(), []string{"metadata", "spec"}
	if c.Subresource != "" && c.Resource.Group != "" {
		parts = []string{"status"}
	}
	for _, part := range parts {
		if c.Object[part] = s.blend(c.Object[part], fresh[part], part != "metadata"); c.Object[part] == nil && s.percent(50) {
			delete(c.Object, part)
		}
	}
	if c.Subresource == "" && s.percent(15) {
		c.Old = nil
	}
	return c
}

// blend moves parts of a value towards another.
func (s *Scenario) blend(value, other any, mayReplace bool) any {
	if mayReplace && s.percent(12) {
		return other
	}
	switch value := value.(type) {
	case object:
		theirs, _ := other.(object)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if next, ok := theirs[key]; ok {
				value[key] = s.blend(value[key], next, true)
			} else if s.percent(10) {
				delete(value, key)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(theirs)) {
			if _, ok := value[key]; !ok && s.percent(15) {
				value[key] = theirs[key]
			}
		}
	case []any:
		theirs, _ := other.([]any)
		for i := range min(len(value), len(theirs)) {
			value[i] = s.blend(value[i], theirs[i], true)
		}
		if s.percent(10) {
			slices.Reverse(value)
		}
	}
	return value
}

// spoil now and then puts a value of any type in place of the right one.
func (s *Scenario) spoil(value any) any {
	if s.percent(4) {
		return pick[any](s, nil, "", "text", true, int64(0), int64(2), 1.5, []any{}, []any{nil, "x"}, object{}, object{"k": nil})
	}
	return value
}

func (s *Scenario) fields(chance int, all object) object {
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if all[key] = s.spoil(all[key]); !s.percent(chance) {
			delete(all, key)
		}
	}
	return all
}

func (s *Scenario) list(item func() any) []any {
	items := []any{}
	for range s.random.IntN(4) {
		items = append(items, s.spoil(item()))
	}
	return items
}

func (s *Scenario) object() object {
	trigger := func() any {
		return pick[any](s, "a", "b", "", false, true, int64(0), object{"k": []any{int64(1), "a", nil}})
	}
	spec := s.fields(15, object{"reconcileAt": trigger(), "syncAt": trigger(), "it's": trigger(), "immutable": trigger(), "rollout": object{"after": trigger()}})
	maps.Copy(spec, s.fields(50, object{"size": pick[int64](s, 1, 1<<62+1), "dependsOn": s.list(func() any {
		return s.fields(80, object{"name": pick(s, "cart", "db", "api", "web"), "namespace": pick(s, "", "shop", "lab")})
	})}))
	all := s.fields(95, object{"spec": spec, "status": s.status()})
	all["metadata"] = s.metadata()
	return all
}

// metadata keeps to the types that the API server enforces.
func (s *Scenario) metadata() object {
	texts := func(keys []string, values ...string) object {
		all := object{}
		for _, key := range keys {
			all[key] = pick(s, values...)
		}
		return all
	}
	metadata := object{"name": "cart", "generation": pick[int64](s, 1, 2, 3, 3)}
	if s.percent(80) {
		metadata["labels"] = texts(s.some("id", "example.com/immutable", "version"), "a", "b", "", "immutable")
	}
	if s.percent(80) {
		metadata["annotations"] = texts(s.some("id", "reconcile.fluxcd.io/requestedAt", "reconcile.fluxcd.io/forceAt", "reconcileAt",
			"fluxcd.io/reconcileAt", "Reconcile.FluxCD.io/requestedat", "reconcile.fluxcd.io/FORCEAT"),
			"a", "b", "", "1767225600", "2026-01-01T00:00:00Z", "2026-01-01T01:00:00+01:00", "2026-01-01 00:00:00.5 +0000 UTC m=+0.1", "2026-13-01T00:00:00+01:00")
	}
	if s.percent(50) {
		metadata["ownerReferences"] = []any{
			object{"name": "other", "kind": "Thing", "uid": "0"},
			object{"name": pick(s, "a", "b"), "kind": "Thing", "uid": pick(s, "1", "2"), "controller": s.percent(80)},
		}
	}
	if s.percent(30) {
		metadata["managedFields"] = []any{object{"manager": pick(s, "a", "b")}}
	}
	if s.percent(8) {
		metadata["deletionTimestamp"] = "2026-01-01T00:00:00Z"
	}
	return metadata
}

func (s *Scenario) status() object {
	generation := func() any {
		return pick[any](s, int64(-1), int64(0), int64(1), int64(2), int64(2), int64(3), int64(3), int64(4), "2", "3", "-1", "9", "x")
	}
	moment := func() string { return pick(s, "2026-01-01T00:00:00Z", "2026-01-01T00:01:00Z", "2026-01-01T01:00:00Z") }
	condition := func() any {
		c := s.fields(90, object{"type": pick(s, "Ready", "Synced", "Other", hostile), "status": pick(s, "True", "True", "True", "False"), "lastTransitionTime": moment()})
		maps.Copy(c, s.fields(65, object{"observedGeneration": generation(), "seenAt": moment()}))
		return c
	}
	status := s.fields(70, object{"observedGeneration": generation(), "conditions": s.list(condition)})
	maps.Copy(status, s.fields(35, object{
		"seenAt": moment(), "phase": pick(s, "a", "b"),
		"parents": s.list(func() any { return s.fields(90, object{"conditions": s.list(condition)}) }),
	}))
	return status
}
