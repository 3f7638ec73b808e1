package writes

import (
	"maps"
	"strings"
)

// CRD returns another random CRD, without the retrofit.
func (s *Scenario) CRD() map[string]any { return s.crd("Widget") }

func (s *Scenario) crd(kind string) object {
	var versions []any
	for i, name := range pick(s, []string{"v1"}, []string{"v1"}, []string{"v1", "v2"}) {
		trigger := pick(s, object{"type": "string"}, object{"type": "string", "default": "a"},
			object{"x-kubernetes-preserve-unknown-fields": true, "default": object{"k": []any{int64(1), "a"}}})
		spec := object{"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": object{"reconcileAt": trigger}}
		root := object{"type": "object", "properties": object{"spec": spec, "status": s.statusSchema()}}
		version := object{"name": name, "served": true, "storage": i == 0, "schema": object{"openAPIV3Schema": root}}
		if s.percent(95) {
			version["subresources"] = object{"status": object{}}
		}
		versions = append(versions, version)
	}
	plural := strings.ToLower(kind) + "s"
	return object{
		"apiVersion": "apiextensions.k8s.io/v1",
		"kind":       "CustomResourceDefinition",
		"metadata":   object{"name": plural + ".example.com"},
		"spec":       object{"group": "example.com", "scope": "Namespaced", "names": object{"plural": plural, "kind": kind}, "versions": versions},
	}
}

func texts(names ...string) object {
	properties := object{}
	for _, name := range names {
		properties[name] = object{"type": "string"}
	}
	return properties
}

func fields(properties object) object { return object{"type": "object", "properties": properties} }

func listOf(item object) object { return object{"type": "array", "items": item} }

func (s *Scenario) withField(properties object) object {
	if kind := pick(s, "integer", "integer", "integer", "integer", "string", "", "", ""); kind != "" {
		properties["observedGeneration"] = object{"type": kind}
	}
	return fields(properties)
}

func (s *Scenario) statusSchema() object {
	conditions := func() object {
		return listOf(s.withField(texts("type", "status", "reason", "message", "severity", "lastTransitionTime", "seenAt")))
	}
	properties := texts("phase", "state", "message", "seenAt", "lastHandledReconcileAt")
	properties["addresses"] = listOf(object{"type": "string"})
	if s.percent(85) {
		properties["conditions"] = conditions()
	}
	maps.Copy(properties, s.fieldsOf(20, object{
		"parents":       listOf(fields(object{"conditions": conditions()})),
		"appConditions": conditions(),
		"child":         fields(object{"last": fields(object{"conditions": conditions()})}),
	}))
	if s.percent(5) {
		properties["zones"] = listOf(fields(object{"parents": listOf(fields(object{"conditions": conditions()}))}))
	}
	status := s.withField(properties)
	maps.Copy(status, s.fieldsOf(8, object{"x-kubernetes-preserve-unknown-fields": true, "title": "Status", "required": []any{"phase"}}))
	if s.percent(25) {
		initial := object{"phase": "a"}
		if slot, _ := properties["observedGeneration"].(object); slot["type"] == "integer" && s.percent(60) {
			initial["observedGeneration"] = pick[int64](s, -1, 0)
		}
		status["default"] = initial
	}
	return status
}

// prune drops the fields that a schema lacks, as the API server does before admission. Wrong types stay.
func prune(value any, schema object) {
	properties, _ := schema["properties"].(object)
	switch typed := value.(type) {
	case object:
		for key, field := range typed {
			if below, declared := properties[key].(object); declared {
				prune(field, below)
			} else if schema["x-kubernetes-preserve-unknown-fields"] != true {
				delete(typed, key)
			}
		}
	case []any:
		items, _ := schema["items"].(object)
		for _, item := range typed {
			prune(item, items)
		}
	}
}
