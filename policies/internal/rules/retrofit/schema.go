package retrofit

import (
	"maps"

	"github.com/statute-dev/statute/policies/internal/cel"
	"github.com/statute-dev/statute/policies/internal/check"
	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/jsonmap"
	"github.com/statute-dev/statute/policies/internal/shape"
	"github.com/statute-dev/statute/policies/internal/status"
)

// SchemaEdits returns what gives each version of a CRD the planned parts, or
// else none of them. The shapes are those of the CRD as it is.
func SchemaEdits(crd map[string]any, shapes []shape.Version, on bool) []check.Assignment {
	var edits []check.Assignment
	for i, item := range jsonmap.List(crd, "spec", "versions") {
		version, _ := item.(map[string]any)
		now := jsonmap.Map(version, "schema", "openAPIV3Schema", "properties", "status")
		if now == nil {
			continue
		}
		want := unmarked(now)
		if on {
			mark(want, shapes[i].Retrofit)
		}
		at := fieldpath.At("spec", "versions").Index(i).Key("schema").Key("openAPIV3Schema").Key("properties").Key("status")
		edits = append(edits, differences(at, now, want)...)
	}
	return edits
}

// unmarked returns the schema of status as its author wrote it. It copies only what it changes.
func unmarked(marked map[string]any) map[string]any {
	own := maps.Clone(marked)
	title, added := shape.CutMark(jsonmap.Text(marked, "title"))
	if added.Any() {
		setOrDelete(own, "title", title, title != "")
	}
	if added.Slot {
		properties := without(jsonmap.Map(marked, "properties"))
		setOrDelete(own, "properties", properties, len(properties) > 0)
	}
	if added.Placeholder {
		initial := without(jsonmap.Map(marked, "default"))
		setOrDelete(own, "default", initial, len(initial) > 0 || !added.Default)
	}
	return own
}

func mark(own map[string]any, r shape.Retrofit) {
	if r.Planned.Any() {
		own["title"] = r.Planned.On(jsonmap.Text(own, "title"))
	}
	if r.Planned.Slot {
		own["properties"] = with(jsonmap.Map(own, "properties"), map[string]any{
			"type":        "integer",
			"format":      "int64",
			"description": "The generation that the controller reported as ready. Statute's retrofit adds and fills this field.",
		})
	}
	if r.Planned.Placeholder {
		own["default"] = with(jsonmap.Map(own, "default"), r.Placeholder())
	}
}

func with(fields map[string]any, value any) map[string]any {
	more := without(fields)
	more[status.Field] = value
	return more
}

func without(fields map[string]any) map[string]any {
	fewer := map[string]any{}
	maps.Copy(fewer, fields)
	delete(fewer, status.Field)
	return fewer
}

func setOrDelete(fields map[string]any, key string, value any, keep bool) {
	delete(fields, key)
	if keep {
		fields[key] = value
	}
}

// differences touches single fields where it can, so that a patch kept in Git freezes nothing of the schema.
func differences(at fieldpath.Pointer, now, want map[string]any) []check.Assignment {
	var edits []check.Assignment
	for _, key := range []string{"properties", "default", "title"} {
		has, wants := jsonmap.Map(now, key), jsonmap.Map(want, key)
		switch {
		case has != nil && wants != nil && !jsonmap.Equal(has[status.Field], wants[status.Field]):
			edits = append(edits, check.Assignment{At: at.Key(key).Key(status.Field), Value: wants[status.Field]})
		case (has == nil || wants == nil) && !jsonmap.Equal(now[key], want[key]):
			edits = append(edits, check.Assignment{At: at.Key(key), Value: want[key]})
		}
	}
	return edits
}

// IsMarkedCEL is true for a CRD being written that has the mark in some version.
func IsMarkedCEL() cel.Expr {
	title := cel.Field("version", "schema", "openAPIV3Schema", "properties", "status", "title")
	return cel.F("asList(object.spec.versions).exists(version, [%s].exists(title, type(title) == string && title.contains(%s)))",
		title, cel.Quote(shape.MarkPrefix))
}
