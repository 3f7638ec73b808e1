package writes

import (
	"maps"
	"slices"
)

// spoil now and then puts a value of any type in place of the right one.
func (s *Scenario) spoil(value any) any {
	if s.percent(4) {
		return pick[any](s, nil, "", "text", true, int64(0), int64(2), 1.5, []any{}, []any{nil, "x"}, object{}, object{"k": nil})
	}
	return value
}

// fieldsOf keeps each field by chance.
func (s *Scenario) fieldsOf(chance int, all object) object {
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if !s.percent(chance) {
			delete(all, key)
		}
	}
	return all
}

// fields also spoils some.
func (s *Scenario) fields(chance int, all object) object {
	for _, key := range slices.Sorted(maps.Keys(s.fieldsOf(chance, all))) {
		all[key] = s.spoil(all[key])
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
		return pick[any](s, "a", "b", "", false, true, int64(0), object{"k": []any{int64(1), "a"}})
	}
	spec := s.fields(15, object{"reconcileAt": trigger(), "syncAt": trigger(), "it's": trigger(), "immutable": trigger(), "rollout": object{"after": trigger()}, "suspend": s.percent(50)})
	maps.Copy(spec, s.fields(50, object{"size": pick[int64](s, 1, 1<<62+1), "dependsOn": s.list(func() any {
		edge := s.fields(80, object{"name": pick(s, "cart", "db", "api", "web"), "namespace": pick(s, "", "shop", "lab")})
		maps.Copy(edge, s.fields(15, object{"kind": pick(s, "Widget", "Other"), "apiVersion": pick(s, "example.com/v9", "v1"), "readyExpr": "true"}))
		return edge
	})}))
	all := s.fields(95, object{"spec": spec, "status": s.status()})
	all["metadata"] = s.metadata()
	return all
}

// metadata keeps to the types that the API server enforces.
func (s *Scenario) metadata() object {
	chosen := func(keys []string, values ...string) object {
		all := object{}
		for _, key := range keys {
			all[key] = pick(s, values...)
		}
		return all
	}
	metadata := object{"name": "cart", "generation": pick[int64](s, 1, 2, 3, 3)}
	maps.Copy(metadata, s.fieldsOf(10, object{
		"generateName":               "cart-",
		"namespace":                  "shop",
		"uid":                        "1",
		"resourceVersion":            "1",
		"creationTimestamp":          s.moment(),
		"deletionGracePeriodSeconds": int64(0),
		"finalizers":                 []any{pick(s, "a", "b")},
	}))
	if s.percent(80) {
		metadata["labels"] = chosen(s.some("id", "example.com/immutable", "version"), "a", "b", "", "immutable")
	}
	if s.percent(80) {
		metadata["annotations"] = chosen(s.some("id", "reconcile.fluxcd.io/requestdAt", "reconcile.fluxcd.io/requestedAt", "reconcile.fluxcd.io/forceAt", "reconcileAt",
			"fluxcd.io/reconcileAt", "Reconcile.FluxCD.io/requestedat", "reconcile.fluxcd.io/FORCEAT"),
			"a", "b", "", "1767225600", "2026-01-01T00:00:00Z", "2026-01-01T01:00:00+01:00", "2026-01-01 00:00:00.5 +0000 UTC m=+0.1", "2026-13-01T00:00:00+01:00")
	}
	if annotations, ok := metadata["annotations"].(object); ok && s.percent(15) {
		annotations["statute.dev/hand-over"] = "a test"
	}
	if s.percent(50) {
		metadata["ownerReferences"] = []any{
			object{"name": "other", "apiVersion": "example.com/v1", "kind": "Thing", "uid": "0", "blockOwnerDeletion": s.percent(50)},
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

func (s *Scenario) moment() string {
	return pick(s, "2026-01-01T00:00:00Z", "2026-01-01T00:01:00Z", "2026-01-01T01:00:00Z")
}

func (s *Scenario) generation() any {
	return pick[any](s, int64(-1), int64(0), int64(1), int64(2), int64(2), int64(3), int64(3), int64(4), "2", "3", "-1", "9", "x")
}

func (s *Scenario) condition() any {
	c := s.fields(93, object{
		"type":               pick(s, "Ready", "Ready", "Ready", "Synced", "Other", "Stalled", hostile),
		"status":             pick(s, "True", "True", "True", "True", "True", "False"),
		"lastTransitionTime": s.moment(),
	})
	maps.Copy(c, s.fields(60, object{"observedGeneration": s.generation(), "reason": pick(s, "", "Progressing", "InstallFailed", hostile)}))
	maps.Copy(c, s.fields(40, object{"seenAt": s.moment(), "message": pick(s, "", "a", hostile), "severity": pick(s, "Error", "Info")}))
	return c
}

func (s *Scenario) status() object {
	holder := func() any { return s.fields(90, object{"conditions": s.list(s.condition)}) }
	status := s.fields(60, object{"observedGeneration": s.generation(), "conditions": s.list(s.condition)})
	maps.Copy(status, s.fields(35, object{
		"seenAt":                 s.moment(),
		"message":                pick(s, "a", hostile),
		"lastHandledReconcileAt": pick(s, "a", "b"),
		"phase":                  pick(s, "a", "b", "Pending", "InstallFailed", "Serving", ""),
		"state":                  pick(s, "a", "b", hostile),
		"addresses":              s.list(func() any { return pick(s, "x", "y") }),
		"parents":                s.list(holder),
		"appConditions":          s.list(s.condition),
		"child":                  object{"last": holder()},
		"zones":                  s.list(func() any { return object{"parents": s.list(holder)} }),
	}))
	return status
}
