package registration

import (
	"context"
	"slices"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/policies/filters"
)

// refusedAmong finds by dry runs the routes that this process may not register, such as that of a CRD in one of Kubernetes' own groups.
func (r *Registrar) refusedAmong(ctx context.Context, state *Stored, routes []filters.Route) []filters.Route {
	if len(routes) == 0 || !r.isRefused(ctx, state, routes) {
		return nil
	}
	if len(routes) == 1 {
		return slices.Clone(routes)
	}
	half := len(routes) / 2
	return append(r.refusedAmong(ctx, state, routes[:half]), r.refusedAmong(ctx, state, routes[half:])...)
}

func (r *Registrar) isRefused(ctx context.Context, state *Stored, routes []filters.Route) bool {
	trial := r.Builder.baseWebhook("trial.statute.dev", Path(r.Builder.Phase))
	trial.Rules = rulesFor(routes)
	_, err := r.Live.Replace(ctx, state, []Webhook{trial}, metav1.DryRunAll)
	return apierrors.IsForbidden(err)
}

// leaveOutRefused reports whether it found a route to do without, so that one cannot hold back all others.
func (r *Registrar) leaveOutRefused(ctx context.Context, log logr.Logger, state *Stored, routes []filters.Route, refusal error) bool {
	if r.isRefused(ctx, state, nil) {
		// The problem is in what all webhooks share.
		return false
	}
	found := r.refusedAmong(ctx, state, routes)
	for _, route := range found {
		log.Error(refusal, "may not register a resource, and leaves it out", "resource", route.Resource.GroupResource().String(), "subresource", route.Subresource)
	}
	r.Metrics.RegistrationErrors.WithLabelValues(string(r.Builder.Phase)).Add(float64(len(found)))
	r.refused, r.refusedAt = append(r.refused, found...), time.Now()
	return found != nil
}

// retryRefused reports whether some route is no longer refused, as after the fence has caught up with an upgrade.
func (r *Registrar) retryRefused(ctx context.Context, state *Stored) bool {
	if len(r.refused) == 0 || time.Since(r.refusedAt) < retryDelay*time.Duration(len(r.refused)) {
		return false
	}
	before := len(r.refused)
	r.refused, r.refusedAt = r.refusedAmong(ctx, state, r.refused), time.Now()
	return len(r.refused) < before
}

// allowed leaves out the routes that are refused, and those that need no webhook in this phase.
func (r *Registrar) allowed(routes []filters.Route) []filters.Route {
	return slices.DeleteFunc(slices.Clone(routes), func(route filters.Route) bool {
		return shapesOf(r.Builder.Phase, route) == nil || slices.ContainsFunc(r.refused, func(refused filters.Route) bool {
			return refused.Resource == route.Resource && refused.Subresource == route.Subresource
		})
	})
}
