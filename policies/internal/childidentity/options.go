// Package childidentity protects the labels and annotations by which a
// controller recognises its children.
package childidentity

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/policies/internal/glob"
	"github.com/statute-dev/statute/policies/internal/rule"
)

// Options configures the rule.
type Options struct {
	rule.Limited  `json:",inline"`
	Labels        []rule.LabelKey      `json:"labels"`
	Annotations   []rule.AnnotationKey `json:"annotations"`
	ControllerRef bool                 `json:"controllerRef"`
	Children      []Children           `json:"children"`
	Writers       Writers              `json:"writers"`
}

// Children names more resources to guard.
type Children struct {
	Groups    []rule.Group  `json:"groups" required:"true"`
	Resources []rule.Plural `json:"resources" required:"true"`
}

// Writers may re-key a child.
type Writers struct {
	glob.Subjects `json:",inline"`
	// FieldManagers count for service accounts only, since any client can claim one.
	FieldManagers []glob.Pattern `json:"fieldManagers"`
}

// Default sets Statute's own label.
func (o *Options) Default() {
	*o = Options{Limited: rule.Unlimited(), Labels: []rule.LabelKey{"statute.dev/child-id"}}
}

// Name implements rule.Options.
func (*Options) Name() string { return "child-identity" }

// Resources lists the children once each.
func (o *Options) Resources() []schema.GroupResource {
	var all []schema.GroupResource
	for _, children := range o.Children {
		for _, group := range children.Groups {
			for _, plural := range children.Resources {
				if gr := (schema.GroupResource{Group: string(group), Resource: string(plural)}); !slices.Contains(all, gr) {
					all = append(all, gr)
				}
			}
		}
	}
	return all
}

// Bind implements rule.Options.
func (o *Options) Bind(t rule.Target) rule.Rule {
	// A custom resource's metadata cannot be changed through /status.
	if t.Subresource != "" && t.Versions != nil || len(o.Labels)+len(o.Annotations) == 0 {
		return nil
	}
	kubernetes := glob.Subjects{Users: []glob.Pattern{"system:kube-controller-manager"}}
	g := guard{
		controllerRef: o.ControllerRef,
		writers:       glob.CompileSubjects(kubernetes, o.Writers.Subjects),
		managers:      glob.Compile(o.Writers.FieldManagers),
	}
	for _, key := range o.Labels {
		g.keys = append(g.keys, identityKey{"labels", string(key)})
	}
	for _, key := range o.Annotations {
		g.keys = append(g.keys, identityKey{"annotations", string(key)})
	}
	return g
}
