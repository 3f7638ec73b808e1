package reconcilerequest

import (
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
)

type requests struct {
	options *Options
	atRest  bool
	// echoes is true if the schema has the field to which the operator copies a token.
	echoes bool
}

// write has an object's annotations.
type write struct {
	*requests
	object   map[string]any
	now, was map[string]any
}

func (r *requests) Read(c check.Request) check.Facts {
	return write{
		requests: r,
		object:   c.Object,
		now:      jsonmap.Map(c.Object, "metadata", "annotations"),
		was:      jsonmap.Map(c.Old, "metadata", "annotations"),
	}
}

func annotation(key string) fieldpath.Pointer { return fieldpath.At("metadata", "annotations", key) }

func (r *requests) requestKey() string { return string(r.options.Annotation) }

// readKeys are those that the controller reads.
func (r *requests) readKeys() []string {
	return append([]string{r.requestKey()}, format.Strings(r.options.Companions)...)
}

// knownKeys adds the aliases, all in lower case.
func (r *requests) knownKeys() []string {
	return foldAll(append(r.readKeys(), format.Strings(r.options.Aliases)...))
}

func (r *requests) normalises() bool { return r.options.Values == rfc3339 }

// changed is true for a value that is added or changed. Removal is no request.
func (w write) changed(key string) (string, bool) {
	value, has := w.now[key].(string)
	return value, has && w.was[key] != value
}

// changedAlias returns the changed alias of a key that is listed first. A
// listed spelling goes before the other cases of its letters.
func (w write) changedAlias(canonical string) (best string, found bool) {
	listed := []string{canonical}
	if canonical == w.requestKey() {
		listed = append(listed, format.Strings(w.options.Aliases)...)
	}
	folded := foldAll(listed)
	bestRank := 0
	for key := range w.now {
		if _, changed := w.changed(key); !changed || key == canonical {
			continue
		}
		rank := 2 * slices.Index(folded, text.LowerASCII(key))
		if !slices.Contains(listed, key) {
			rank++
		}
		if rank >= 0 && (!found || rank < bestRank || rank == bestRank && key < best) {
			best, bestRank, found = key, rank, true
		}
	}
	return best, found
}

func foldAll(keys []string) []string {
	var folded []string
	for _, key := range keys {
		folded = append(folded, text.LowerASCII(key))
	}
	return folded
}

// resolve returns the value that a key should have, before normalising.
func (w write) resolve(key string) (value string, present, copied bool) {
	value, changed := w.changed(key)
	_, present = w.now[key].(string)
	// A new spelling of the stored time is about to become the stored value again.
	if changed && (!w.normalises() || w.was[key] != normalTime(value)) {
		return value, true, false
	}
	if alias, ok := w.changedAlias(key); ok {
		return w.now[alias].(string), true, true
	}
	return value, present, false
}

func (r *requests) Options() cel.Options {
	return cel.Options{
		"requestKey":    cel.Text(r.options.Annotation),
		"aliasKeys":     cel.List(foldAll(format.Strings(r.options.Aliases))),
		"companionKeys": cel.List(r.options.Companions),
		"knownKeys":     cel.List(r.knownKeys()),
		"typoPattern":   cel.Text(r.typoPattern()),
		"normalises":    cel.Bool(r.normalises()),
	}
}

// CEL has a short test that passes an object without companions, and without a new key that is like one that is read.
func CEL() check.RuleCEL {
	return check.RuleCEL{
		Rule:      Name,
		Passes:    "!has(object.metadata.annotations) || !companionKeys.exists(key, key in annotations) && !mayAddTypo",
		Decidable: "true",
		Facts: `
option requestKey, aliasKeys, companionKeys, knownKeys, typoPattern, normalises
mayAddTypo = size(annotations) > 128 ? annotations != storedAnnotations
    : annotations.exists(key, !(key in storedAnnotations) && size(key) <= 317 && key.lowerAscii().matches(typoPattern) && !(key.lowerAscii() in knownKeys))
isRewritten(key) = key in annotations && !(key in storedAnnotations && same(annotations[key], storedAnnotations[key]))
differsFrom(key, other) = !(other in annotations && same(annotations[key], annotations[other]))
`,
	}
}
