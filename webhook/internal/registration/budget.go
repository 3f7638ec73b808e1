package registration

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/policies"
)

// Every write in the cluster pays for every entry, and a large configuration takes seconds to apply.
const (
	maxEntries = 50
	maxBytes   = 512_000
	// maxFilter is under the limit of the API server's CEL parser.
	maxFilter = 95_000
)

// class is the routes that need the same entries. They fit or go coarse together.
type class struct {
	shapes []shape
	routes []policies.Route
}

// rank puts first what would cost most to send unfiltered, or lose most by failing open.
func (c class) rank() int {
	switch {
	case !c.routes[0].Create && c.routes[0].Subresource == "", c.shapes[0].label != "":
		return 0
	case c.shapes[0].role == deny:
		return 1
	}
	return 2
}

// Build returns the configuration, and the resources that it sends unfiltered
// and fail-open because their filters did not fit or were refused.
func (b Builder) Build(snapshot *policies.Snapshot, routes []policies.Route) (Configuration, []string) {
	kept, demoted := b.classes(routes)
	namespaces := namespaceSelector(snapshot)
	build := func(n int, separate bool) (Configuration, bool) {
		config := b.configuration(kept[:n], slices.Concat(demoted, kept[n:]), separate, namespaces)
		if len(config.Webhooks) > maxEntries {
			return config, false
		}
		data, err := json.Marshal(config)
		return config, err == nil && len(data) <= maxBytes
	}
	n := len(kept)
	config, fits := build(n, true)
	if !fits {
		// Letting /status share an entry with an equal filter loses nothing, so that goes first.
		for low := 0; low < n; {
			middle := (low + n + 1) / 2
			if _, fits := build(middle, false); fits {
				low = middle
			} else {
				n = middle - 1
			}
		}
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

func (b Builder) classes(routes []policies.Route) (kept, demoted []class) {
	var all []class
	index := map[[2]shape]int{}
	for _, r := range routes {
		shapes := shapesOf(b.Phase, r)
		if shapes == nil {
			continue
		}
		key := [2]shape{shapes[0], shapes[len(shapes)-1]}
		if _, ok := index[key]; !ok {
			index[key], all = len(all), append(all, class{shapes: shapes})
		}
		all[index[key]].routes = append(all[index[key]].routes, r)
	}
	slices.SortStableFunc(all, func(x, y class) int {
		return cmp.Or(cmp.Compare(x.rank(), y.rank()), cmp.Compare(len(y.routes), len(x.routes)))
	})
	for _, c := range all {
		if slices.ContainsFunc(c.shapes, b.refused) {
			demoted = append(demoted, c)
		} else {
			kept = append(kept, c)
		}
	}
	return kept, demoted
}

func (b Builder) refused(s shape) bool {
	merged := s
	merged.subresource = false
	return len(s.filter) > maxFilter || b.Rejected[s.name()] || b.Rejected[merged.name()]
}

func (b Builder) configuration(kept, demoted []class, separate bool, namespaces *metav1.LabelSelector) Configuration {
	shared := map[shape][]policies.Route{}
	for _, c := range kept {
		for _, s := range c.shapes {
			s.subresource = s.subresource && separate
			shared[s] = append(shared[s], c.routes...)
		}
	}
	for _, c := range demoted {
		s := shape{role: coarse, subresource: c.shapes[0].subresource}
		shared[s] = append(shared[s], c.routes...)
	}
	config := Configuration{
		TypeMeta: metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "ValidatingWebhookConfiguration"},
		Metadata: metav1.ObjectMeta{Name: b.Endpoint.Name}, Webhooks: []Entry{b.probe()},
	}
	if b.Phase == policies.Mutating {
		config.Kind = "MutatingWebhookConfiguration"
	}
	for s, routes := range shared {
		config.Webhooks = append(config.Webhooks, b.entry(s, routes, namespaces))
	}
	slices.SortFunc(config.Webhooks, func(x, y Entry) int { return cmp.Compare(x.Name, y.Name) })
	return config
}
