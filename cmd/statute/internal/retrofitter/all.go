package retrofitter

import (
	"context"
	"slices"

	"github.com/statute-dev/statute/cmd/statute/internal/trust"
	"github.com/statute-dev/statute/retrofit"
)

// Curable names the CRDs that have the retrofit or should, and those whose remedy it is.
// It passes over a kind of which nothing shows that a controller reports on it.
func (r *Retrofitter) Curable(ctx context.Context) ([]string, error) {
	crds, err := r.Client.CRDs(ctx, r.Config)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, crd := range crds {
		setup := crd.Retrofit()
		wanted := crd.IsRetrofitted() || setup.Progress() == retrofit.Missing
		if bySchema, _ := trust.Assess(ctx, nil, setup); setup.Progress() == "" && slices.ContainsFunc(bySchema, trust.Line.NeedsRetrofit) {
			all, err := trust.Assess(ctx, r.Client, setup)
			if err != nil {
				return nil, err
			}
			wanted = slices.ContainsFunc(all, func(l trust.Line) bool {
				return l.NeedsRetrofit() && (l.Objects > 0 || crd.Health(l.Version).IsKnown())
			})
		}
		if wanted {
			names = append(names, crd.GroupResource().String())
		}
	}
	return names, nil
}

// Undoable names the CRDs that have any trace of the retrofit.
func (r *Retrofitter) Undoable(ctx context.Context) ([]string, error) {
	crds, err := r.Client.CRDs(ctx, r.Config)
	if err != nil {
		return nil, err
	}
	names, err := r.Granted(ctx)
	for _, crd := range crds {
		if setup := crd.Retrofit(); setup.Progress() != "" || setup.HasLabel() {
			names = append(names, crd.GroupResource().String())
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}
