// Package reconcilerequest governs the annotations that ask a controller to
// reconcile: it copies aliases to the canonical key and checks its companions.
package reconcilerequest

import (
	"slices"
	"strings"

	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/rule"
)

// Values says whether tokens may be rewritten.
type Values string

const (
	verbatim Values = "Verbatim"
	rfc3339  Values = "RFC3339"
)

// Values lists the choices.
func (Values) Values() []string { return []string{string(verbatim), string(rfc3339)} }

// Options configures the rule.
type Options struct {
	rule.Limited `json:",inline"`
	Annotation   rule.OptionalAnnotationKey `json:"annotation"`
	Aliases      []rule.AnnotationKey       `json:"aliases"`
	Companions   []rule.AnnotationKey       `json:"companions"`
	HandledField rule.OptionalStatusPath    `json:"handledField"`
	Values       Values                     `json:"values"`
}

// Default sets Flux's convention.
func (o *Options) Default() {
	*o = Options{
		Limited:      rule.Unlimited(),
		Annotation:   "reconcile.fluxcd.io/requestedAt",
		Aliases:      []rule.AnnotationKey{"fluxcd.io/reconcileAt", "kustomize.fluxcd.io/syncAt", "source.fluxcd.io/syncAt", "reconcileAt"},
		Companions:   []rule.AnnotationKey{"reconcile.fluxcd.io/forceAt", "reconcile.fluxcd.io/resetAt"},
		HandledField: "status.lastHandledReconcileAt",
		Values:       verbatim,
	}
}

// Validate refuses keys with two roles, since edits to them would never settle.
func (o *Options) Validate() error {
	if o.Annotation == "" && o.Mode != rule.Disabled {
		return &rule.Invalid{Field: "annotation", Reason: "is empty; name the operator's request key, or set mode: Disabled"}
	}
	taken := append([]rule.AnnotationKey{rule.AnnotationKey(o.Annotation)}, o.Aliases...)
	for _, key := range o.Companions {
		if slices.ContainsFunc(taken, func(k rule.AnnotationKey) bool { return strings.EqualFold(string(k), string(key)) }) {
			return &rule.Invalid{Field: "companions", Reason: string(key) + " is also the annotation, an alias or another companion"}
		}
		taken = append(taken, key)
	}
	return nil
}

// Name implements rule.Options.
func (*Options) Name() string { return "reconcile-request" }

// SchemaFields implements rule.FieldReader.
func (o *Options) SchemaFields() []fieldpath.Path {
	if o.HandledField == "" {
		return nil
	}
	return []fieldpath.Path{fieldpath.Parse(string(o.HandledField))}
}

// Bind implements rule.Options.
func (o *Options) Bind(t rule.Target) rule.Rule {
	if t.Subresource != "" {
		return nil
	}
	r := requests{request: newFamily(string(o.Annotation), o.Aliases), normalise: o.Values == rfc3339}
	for _, key := range o.Companions {
		r.companions = append(r.companions, newFamily(string(key), nil))
	}
	if t.Schema.Fields[string(o.HandledField)].Declared {
		r.handled = fieldpath.Parse(string(o.HandledField))
	}
	return r
}
