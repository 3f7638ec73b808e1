package registration

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/policies/filters"
)

func TestEveryResourceIsRegisteredWithinTheBudget(t *testing.T) {
	refused := map[string]bool{"deny0": true}
	for name, test := range map[string]struct {
		builder                  Builder
		filters, padding         int
		wantFailing, wantDemoted int
	}{
		"equal match conditions share their webhooks": {filters: 1, wantFailing: 1},
		"fail-open has no Fail webhook":               {builder: Builder{FailOpen: true}, filters: 1},
		"too many match conditions go coarse":         {filters: 100, wantFailing: 49, wantDemoted: 51},
		"so do too many bytes":                        {filters: 10, padding: 90_000, wantFailing: 8, wantDemoted: 20},
		"and a match condition too long to parse":     {filters: 1, padding: 100_000, wantDemoted: 100},
		"a refused webhook stops no other one":        {builder: Builder{Rejected: refused}, filters: 4, wantFailing: 3, wantDemoted: 25},
	} {
		t.Run(name, func(t *testing.T) {
			var routes []filters.Route
			for i := range 100 {
				routes = append(routes, filters.Route{
					Resource: schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: fmt.Sprint("r", i)}, Create: true,
					Deny: fmt.Sprint("deny", i%test.filters, strings.Repeat(" ", test.padding)), Observe: fmt.Sprint("observe", i%test.filters),
				})
			}
			built, demoted := test.builder.Build(routes)
			failing := 0
			var registered []string
			for _, e := range built.Webhooks {
				if *e.FailurePolicy == admissionv1.Fail {
					failing++
					if len(e.MatchConditions) != 1 {
						t.Errorf("%s fails closed without a match condition", e.Name)
					}
				}
				registered = append(registered, e.Rules[0].Resources...)
			}
			data, _ := json.Marshal(built)
			if failing != test.wantFailing || len(demoted) != test.wantDemoted || len(built.Webhooks) > maxWebhooks || len(data) > maxBytes {
				t.Errorf("%d webhooks, %d of them Fail, in %d bytes; %d resources demoted", len(built.Webhooks), failing, len(data), len(demoted))
			}
			for _, r := range routes {
				if !slices.Contains(registered, r.Resource.Resource) {
					t.Errorf("%s is not registered", r.Resource.Resource)
				}
			}
		})
	}
}

func TestPastTheBudgetAChildKeepsItsSelector(t *testing.T) {
	var routes []filters.Route
	for i := range 80 {
		routes = append(routes, filters.Route{
			Resource: schema.GroupVersionResource{Version: "v1", Resource: "configmaps"},
			BuiltIn:  true,
			Label:    fmt.Sprint("label", i),
			Deny:     "deny",
			Observe:  "observe",
		})
	}
	built, demoted := Builder{}.Build(routes)
	selected := map[string]bool{}
	for _, e := range built.Webhooks {
		if e.Name != probeName && len(e.ObjectSelector.MatchExpressions) == 0 {
			t.Fatalf("%s gets every ConfigMap", e.Name)
		} else if e.Name != probeName {
			selected[e.ObjectSelector.MatchExpressions[0].Key] = true
		}
	}
	if len(selected) != len(routes) || len(built.Webhooks) > maxWebhooks || demoted == nil {
		t.Errorf("%d labels in %d webhooks; demoted: %v", len(selected), len(built.Webhooks), demoted)
	}
}
