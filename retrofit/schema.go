package retrofit

import (
	"cmp"
	"maps"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/injected"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/summary"
)

// PutIn returns what gives each version of the setup's CRD its planned parts and no others.
func (s Setup) PutIn(crd map[string]any) []jsonmap.Assignment { return s.schemaEdits(crd, s.Plans()) }

// TakeOut returns what leaves its schemas as their author wrote them.
func (s Setup) TakeOut(crd map[string]any) []jsonmap.Assignment {
	return s.schemaEdits(crd, make([]summary.Plan, len(s.Schemas)))
}

func (s Setup) schemaEdits(crd map[string]any, plans []summary.Plan) []jsonmap.Assignment {
	var edits []jsonmap.Assignment
	for i, item := range jsonmap.List(crd, "spec", "versions") {
		version, _ := item.(map[string]any)
		now := jsonmap.Map(version, "schema", "openAPIV3Schema", "properties", "status")
		if now == nil {
			continue
		}
		want := asAuthored(now)
		addTo(want, plans[i].Additions, s.Schemas[i].Retrofit)
		at := fieldpath.At("spec", "versions").Index(i).Key("schema").Key("openAPIV3Schema").Key("properties").Key("status")
		edits = append(edits, differences(at, now, want)...)
	}
	return edits
}

// asAuthored returns the schema of status as its author wrote it. It copies only what it changes.
func asAuthored(retrofitted map[string]any) map[string]any {
	own := maps.Clone(retrofitted)
	title, added := summary.CutRecord(jsonmap.Text(retrofitted, "title"))
	if added.Any() {
		setOrDelete(own, "title", title, title != "")
	}
	if fields := added.InProperties(); fields != nil {
		properties := without(jsonmap.Map(retrofitted, "properties"), fields...)
		setOrDelete(own, "properties", properties, len(properties) > 0)
	}
	if fields := added.InDefault(); fields != nil {
		initial := without(jsonmap.Map(retrofitted, "default"), fields...)
		setOrDelete(own, "default", initial, len(initial) > 0 || !added.Default)
	}
	return own
}

func addTo(own map[string]any, m summary.Additions, r summary.Retrofit) {
	add := func(to, key string, value any) {
		fields := without(jsonmap.Map(own, to))
		fields[key] = value
		own[to] = fields
	}
	if m.Any() {
		own["title"] = jsonmap.Text(own, "title") + m.String()
	}
	if m.Observed {
		add("properties", observedField, map[string]any{
			"type":        "integer",
			"format":      "int64",
			"description": "The generation that the controller reported as ready. Statute's retrofit adds and fills this field.",
		})
	}
	if m.Conditions {
		fields := map[string]any{}
		for name := range injected.Values() {
			fields[name] = map[string]any{"type": "string"}
		}
		add("properties", listField, map[string]any{
			"type":        "array",
			"items":       map[string]any{"type": "object", "properties": fields},
			"description": "Work or failure, as kstatus reads it. Statute's retrofit adds and fills this field.",
		})
	}
	if m.Waiting {
		add("default", listField, []any{injectedCondition(health.Result{State: health.Silent, Message: health.NoStatus}, injected.Reconciling, r.Room)})
	}
	if m.Zero {
		// The default of the author's own observedGeneration field stays what it is.
		add("default", observedField, cmp.Or(r.FieldDefault, any(waitingGeneration)))
	}
	for _, name := range m.Lists {
		add("default", name, []any{})
	}
}

// without returns a copy, which is never nil.
func without(fields map[string]any, keys ...string) map[string]any {
	fewer := make(map[string]any, len(fields)+1)
	maps.Copy(fewer, fields)
	for _, key := range keys {
		delete(fewer, key)
	}
	return fewer
}

func setOrDelete(fields map[string]any, key string, value any, keep bool) {
	delete(fields, key)
	if keep {
		fields[key] = value
	}
}

// differences touches single fields where it can, so that a patch kept in Git freezes nothing of the schema.
func differences(at fieldpath.Pointer, now, want map[string]any) []jsonmap.Assignment {
	var edits []jsonmap.Assignment
	for _, key := range []string{"properties", "default", "title"} {
		has, wants := jsonmap.Map(now, key), jsonmap.Map(want, key)
		if has != nil && wants != nil {
			edits = append(edits, assignments(at.Key(key), has, wants)...)
		} else if !jsonmap.Equal(now[key], want[key]) {
			edits = append(edits, jsonmap.Assignment{At: at.Key(key), Value: want[key]})
		}
	}
	return edits
}

// assignments turns one map into another, key by key.
func assignments(at fieldpath.Pointer, has, wants map[string]any) []jsonmap.Assignment {
	var edits []jsonmap.Assignment
	for _, key := range sets.List(sets.KeySet(has).Union(sets.KeySet(wants))) {
		if !jsonmap.Equal(has[key], wants[key]) {
			edits = append(edits, jsonmap.Assignment{At: at.Key(key), Value: wants[key]})
		}
	}
	return edits
}
