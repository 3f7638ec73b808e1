package retrofit

import (
	"context"
	"slices"

	"github.com/statute-dev/statute/internal/trust"
	"github.com/statute-dev/statute/policies"
)

// All names the CRDs that have the retrofit or should, and with curable also those whose cure it is.
func (r *Retrofitter) All(ctx context.Context, curable bool) ([]string, error) {
	crds, err := r.Client.CRDs(ctx, r.Config)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, crd := range crds {
		inspector := r.Config.Inspector(crd)
		state, concerned := inspector.Retrofit()
		wanted := concerned && (!curable || state.Version != "" || state.State == policies.RetrofitMissing)
		if !concerned && curable && slices.ContainsFunc(trust.OfSchema(inspector), isCurable) {
			all, err := trust.OfStored(ctx, r.Client, crd, inspector)
			if err != nil {
				return nil, err
			}
			wanted = slices.ContainsFunc(all, isCurable)
		}
		if wanted {
			names = append(names, crd.GroupResource().String())
		}
	}
	return names, nil
}

func isCurable(t policies.Trust) bool { return t.Cure == policies.CureRetrofit }
