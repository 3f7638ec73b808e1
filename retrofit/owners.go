package retrofit

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
)

// entry is an item of an object's managedFields. Nobody owns what a default or admission has set.
type entry struct {
	index  int
	fields map[string]any
}

// othersEntries are those of clients other than Statute that own some of the status.
func othersEntries(object map[string]any) []entry {
	var entries []entry
	for i, item := range managedFields(object) {
		fields, _ := item.(map[string]any)
		e := entry{index: i, fields: fields}
		if e.status() != nil && !status.IsStatutes(jsonmap.Text(fields, "manager")) {
			entries = append(entries, e)
		}
	}
	return entries
}

func managedFields(object map[string]any) []any {
	return jsonmap.List(object, "metadata", "managedFields")
}

func (e entry) status() map[string]any { return jsonmap.Map(e.fields, "fieldsV1", "f:status") }

func (e entry) ownsTop() bool { return e.status()["f:"+topField] != nil }

// hasClientsTop reports whether some client has written the stored top level, as far as the object shows.
func hasClientsTop(object map[string]any) bool {
	if status.Number(topOf(object)) < 1 {
		return hasNamedOwner(object)
	}
	return len(managedFields(object)) == 0 || slices.ContainsFunc(othersEntries(object), entry.ownsTop)
}

// hasNamedOwner is true if the client is known. The API server gives an object that has lost its managedFields one entry for all that it holds.
func hasNamedOwner(object map[string]any) bool {
	return slices.ContainsFunc(othersEntries(object), func(e entry) bool { return e.ownsTop() && e.fields["manager"] != "before-first-apply" })
}

func hasClientsList(object map[string]any) bool {
	return slices.ContainsFunc(othersEntries(object), func(e entry) bool { return e.status()["f:"+listField] != nil })
}

// applierOfList returns the client that owns status.conditions as a whole by server-side apply, if one does.
func applierOfList(object map[string]any) (entry, bool) {
	for _, e := range othersEntries(object) {
		if parts, owns := e.status()["f:"+listField].(map[string]any); owns && len(parts) == 0 && e.isApply() {
			return e, true
		}
	}
	return entry{}, false
}

func (e entry) isApply() bool { return e.fields["operation"] == "Apply" }

// appliedFields names what clients have applied of one condition in a map list. It is nil if none has applied that type.
func appliedFields(object map[string]any, conditionType any) (names sets.Set[string]) {
	for _, e := range othersEntries(object) {
		owned := jsonmap.Map(e.status(), "f:"+listField, `k:{"type":`+jsonmap.Key(conditionType)+`}`)
		if owned == nil || !e.isApply() {
			continue
		}
		names = names.Union(sets.New("type"))
		for key := range owned {
			names.Insert(strings.TrimPrefix(key, "f:"))
		}
	}
	return names
}

// disownTop takes back each claim on a top level that Statute replaces. The next write would otherwise take the stamp for the client's.
func disownTop(object map[string]any) []jsonmap.Assignment {
	var edits []jsonmap.Assignment
	for _, e := range othersEntries(object) {
		if e.ownsTop() {
			at := fieldpath.At("metadata", "managedFields").Index(e.index).Key("fieldsV1").Key("f:status").Key("f:" + topField)
			edits = append(edits, jsonmap.Assignment{At: at})
		}
	}
	return edits
}

// LastVersion returns the apiVersion through which a client last wrote the status, or "" if the object does not say.
func LastVersion(object map[string]any) string {
	var version, latest string
	for _, e := range othersEntries(object) {
		// The API server writes all times in one form.
		if at := jsonmap.Text(e.fields, "time"); at >= latest {
			version, latest = jsonmap.Text(e.fields, "apiVersion"), at
		}
	}
	return version
}
