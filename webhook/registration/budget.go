package registration

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sort"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/filters"
)

// Every write in the cluster pays for every webhook, and a large configuration takes seconds to apply.
const (
	maxWebhooks = 100
	maxBytes    = 768_000
	// maxCondition is the limit of the API server's CEL parser.
	maxCondition = 100_000
)

// class is the routes that need the same webhooks. They fit or go coarse together.
type class struct {
	shapes []shape
	routes []filters.Route
}

func (c class) isByLabel() bool { return c.shapes[0].label != "" }

// rank puts first what would cost most to send without match conditions, or lose most by failing open.
// A child that is selected by label costs least, since it keeps its selector.
func (c class) rank() int {
	switch {
	case c.isByLabel():
		return 3
	case c.shapes[0].builtIn:
		return 0
	case c.shapes[0].role == deny:
		return 1
	}
	return 2
}

// Build returns the configuration, and the resources that it sends without match conditions
// and fail-open because their match conditions did not fit or were refused.
func (b Builder) Build(routes []filters.Route) (Configuration, []string) {
	kept, demoted := b.classes(routes)
	// Each label needs a webhook for its selector. If those alone are too many, nothing else gives way to them.
	tooManyLabels := len(b.configuration(nil, slices.Concat(demoted, kept), false).Webhooks) > maxWebhooks
	build := func(n int, separate bool) (Configuration, bool) {
		config := b.configuration(kept[:n], slices.Concat(demoted, kept[n:]), separate)
		canShrink := !tooManyLabels || n > 0 && kept[n-1].isByLabel()
		if len(config.Webhooks) > maxWebhooks && (separate || canShrink) {
			return config, false
		}
		data, err := json.Marshal(config)
		return config, err == nil && len(data) <= maxBytes
	}
	n := len(kept)
	config, fits := build(n, true)
	if !fits {
		// Letting /status share a webhook with an equal match condition loses nothing, so that goes first.
		n = sort.Search(len(kept), func(n int) bool {
			_, fits := build(n+1, false)
			return !fits
		})
		config, _ = build(n, false)
	}
	unfiltered := map[string]bool{}
	for _, c := range slices.Concat(demoted, kept[n:]) {
		for _, r := range c.routes {
			unfiltered[r.Resource.GroupResource().String()] = true
		}
	}
	return config, slices.Sorted(maps.Keys(unfiltered))
}

func (b Builder) classes(routes []filters.Route) (kept, demoted []class) {
	type key struct{ first, last shape }
	var all []class
	index := map[key]int{}
	for _, r := range routes {
		shapes := shapesOf(b.Phase, r)
		if shapes == nil {
			continue
		}
		k := key{shapes[0], shapes[len(shapes)-1]}
		if _, known := index[k]; !known {
			index[k] = len(all)
			all = append(all, class{shapes: shapes})
		}
		all[index[k]].routes = append(all[index[k]].routes, r)
	}
	slices.SortStableFunc(all, func(x, y class) int {
		return cmp.Or(cmp.Compare(x.rank(), y.rank()), cmp.Compare(x.shapes[0].label, y.shapes[0].label), cmp.Compare(len(y.routes), len(x.routes)))
	})
	for _, c := range all {
		if slices.ContainsFunc(c.shapes, func(s shape) bool { return len(s.condition) > maxCondition || b.Rejected[s.condition] }) {
			demoted = append(demoted, c)
		} else {
			kept = append(kept, c)
		}
	}
	return kept, demoted
}

// coarsened is the one fail-open webhook without a match condition that takes the place of a class's. The retrofit keeps a path of its own.
func (c class) coarsened() []shape {
	var shapes []shape
	for _, s := range c.shapes {
		s.condition = ""
		if s.role != retrofitRole {
			s.role = coarse
		}
		shapes = append(shapes, s)
	}
	return slices.Compact(shapes)
}

func (b Builder) configuration(kept, demoted []class, separate bool) Configuration {
	var order []shape
	shared := map[shape][]filters.Route{}
	share := func(shapes []shape, routes []filters.Route) {
		for _, s := range shapes {
			s.subresource = s.subresource && (separate || !s.builtIn)
			if shared[s] == nil {
				order = append(order, s)
			}
			shared[s] = append(shared[s], routes...)
		}
	}
	for _, c := range kept {
		share(c.shapes, c.routes)
	}
	for _, c := range demoted {
		share(c.coarsened(), c.routes)
	}
	config := Configuration{
		TypeMeta: metav1.TypeMeta{APIVersion: registrationv1.SchemeGroupVersion.String(), Kind: "ValidatingWebhookConfiguration"},
		Metadata: metav1.ObjectMeta{Name: b.Endpoint.Name},
		Webhooks: []Webhook{b.probe()},
	}
	if b.Phase == policies.Mutating {
		config.Kind = "MutatingWebhookConfiguration"
	}
	parts := map[purpose]int{}
	for _, s := range order {
		config.Webhooks = append(config.Webhooks, b.webhook(s, parts[s.purpose], shared[s]))
		parts[s.purpose]++
	}
	slices.SortFunc(config.Webhooks, func(x, y Webhook) int { return cmp.Compare(x.Name, y.Name) })
	return config
}
