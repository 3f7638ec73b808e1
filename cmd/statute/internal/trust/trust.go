// Package trust says which readers can trust each CRD, and what would cure the rest.
package trust

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/policies"
)

// OfSchema judges a CRD by its schema alone.
func OfSchema(inspector policies.Inspector) []policies.Trust {
	return inspector.Trust(func(string) policies.Usage { return policies.Usage{} })
}

// OfStored also goes by what the controller has written into the stored objects.
// If they cannot be listed, it returns the schema's verdict with the error.
func OfStored(ctx context.Context, client *cluster.Client, inspector policies.Inspector) ([]policies.Trust, error) {
	var failure error
	all := inspector.Trust(func(version string) policies.Usage {
		usage, err := Observe(ctx, client, inspector, version)
		failure = cmp.Or(failure, err)
		return usage
	})
	return all, failure
}

// Observe reads a CRD's objects through one version.
func Observe(ctx context.Context, client *cluster.Client, inspector policies.Inspector, version string) (usage policies.Usage, err error) {
	source := listing.Source{Resource: inspector.CRD().GroupResource().WithVersion(version)}
	err = cluster.Each(ctx, client, source, func(o *unstructured.Unstructured) error {
		inspector.Observe(&usage, version, o.Object)
		return nil
	})
	return usage, err
}

// Distinct drops each CRD that equals an earlier one, as far as Statute looks at it.
func Distinct(crds []policies.CRD) []policies.CRD {
	seen := map[schema.GroupResource][]policies.CRD{}
	return slices.DeleteFunc(crds, func(crd policies.CRD) bool {
		name := crd.GroupResource()
		isCopy := slices.ContainsFunc(seen[name], crd.ReadsLike)
		if !isCopy {
			seen[name] = append(seen[name], crd)
		}
		return isCopy
	})
}
