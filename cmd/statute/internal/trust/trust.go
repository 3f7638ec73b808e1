// Package trust says which readers can trust each CRD, and what would help the others.
package trust

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/retrofit"
)

// Assess has a line for each served version that declares a status. With a client, it also goes by what
// the controller has written into the stored objects. If they cannot be listed, the lines come with the error.
func Assess(ctx context.Context, client *cluster.Client, setup retrofit.Setup) (lines []Line, failure error) {
	for _, v := range setup.Schemas {
		if v.Served && v.StatusDeclared {
			usage, err := Observe(ctx, client, setup, v.Name)
			failure = cmp.Or(failure, err)
			lines = append(lines, lineOf(setup, v, usage))
		}
	}
	return lines, failure
}

// Observe reads a CRD's objects through one version. Without a client it sees none.
func Observe(ctx context.Context, client *cluster.Client, setup retrofit.Setup, version string) (usage retrofit.Usage, err error) {
	if client == nil {
		return usage, nil
	}
	err = cluster.Each(ctx, client, listing.Source{Resource: setup.GroupResource().WithVersion(version)}, func(o *unstructured.Unstructured) error {
		setup.Observe(&usage, version, o.Object)
		return nil
	})
	return usage, err
}

// Distinct drops each CRD that would get the same advice as an earlier one of its name.
func Distinct(resources []config.Resource) []config.Resource {
	seen := map[string][]config.Resource{}
	return slices.DeleteFunc(resources, func(r config.Resource) bool {
		isCopy := slices.ContainsFunc(seen[r.Name()], func(other config.Resource) bool {
			return r.Keeper == other.Keeper && r.Converts == other.Converts && reflect.DeepEqual(r.Schemas, other.Schemas) &&
				r.Retrofit().Wish() == other.Retrofit().Wish()
		})
		if !isCopy {
			seen[r.Name()] = append(seen[r.Name()], r)
		}
		return isCopy
	})
}
