package writes

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// Next returns a write to a custom resource or to a Service.
func (s *Scenario) Next() check.Request {
	k := pick(s, s.kinds...)
	c := check.Request{
		Resource:     schema.GroupVersionResource{Group: "example.com", Version: k.version, Resource: k.plural},
		Subresource:  pick(s, "", "status", "status"),
		Namespace:    pick(s, "shop", "shop", "shop", "lab", ""),
		Name:         "cart",
		User:         "alice",
		FieldManager: pick(s, "", "mover"),
		Groups:       pick(s, nil, nil, []string{"staff"}, []string{"staff", "writers"}),
	}
	if s.percent(25) {
		c.User = pick(s, "", "bob", "restore", hostile, "system:serviceaccount:shop:app", "system:serviceaccount:kube-system:gc", "system:kube-controller-manager")
		c.Groups = append(c.Groups, s.some("break-glass")...)
	}
	if s.percent(12) {
		c.Resource = schema.GroupVersionResource{Version: "v1", Resource: "services"}
		k.name = "Service"
	}
	c.Old = s.object()
	c.Old["apiVersion"], c.Old["kind"] = c.Resource.GroupVersion().String(), k.name
	c.Object = runtime.DeepCopyJSON(c.Old)
	fresh, parts := s.object(), []string{"metadata", "spec"}
	if c.Subresource != "" && c.Resource.Group != "" {
		parts = []string{"status"}
	}
	for _, part := range parts {
		c.Object[part] = s.blend(c.Object[part], fresh[part], part != "metadata")
		if c.Object[part] == nil && s.percent(50) {
			delete(c.Object, part)
		}
	}
	if c.Subresource != "" && s.percent(15) {
		c.Object["status"] = s.jitter(runtime.DeepCopyJSONValue(c.Old["status"]), "")
	}
	prune(c.Object["status"], k.status)
	prune(c.Old["status"], k.status)
	if c.Subresource != "" && s.percent(5) {
		c.FieldManager = pick(s, "statute", "statute", "statute-assume")
	}
	if c.Subresource != "" && s.percent(60) {
		s.repairStored(&c)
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

// jitter moves some timestamps, and turns some lists round.
func (s *Scenario) jitter(value any, name string) any {
	switch value := value.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			value[key] = s.jitter(value[key], key)
		}
	case []any:
		for i := range value {
			value[i] = s.jitter(value[i], "")
		}
		if s.percent(30) {
			slices.Reverse(value)
		}
	case string:
		if (name == "lastTransitionTime" || name == "seenAt") && s.percent(25) {
			return s.moment()
		}
	}
	return value
}

// repairStored gives the stored object what the retrofit would have, and lets some writes keep that.
func (s *Scenario) repairStored(c *check.Request) {
	keeps, repeat := jsonmap.Equal(c.Object["status"], c.Old["status"]) || s.percent(30), *c
	repeat.Object = c.Old
	patch := s.Snapshot.Retrofit(repeat).Patch()
	stamped, err := Patch(c.Old, patch)
	if patch == nil || err != nil {
		return
	}
	c.Old = stamped
	if status, isMap := c.Object["status"].(object); isMap && keeps {
		for _, field := range []string{"observedGeneration", "conditions"} {
			delete(status, field)
			if value := jsonmap.Map(stamped, "status")[field]; value != nil {
				status[field] = runtime.DeepCopyJSONValue(value)
			}
		}
	}
}
