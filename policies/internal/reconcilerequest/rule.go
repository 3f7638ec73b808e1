package reconcilerequest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/rule"
)

type requests struct {
	request    family
	companions []family
	normalise  bool
	handled    fieldpath.Path
}

// family is a key with the other spellings that stand for it.
type family struct {
	key string
	// listed has the key and then its aliases, and folded the same in lower case.
	listed, folded []string
}

func newFamily(key string, aliases []rule.AnnotationKey) family {
	f := family{key: key, listed: []string{key}}
	for _, alias := range aliases {
		f.listed = append(f.listed, string(alias))
	}
	for _, name := range f.listed {
		f.folded = append(f.folded, lowerASCII(name))
	}
	return f
}

func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

type annotations struct{ now, was map[string]any }

func annotationsOf(c rule.Change) annotations {
	return annotations{rule.Map(c.Object, "metadata", "annotations"), rule.Map(c.Old, "metadata", "annotations")}
}

// changed is true for a value that is added or changed. Removal is no request.
func (a annotations) changed(key string) (string, bool) {
	value, ok := a.now[key].(string)
	return value, ok && a.was[key] != value
}

// changedAlias returns the changed alias that is listed first. A listed
// spelling goes before the other cases of its letters.
func (a annotations) changedAlias(f family) (best string, found bool) {
	bestRank := 0
	for key := range a.now {
		rank := 2 * slices.Index(f.folded, lowerASCII(key))
		if _, changed := a.changed(key); rank < 0 || key == f.key || !changed {
			continue
		}
		if !slices.Contains(f.listed, key) {
			rank++
		}
		if !found || rank < bestRank || rank == bestRank && key < best {
			best, bestRank, found = key, rank, true
		}
	}
	return best, found
}

// resolve returns the value that the family's key should have, before normalising.
func (r requests) resolve(a annotations, f family) (value string, present, copied bool) {
	value, changed := a.changed(f.key)
	_, present = a.now[f.key].(string)
	// A new spelling of the stored time is about to become the stored value again.
	if changed && (!r.normalise || a.was[f.key] != normalTime(value)) {
		return value, true, false
	}
	if alias, ok := a.changedAlias(f); ok {
		return a.now[alias].(string), true, true
	}
	return value, present, false
}

func (r requests) Edit(c rule.Change) []rule.Edit {
	a := annotationsOf(c)
	var edits []rule.Edit
	set := func(key, value string) {
		if a.now[key] != value {
			edits = append(edits, rule.Edit{At: annotation(key), Value: value})
		}
	}
	given, requested, _ := r.resolve(a, r.request)
	token := given
	if r.normalise && a.was[r.request.key] != given {
		token = normalTime(given)
	}
	if requested {
		set(r.request.key, token)
	}
	for _, f := range r.companions {
		value, present, copied := r.resolve(a, f)
		if requested && (value == given || r.normalise && copied && normalTime(value) == token) {
			value = token
		}
		if present {
			set(f.key, value)
		}
	}
	return edits
}

func (r requests) Check(c rule.Change) []rule.Finding {
	a := annotationsOf(c)
	var findings []rule.Finding
	for _, f := range r.companions {
		if value, changed := a.changed(f.key); changed && a.now[r.request.key] != value {
			findings = append(findings, rule.Finding{
				Check: "reconcile-request/companion", Path: annotation(f.key).String(), Advisory: true,
				Message: fmt.Sprintf("%s is %s, which differs from %s, so the controller will not act on it; set both to the same value in one write",
					f.key, rule.Show(value), r.request.key),
			})
		}
	}
	return findings
}

// Inspect finds requests that the controller cannot see or has not handled.
func (r requests) Inspect(c rule.Change) []rule.Finding {
	a := annotationsOf(c)
	token, requested := a.now[r.request.key].(string)
	// Beside a request, an alias with another value may just be the older of the two.
	if alias, ok := a.changedAlias(r.request); ok && !requested {
		return []rule.Finding{{
			Check: "reconcile-request/alias", Path: annotation(alias).String(), Advisory: true,
			Message: fmt.Sprintf("%s is set without %s, which is the key that the controller reads; use that key", alias, r.request.key),
		}}
	}
	if token == "" || r.handled == nil || r.handled.Get(c.Object) == token {
		return nil
	}
	return []rule.Finding{{
		Check: "reconcile-request/unhandled", Path: annotation(r.request.key).String(), Advisory: true,
		Message: fmt.Sprintf("the request %s has not reached %s; check that the controller is running", rule.Show(token), r.handled),
		Pending: "handled " + rule.Show(r.handled.Get(c.Object)),
	}}
}

func annotation(key string) fieldpath.Pointer { return fieldpath.At("metadata", "annotations", key) }
