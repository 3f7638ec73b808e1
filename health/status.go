package health

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/injected"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
)

const generationField = "observedGeneration"

// age says which generation an observedGeneration names.
type age uint8

const (
	// absent and unset name none. Controllers start with 0 or -1.
	absent age = iota
	unset
	// old is any other generation than the object's.
	old
	current
)

// status is an object's, read once.
type status struct {
	found
	object     map[string]any
	generation float64
	// observed is the age of the controller's status.observedGeneration, and assumed that of one that Statute has assumed.
	observed, assumed age
	// conditions count, and leftOver are from another generation.
	conditions, leftOver []condition
	// detached is true if all conditions are for parents that spec no longer names.
	detached bool
}

// condition has its type, status and reason in lower case.
type condition struct {
	kind, status, reason string
	age                  age
	fields               map[string]any
}

func (c condition) typeName() string { return textOf(c.fields["type"]) }

func (c condition) String() string {
	return text.Plain(c.typeName()) + " is " + text.Plain(textOf(c.fields["status"]))
}

func (c condition) message() string {
	return cmp.Or(textOf(c.fields["message"]), strings.TrimSuffix(c.String()+": "+textOf(c.fields["reason"]), ": "))
}

// statusOf reads the generation, and then sorts the conditions into those that count and those that are left over.
func (r Reader) statusOf(object map[string]any) *status {
	s := &status{object: object, found: r.Schema.findFields(object)}
	s.generation, _ = jsonmap.Generation(jsonmap.Map(object, "metadata")["generation"])

	observed := r.ageOf(jsonmap.Map(object, "status"), s.generation)
	switch {
	case r.Observed.IsStatutes && r.Observed.Assumed:
		s.assumed = observed
	case r.Observed.IsStatutes, r.Observed.Zero && jsonmap.Map(object, "status")[generationField] == int64(0):
	default:
		s.observed = observed
	}

	var lists [][]any
	lists, s.detached = conditionLists(object)
	for _, list := range lists {
		s.conditions = slices.Grow(s.conditions, len(list))
		for _, item := range list {
			fields, isMap := item.(map[string]any)
			if !isMap || injected.Is(fields) {
				continue
			}
			c := condition{lowerText(fields["type"]), lowerText(fields["status"]), lowerText(fields["reason"]), r.ageOf(fields, s.generation), fields}
			if c.age == old && s.observed != current {
				s.leftOver = append(s.leftOver, c)
			} else {
				s.conditions = append(s.conditions, c)
			}
		}
	}
	return s
}

// ageOf takes a generation of 0 for an object that has none.
func (r Reader) ageOf(fields map[string]any, generation float64) age {
	value, isGiven := jsonmap.Generation(fields[generationField])
	switch {
	case !isGiven, r.SkipsGenerations, r.SkipsAhead && value > generation, value < 1 && generation == 0:
		return absent
	case value < 1:
		return unset
	case value == generation, generation == 0:
		return current
	}
	return old
}

// newest is the best age that the controller has given anywhere.
func (s *status) newest() age {
	newest := s.observed
	if s.leftOver != nil {
		newest = max(newest, old)
	}
	for i := range s.conditions {
		newest = max(newest, s.conditions[i].age)
	}
	return newest
}

func (s *status) isStale() bool {
	if s.detached {
		return true
	}
	if newest := s.newest(); newest >= old {
		return newest == old
	}
	return s.assumed == old
}

func lowerText(value any) string { return strings.ToLower(textOf(value)) }

// isSilent reports whether status holds nothing beside its default and what the retrofit wrote.
func (r Reader) isSilent(s *status) bool {
	if s.observed >= old {
		return false
	}
	written := maps.Clone(jsonmap.Map(s.object, "status"))
	if list, isList := written["conditions"].([]any); isList {
		written["conditions"] = injected.Without(list)
	}
	maps.DeleteFunc(written, func(key string, value any) bool { return value == "" || jsonmap.Equal(value, r.Initial[key]) })
	return jsonmap.IsEmpty(written, generationField)
}

// conditionLists returns status.conditions, or else those of the items of status's lists.
// detached is true if each such item is for a parent that spec no longer names.
func conditionLists(object map[string]any) (lists [][]any, detached bool) {
	fields := jsonmap.Map(object, "status")
	if own := jsonmap.List(fields, "conditions"); len(injected.Without(own)) > 0 {
		return [][]any{own}, false
	}
	var keys []string
	for key, value := range fields {
		if _, isList := value.([]any); isList && key != "conditions" {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)

	namespace := jsonmap.Text(object, "metadata", "namespace")
	parents := map[parent]bool{}
	for _, reference := range jsonmap.List(object, parentRefs()...) {
		parents[parentOf(reference, namespace)] = true
	}
	for _, key := range keys {
		for _, item := range fields[key].([]any) {
			entry, _ := item.(map[string]any)
			conditions, hasConditions := entry["conditions"].([]any)
			switch reference := jsonmap.Map(entry, "parentRef"); {
			case !hasConditions:
			case reference != nil && !parents[parentOf(reference, namespace)]:
				detached = true
			default:
				lists = append(lists, conditions)
			}
		}
	}
	return lists, detached && lists == nil
}

// parent is a reference of Gateway API's, with its defaults.
type parent struct{ group, kind, namespace, name, sectionName, port string }

func parentOf(reference any, namespace string) parent {
	fields, _ := reference.(map[string]any)
	or := func(key, usual string) string {
		if fields[key] == nil {
			return usual
		}
		return textOf(fields[key])
	}
	return parent{or("group", "gateway.networking.k8s.io"), or("kind", "Gateway"), or("namespace", namespace), or("name", ""), or("sectionName", ""), or("port", "")}
}
