// Package retrofitting is the retrofit as a rule: its options, its checks and the filter of its stamp.
package retrofitting

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/summary"
)

// Name is the rule's.
const Name = "retrofit"

const (
	// Label on a CRD switches the retrofit on.
	Label = "statute.dev/retrofit"
	// TranslateLabel switches that option on.
	TranslateLabel = Label + "-translate"
	// AssumeLabel does the same for assume.
	AssumeLabel = Label + "-assume"
	// Undoing is the label's value from the start of an undo to its end.
	Undoing = "undoing"
)

// Options switches the retrofit on for a policy's CRDs.
type Options struct {
	check.Limited
	Translate   bool            `json:"translate"`
	Assume      bool            `json:"assume"`
	AssumeAfter format.Duration `json:"assumeAfter"`
}

// ByLabel returns the options of a CRD whose policy has none.
func ByLabel() *Options { return &Options{Limited: check.Unlimited(), AssumeAfter: "2m"} }

// Default sets no ceiling.
func (o *Options) Default() { *o = *ByLabel() }

// Validate refuses to assume at once.
func (o *Options) Validate() *format.Invalid { return o.AssumeAfter.Positive("assumeAfter") }

// Name implements check.Options.
func (*Options) Name() string { return Name }

// ReadSchema implements check.SchemaReader.
func (*Options) ReadSchema(t check.Target) check.Facts {
	return wanted{added: t.Schema.Retrofit.Added, plan: t.Plan}
}

// Bind implements check.Options. It binds nothing, since the stamp follows the
// mark in the CRD and not the config: see Stamper.
func (*Options) Bind(check.Target) check.Reader { return nil }

// wanted is a version for which the retrofit is on.
type wanted struct {
	added  summary.Mark
	plan   summary.Plan
	remedy string
}
