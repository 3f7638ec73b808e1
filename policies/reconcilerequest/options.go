// Package reconcilerequest copies the aliases of the annotation that asks a controller to
// reconcile, and checks the annotations that go with it.
package reconcilerequest

import (
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/policies/rule"
)

// Name is the rule's.
const Name = "reconcile-request"

// Values says whether tokens may be rewritten.
type Values string

const (
	verbatim Values = "Verbatim"
	rfc3339  Values = "RFC3339"
)

// Values lists the choices.
func (Values) Values() []string { return format.Strings([]Values{verbatim, rfc3339}) }

// Acknowledgement is how an operator shows that it has handled a request.
type Acknowledgement string

// The operator copies the token to the handled field, removes the annotation, or changes that field.
const (
	Echo    Acknowledgement = "Echo"
	Removal Acknowledgement = "Removal"
	Change  Acknowledgement = "Change"
)

// Values lists the choices.
func (Acknowledgement) Values() []string {
	return format.Strings([]Acknowledgement{Echo, Removal, Change})
}

// Options configures the rule.
type Options struct {
	check.Limited
	Annotation      format.OptionalAnnotationKey `json:"annotation"`
	Aliases         []format.AnnotationKey       `json:"aliases"`
	Companions      []format.AnnotationKey       `json:"companions"`
	HandledField    format.OptionalStatusPath    `json:"handledField"`
	Values          Values                       `json:"values"`
	Acknowledgement Acknowledgement              `json:"acknowledgement"`
	FixedValue      string                       `json:"fixedValue"`
}

// Default sets Flux's convention.
func (o *Options) Default() {
	*o = Options{
		Limited:         check.Unlimited(),
		Annotation:      "reconcile.fluxcd.io/requestedAt",
		Aliases:         []format.AnnotationKey{"fluxcd.io/reconcileAt", "kustomize.fluxcd.io/syncAt", "source.fluxcd.io/syncAt", "reconcileAt"},
		Companions:      []format.AnnotationKey{"reconcile.fluxcd.io/forceAt", "reconcile.fluxcd.io/resetAt"},
		HandledField:    "status.lastHandledReconcileAt",
		Values:          verbatim,
		Acknowledgement: Echo,
	}
}

// Validate refuses keys with two roles, since edits to them would never settle.
func (o *Options) Validate() *format.Invalid {
	switch {
	case o.Annotation == "" && o.Mode != check.Disabled:
		return &format.Invalid{Field: "annotation", Reason: "is empty; name the operator's request key, or set mode: Disabled"}
	case o.FixedValue != "" && o.Acknowledgement == Echo:
		return &format.Invalid{Field: "fixedValue", Reason: "cannot be told from an earlier request by its Echo; set acknowledgement to Removal or Change"}
	}
	taken := append([]format.AnnotationKey{format.AnnotationKey(o.Annotation)}, o.Aliases...)
	for _, key := range o.Companions {
		if slices.ContainsFunc(taken, func(k format.AnnotationKey) bool { return strings.EqualFold(string(k), string(key)) }) {
			return &format.Invalid{Field: "companions", Reason: string(key) + " is also the annotation, an alias or another companion"}
		}
		taken = append(taken, key)
	}
	return nil
}

// Name implements rule.Options.
func (*Options) Name() string { return Name }

// ActiveKey is empty where the rule is off, since nothing then says that the controller reads the annotation.
func (o *Options) ActiveKey() string {
	if o.Mode == check.Disabled {
		return ""
	}
	return string(o.Annotation)
}

// HandledPath is nil if no field shows that a request was handled.
func (o *Options) HandledPath() fieldpath.Path {
	if o.HandledField == "" || o.Acknowledgement == Removal {
		return nil
	}
	return fieldpath.Parse(string(o.HandledField))
}

// ListedPaths are the fields that the options name.
func (o *Options) ListedPaths() []fieldpath.Path {
	if o.HandledPath() == nil {
		return nil
	}
	return []fieldpath.Path{o.HandledPath()}
}

// Bind implements rule.Options.
func (o *Options) Bind(t rule.Target) *rule.Bound {
	if t.Subresource != "" {
		return nil
	}
	return Rule.Bind(o.read, o.celOptions)
}
