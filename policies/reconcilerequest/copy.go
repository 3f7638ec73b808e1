package reconcilerequest

import (
	"maps"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/policies/rule"
)

// copyAlias gives the canonical key the value of an alias that changes. Moving it
// would make each later apply put an old token back over a newer request.
var copyAlias = rule.Edit[annotationWrite]{
	Makes: func(w annotationWrite) (edits []jsonmap.Assignment) {
		values := w.settled()
		if !w.fits(values) {
			return nil
		}
		for _, key := range w.readKeys() {
			if value, wanted := values[key]; wanted && w.now[key] != value {
				edits = append(edits, jsonmap.Assignment{At: annotation(key), Value: value})
			}
		}
		return edits
	},
	CEL: rule.EditCEL{
		// Past 512 annotations, the search for other letter cases would cost too much.
		Sends: `has(object.metadata.annotations) && annotations != storedAnnotations && (size(annotations) > 512 || normalises && respellsTime
			|| annotations.exists(key, size(key) <= 317 && isRewritten(key) && ([requestKey] + companionKeys).exists(canonical, isAliasOf(key, canonical)
				&& (normalises || differsFrom(key, canonical) && !isRewritten(canonical)))))`,
		Facts: cel.Facts(cel.F(`
isAliasOf(key, canonical) = !same(key, canonical)
    && (same(key.lowerAscii(), canonical.lowerAscii()) || same(canonical, requestKey) && key.lowerAscii() in aliasKeys)
respellsTime = isRewritten(requestKey) && [annotations[requestKey]].exists(token,
    size(token) <= %d && !token.matches(%s) && (token.matches(%s) || token.matches(%s)))
`, maxTimeLength, cel.Quote(normalPattern), cel.Quote(epochPattern), cel.Quote(clockPattern))),
	},
}

// settled returns the values that the request key and its companions should have.
func (w annotationWrite) settled() map[string]string {
	values := map[string]string{}
	given, requested, _ := w.resolve(w.requestKey())
	token := given
	if w.normalises() && w.was[w.requestKey()] != given {
		token = normalTime(given)
	}
	if requested {
		values[w.requestKey()] = token
	}
	for _, key := range format.Strings(w.Companions) {
		value, present, copied := w.resolve(key)
		if requested && (value == given || w.normalises() && copied && normalTime(value) == token) {
			value = token
		}
		if present {
			values[key] = value
		}
	}
	return values
}

// fits reports whether the annotations would stay within the API server's limit on their size.
func (w annotationWrite) fits(values map[string]string) bool {
	all := map[string]string{}
	for key, value := range w.now {
		all[key], _ = value.(string)
	}
	maps.Copy(all, values)
	return apivalidation.ValidateAnnotationsSize(all) == nil
}
