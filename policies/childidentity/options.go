// Package childidentity protects the labels and annotations by which a
// controller recognises its children.
package childidentity

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/glob"
	"github.com/statute-dev/statute/policies/rule"
)

// Name is the rule's.
const Name = "child-identity"

// Options configures the rule.
type Options struct {
	check.Limited
	Labels        []format.LabelKey      `json:"labels"`
	Annotations   []format.AnnotationKey `json:"annotations"`
	ControllerRef bool                   `json:"controllerRef"`
	SkipOwned     bool                   `json:"skipOwned"`
	HandOver      bool                   `json:"handOver"`
	Children      []Children             `json:"children"`
	Writers       Writers                `json:"writers"`
}

// Children names more resources to guard.
type Children struct {
	Groups    []format.Group  `json:"groups" jsonschema:"required,minItems=1"`
	Resources []format.Plural `json:"resources" jsonschema:"required,minItems=1"`
}

// Writers may re-key a child.
type Writers struct {
	glob.Subjects
	// FieldManagers count for service accounts only, since any client can claim one.
	FieldManagers glob.List `json:"fieldManagers"`
}

// Default sets Statute's own label.
func (o *Options) Default() {
	*o = Options{Limited: check.Unlimited(), Labels: []format.LabelKey{"statute.dev/child-id"}}
}

// Validate refuses children that name nothing.
func (c *Children) Validate() *format.Invalid {
	switch {
	case len(c.Groups) == 0:
		return &format.Invalid{Field: "groups", Reason: "is required"}
	case len(c.Resources) == 0:
		return &format.Invalid{Field: "resources", Reason: "is required"}
	}
	return nil
}

// Name implements rule.Options.
func (*Options) Name() string { return Name }

// Resources lists the children once each.
func (o *Options) Resources() []schema.GroupResource {
	var all []schema.GroupResource
	for _, children := range o.Children {
		for _, group := range children.Groups {
			for _, plural := range children.Resources {
				if resource := (schema.GroupResource{Group: string(group), Resource: string(plural)}); !slices.Contains(all, resource) {
					all = append(all, resource)
				}
			}
		}
	}
	return all
}

// Bind implements rule.Options.
func (o *Options) Bind(t rule.Target) *rule.Bound {
	// A custom resource's metadata cannot be changed through /status.
	if t.Subresource != "" && t.Schema.Known || len(o.Labels)+len(o.Annotations) == 0 {
		return nil
	}
	g := guard{o}
	return Rule.Bind(g.read, g.celOptions)
}
