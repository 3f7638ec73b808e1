package scan

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/cluster"
	"github.com/statute-dev/statute/internal/finding"
	"github.com/statute-dev/statute/policies"
)

// children lists the kinds of child to scan. With CRD names, only those of their policies count.
func (s *Scanner) children(all, chosen []policies.CRD) []policies.Enrolment {
	wanted := map[string]bool{}
	for _, crd := range chosen {
		wanted[s.Config.Inspector(crd).Enrolment().Policy] = true
	}
	return slices.DeleteFunc(s.Config.Snapshot(all, nil).Enrolments(), func(e policies.Enrolment) bool {
		return !e.Child || len(s.Names) > 0 && !wanted[e.Policy]
	})
}

// scanChildren reads metadata only, which is all that identity needs.
func (r *run) scanChildren(ctx context.Context, e policies.Enrolment) {
	conventions := r.Config.PolicyConventions(e.Policy)
	row := r.start(e, conventions)
	served, err := r.discover(e.Resource)
	if err != nil {
		r.unreadable(ctx, row, err)
		return
	}
	if served == nil {
		row.Inactive = append(row.Inactive, policies.Inactive{
			Rule: "child-identity", Reason: "child-identity/not-served", Message: "the cluster has no such resource; check its group and plural",
		})
		return
	}
	if r.Namespace != "" && !served.Namespaced {
		return
	}
	identities := newIdentities(conventions, row.keys)
	client := r.Client.Metadata.Resource(e.Resource.WithVersion(served.Version)).Namespace(r.Namespace)
	if err := cluster.Each(ctx, client.List, metav1.ListOptions{Limit: pageSize}, func(o *metav1.PartialObjectMetadata) {
		if !r.count(row, conventions, o.Namespace) {
			return
		}
		for _, remark := range identities.add(o) {
			r.report(row, finding.Finding{Kind: served.Kind, Version: served.Version, Namespace: o.Namespace, Name: o.Name}.With(remark))
		}
	}); err != nil {
		r.unreadable(ctx, row, err)
	}
}

// discover asks about one group only, since a broken aggregated API fails a full discovery.
func (r *run) discover(resource schema.GroupResource) (*metav1.APIResource, error) {
	groups, err := r.groups()
	if err != nil {
		return nil, err
	}
	for _, group := range groups.Groups {
		if group.Name != resource.Group {
			continue
		}
		for _, version := range group.Versions {
			list, err := r.Client.Discovery.ServerResourcesForGroupVersion(version.GroupVersion)
			if err != nil {
				return nil, err
			}
			for _, served := range list.APIResources {
				if served.Version = version.Version; served.Name == resource.Resource {
					return &served, nil
				}
			}
		}
	}
	return nil, nil
}
