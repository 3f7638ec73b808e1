package scan

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/policies"
)

// children lists the kinds of child to scan. With CRD names, only those of their policies count.
func (r *run) children(all, chosen []config.Resource) []policies.Enrolment {
	wanted := map[string]bool{}
	for _, crd := range chosen {
		wanted[crd.Policy.Name] = wanted[crd.Policy.Name] || crd.IsEnrolled()
	}
	return slices.DeleteFunc(policies.NewSnapshot(r.config, all, r.ExcludeNamespaces).Enrolments, func(e policies.Enrolment) bool {
		return !e.Child || len(r.Names) > 0 && !wanted[e.Policy]
	})
}

// scanChildren reads metadata only, which is all that identity needs.
func (r *run) scanChildren(ctx context.Context, e policies.Enrolment) {
	child := r.config.Child(e.Policy, e.Resource)
	row := r.start(e, child)
	row.Active = r.inForce(child, func(c *config.Config) config.Resource { return c.Child(e.Policy, e.Resource) })
	served, err := r.Client.Discover(e.Resource)
	if err != nil {
		r.unreadable(ctx, row, child, err)
		return
	}
	if served == nil {
		row.Inactive = append(row.Inactive, policies.Inactive{
			Rule:    "child-identity",
			Reason:  "child-identity/not-served",
			Message: "the cluster has no such resource; check its group and plural",
		})
		return
	}
	if r.Namespace != "" && !served.Namespaced {
		return
	}
	source := listing.Source{Resource: e.Resource.WithVersion(served.Version), Namespace: r.Namespace, MetadataOnly: true}
	ofKind := finding.Subject{APIVersion: source.Resource.GroupVersion().String(), Kind: served.Kind, Version: served.Version}
	census := newCensus(child)
	err = cluster.Each(ctx, r.Client, source, func(o *metav1.PartialObjectMetadata) error {
		if r.count(row, child, o) {
			r.report(row, ofKind.Of(o), census.check(o)...)
		}
		return nil
	})
	if err != nil {
		r.unreadable(ctx, row, child, err)
	}
}
