// Package retrofit lets kstatus see the generation that a controller reports
// elsewhere, and wait for a new object's first status.
package retrofit

import (
	"github.com/statute-dev/statute/policies/internal/check"
	"github.com/statute-dev/statute/policies/internal/shape"
)

// Name is the rule's.
const Name = "retrofit"

// Label on a CRD switches the retrofit on.
const Label = "statute.dev/retrofit"

// Options switches the retrofit on for a policy's CRDs.
type Options struct {
	check.Limited
}

// Default sets no ceiling.
func (o *Options) Default() { o.Limited = check.Unlimited() }

// Name implements check.Options.
func (*Options) Name() string { return Name }

// ReadSchema implements check.SchemaReader.
func (*Options) ReadSchema(t check.Target) check.Facts { return wanted{t.Schema.Retrofit} }

// Bind implements check.Options. It binds nothing, since the stamp follows the
// mark in the CRD and not the config: see Stamper.
func (*Options) Bind(check.Target) check.Reader { return nil }

// wanted is a version for which the retrofit is on.
type wanted struct{ shape.Retrofit }
