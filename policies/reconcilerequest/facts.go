package reconcilerequest

import (
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/rule"
)

// annotationWrite has an object's annotations.
type annotationWrite struct {
	*Options
	now, was map[string]any
	atRest   bool
}

func (o *Options) read(r check.Request) (annotationWrite, bool) {
	return annotationWrite{o, jsonmap.Map(r.Object, "metadata", "annotations"), jsonmap.Map(r.Old, "metadata", "annotations"), r.AtRest}, true
}

// AliasIn returns the alias of the request key that an object has, or the one that counts among several.
func (o *Options) AliasIn(object map[string]any) (alias string, found bool) {
	w, _ := o.read(check.Request{Object: object})
	return w.changedAlias(o.requestKey())
}

func annotation(key string) fieldpath.Pointer { return fieldpath.At("metadata", "annotations", key) }

func (o *Options) requestKey() string { return string(o.Annotation) }

// readKeys are those that the controller reads.
func (o *Options) readKeys() []string {
	return append([]string{o.requestKey()}, format.Strings(o.Companions)...)
}

// knownKeys adds the aliases, all in lower case.
func (o *Options) knownKeys() []string {
	return foldAll(append(o.readKeys(), format.Strings(o.Aliases)...))
}

func (o *Options) normalises() bool { return o.Values == rfc3339 }

// changed is true for a value that is added or changed. Removal is no request.
func (w annotationWrite) changed(key string) (string, bool) {
	value, has := w.now[key].(string)
	return value, has && w.was[key] != value
}

// changedAlias returns the changed alias of a key that is listed first. A
// listed spelling goes before the other cases of its letters.
func (w annotationWrite) changedAlias(canonical string) (best string, found bool) {
	listed := []string{canonical}
	if canonical == w.requestKey() {
		listed = append(listed, format.Strings(w.Aliases)...)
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
func (w annotationWrite) resolve(key string) (value string, present, copied bool) {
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

func (o *Options) celOptions() cel.Options {
	return cel.Options{
		"requestKey":    cel.Text(o.Annotation),
		"aliasKeys":     cel.List(foldAll(format.Strings(o.Aliases))),
		"companionKeys": cel.List(o.Companions),
		"knownKeys":     cel.List(o.knownKeys()),
		"typoPattern":   cel.Text(o.typoPattern()),
		"normalises":    cel.Bool(o.normalises()),
	}
}

// Rule is the whole rule. Its short test passes an object without companions, and without a new key that is like one that is read.
var Rule = rule.Rule[annotationWrite]{
	Name:   Name,
	Checks: []rule.Check[annotationWrite]{companion, unknownKey},
	Edit:   copyAlias,
	CEL: rule.CEL{
		Passes:    "!has(object.metadata.annotations) || !companionKeys.exists(key, key in annotations) && !mayAddTypo",
		Decidable: "true",
		Facts: `
option requestKey, aliasKeys, companionKeys, knownKeys, typoPattern, normalises
mayAddTypo = size(annotations) > 128 ? annotations != storedAnnotations
    : annotations.exists(key, !(key in storedAnnotations) && size(key) <= 317 && key.lowerAscii().matches(typoPattern) && !(key.lowerAscii() in knownKeys))
isRewritten(key) = key in annotations && !(key in storedAnnotations && same(annotations[key], storedAnnotations[key]))
differsFrom(key, other) = !(other in annotations && same(annotations[key], annotations[other]))
`,
	},
}
