package registration

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/filters"
)

func TestDrift(t *testing.T) {
	route := func(resource, condition string) filters.Route {
		return filters.Route{Resource: schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: resource}, Deny: condition}
	}
	build := func(b Builder, excluded []string, routes ...filters.Route) Configuration {
		b.Endpoint.URL = cmp.Or(b.Endpoint.URL, "https://statute")
		for i := range routes {
			routes[i].Namespaces = *filters.Scope{Config: ruletest.Config(t, ""), Excluded: excluded}.Selector(false)
		}
		built, _ := b.Build(routes)
		return built
	}
	a, b := route("as", "x"), route("bs", "x")
	extended := build(Builder{Endpoint: Endpoint{CABundle: []byte("CA")}}, nil, a, b)
	extended.Webhooks[0].NamespaceSelector.MatchExpressions = []metav1.LabelSelectorRequirement{{Key: "platform", Operator: metav1.LabelSelectorOpExists}}
	for name, test := range map[string]struct {
		stored Configuration
		want   string
	}{
		"a CA and a platform's expression": {extended, "false []"},
		"a resource is lacking":            {build(Builder{}, nil, a), "true [bs.example.com]"},
		"one is left over":                 {build(Builder{}, nil, a, b, route("cs", "x")), "true []"},
		"another filter":                   {build(Builder{}, nil, route("as", "y"), route("bs", "y")), "true [as.example.com bs.example.com]"},
		"no match condition sends all":     {build(Builder{Rejected: map[string]bool{"x": true}}, nil, a, b), "true []"},
		"it fails open":                    {build(Builder{FailOpen: true}, nil, a, b), "true []"},
		"a namespace is left out":          {build(Builder{}, []string{"shop"}, a, b), "true [as.example.com bs.example.com]"},
		"another address":                  {build(Builder{Endpoint: Endpoint{URL: "https://other"}}, nil, a, b), "true [as.example.com bs.example.com leases.coordination.k8s.io]"},
	} {
		drift := stateOf(test.stored).DriftFrom(Wanted(build(Builder{}, nil, a, b)))
		var unsent []string
		for resource := range drift.Unsent {
			unsent = append(unsent, resource.String())
		}
		slices.Sort(unsent)
		if got := fmt.Sprint(drift.Stale, unsent); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}
