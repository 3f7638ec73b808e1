package exports_test

import (
	"math/rand/v2"
	"strings"
)

type fields = map[string]any

// hostile would end a string or a comment in CEL, Lua or YAML, or mean something in a pattern.
const hostile = "É'\")]] -- // \\ %d.+|^$( && ${a}\n😀"

// dice makes up a CRD, a dialect and objects.
type dice struct{ *rand.Rand }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func some[T any](d dice, most int, one func() T) []any {
	all := []any{}
	for range d.IntN(most + 1) {
		all = append(all, one())
	}
	return all
}

// shape is how a kind reports. Conditions is "conditions", "parents" or empty.
type shape struct {
	conditions                       string
	inStatus, inConditions, suspends bool
}

func (d dice) shape() shape {
	return shape{pick(d, "conditions", "conditions", "parents", ""), d.chance(50), d.chance(50), d.chance(30)}
}

func typed(name string) fields { return fields{"type": name} }

func listOf(item fields) fields { return fields{"type": "array", "items": item} }

func objectOf(properties fields) fields { return fields{"type": "object", "properties": properties} }

func (s shape) crd() fields {
	text := typed("string")
	condition := fields{"type": text, "status": text, "reason": text, "message": text}
	reference := objectOf(fields{"name": text, "sectionName": text})
	spec := fields{"replicas": typed("integer"), "mode": text, "parentRefs": listOf(reference)}
	status := fields{
		"phase": text, "ready": typed("boolean"), "copies": typed("integer"), "in": text, "a.b/c'": text, "health": objectOf(fields{"status": text}),
		"volumes": listOf(objectOf(fields{"state": text, "tags": listOf(text)})),
	}
	if s.inStatus {
		status["observedGeneration"] = typed("integer")
	}
	if s.inConditions {
		condition["observedGeneration"] = typed("integer")
	}
	if s.suspends {
		spec["suspend"] = typed("boolean")
	}
	switch conditions := listOf(objectOf(condition)); s.conditions {
	case "conditions":
		status["conditions"] = conditions
	case "parents":
		status["parents"] = listOf(objectOf(fields{"parentRef": reference, "conditions": conditions}))
	}
	schema := objectOf(fields{"spec": objectOf(spec), "status": objectOf(status)})
	return fields{"spec": fields{"group": "example.com", "names": fields{"plural": "widgets", "kind": "Widget"}, "versions": []any{
		fields{"name": "v1", "served": true, "storage": true, "subresources": fields{"status": fields{}}, "schema": fields{"openAPIV3Schema": schema}},
	}}}
}

func (d dice) word() string {
	return pick(d, "Ready", "Running", "Pending", "FAILED", "Paused", "Odd", "true", "3", "é", "Rédy", hostile, strings.ToLower(hostile), "")
}

// conditions has each type once. A controller gives each of them a generation, or none.
func (d dice) conditions(areDated bool) []any {
	all := []any{}
	for _, name := range []string{"Ready", "Stalled", "Degraded", "Running", hostile} {
		if d.chance(40) {
			c := fields{"type": name, "status": pick(d, "True", "True", "False", "Unknown"), "reason": d.word()}
			if areDated {
				c["observedGeneration"] = pick[int64](d, 2, 2, 2, 1)
			}
			all = append(all, c)
		}
	}
	return all
}

func (d dice) object(s shape) fields {
	reference := func() fields { return fields{"name": pick(d, "a", "b"), "sectionName": pick(d, "x", "x", "y")} }
	spec := fields{"replicas": pick[int64](d, 0, 2), "mode": d.word(), "parentRefs": some(d, 3, reference)}
	status := fields{"in": "a word"}
	maybe := func(key string, value any) {
		if d.chance(50) {
			status[key] = value
		}
	}
	maybe("phase", d.word())
	maybe("ready", d.chance(50))
	maybe("copies", pick[int64](d, 1, 2))
	maybe("a.b/c'", d.word())
	maybe("health", fields{"status": d.word()})
	maybe("volumes", some(d, 2, func() fields { return fields{"state": d.word(), "tags": some(d, 2, d.word)} }))
	if s.suspends {
		spec["suspend"] = d.chance(20)
	}
	switch areDated := s.inConditions && d.chance(80); s.conditions {
	case "conditions":
		status["conditions"] = d.conditions(areDated)
	case "parents":
		attached := reference()
		spec["parentRefs"] = append(some(d, 1, reference), attached)
		entry := func(parent fields) fields { return fields{"parentRef": parent, "conditions": d.conditions(areDated)} }
		status["parents"] = append(some(d, 2, func() fields { return entry(reference()) }), entry(attached))
	}
	if s.inStatus && d.chance(70) {
		status["observedGeneration"] = int64(2)
	} else if s.inStatus && !s.inConditions {
		maybe("observedGeneration", int64(1))
	}
	if d.chance(5) {
		status = fields{}
	}
	return fields{"metadata": fields{"generation": int64(2), "annotations": fields{"example.com/mode": d.word()}}, "spec": spec, "status": status}
}

func (d dice) globs() []any {
	glob := func() string {
		return pick(d, "", "", "", "!") + pick(d, "*", "Ready", "Ready", "R*", "*ing", "*ail*", "R?dy", "r*d*", "?", "true", "3", "É", hostile, "*"+hostile[2:])
	}
	return append(some(d, 1, glob), glob())
}

func (d dice) row() fields {
	row := fields{"means": pick(d, "Ready", "Ready", "Working", "Failing", "Stalled", "Paused")}
	path := func() string {
		return pick(d, "status.phase", "status.phase", "status.ready", "status[a.b/c']", "status.health.status", "status.copies", "status.volumes[].state", "status.volumes[].tags[]")
	}
	switch d.IntN(10) {
	case 0:
		row["fields"], row["below"], row["ifPresent"] = []any{"status.copies"}, "spec.replicas", d.chance(50)
	case 1:
		row["fields"], row["is"] = []any{pick(d, "spec.mode", "metadata.annotations[example.com/mode]")}, []any{pick(d, "Odd", "R?dy", hostile)}
	case 2, 3, 4, 5:
		row["fields"], row["is"] = append(some(d, 1, path), path()), d.globs()
	default:
		row["conditions"], row["is"] = d.globs(), []any{pick(d, "True", "False", "!True", "*")}
		if d.chance(30) {
			row["reasons"] = d.globs()
		}
	}
	if d.chance(20) {
		row["message"] = "status.in"
	}
	return row
}

func (d dice) config() fields {
	dialect := fields{"match": fields{"groups": []any{"*"}}, "rows": append(some(d, 4, d.row), d.row())}
	if d.chance(40) {
		dialect["otherwise"] = pick(d, "Ready", "Working", "Stalled", "Paused")
	}
	return fields{"dialects": fields{"d": dialect}}
}
