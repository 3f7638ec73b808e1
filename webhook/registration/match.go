package registration

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/policies/filters"
)

func objectSelector(r filters.Route) *metav1.LabelSelector {
	selector := &metav1.LabelSelector{}
	if r.Label != "" {
		selector.MatchExpressions = []metav1.LabelSelectorRequirement{{Key: r.Label, Operator: metav1.LabelSelectorOpExists}}
	}
	for _, label := range r.Without {
		selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{Key: label, Operator: metav1.LabelSelectorOpDoesNotExist})
	}
	return selector
}

// rulesFor writes as few rules as stay exact, because every write in the cluster is compared with each.
func rulesFor(routes []filters.Route) []registrationv1.RuleWithOperations {
	type key struct {
		group, version string
		create         bool
	}
	resources := map[key][]string{}
	for _, r := range routes {
		k := key{r.Resource.Group, r.Resource.Version, r.Create}
		resources[k] = append(resources[k], strings.TrimSuffix(r.Resource.Resource+"/"+r.Subresource, "/"))
	}
	var rules []registrationv1.RuleWithOperations
	for _, k := range slices.SortedFunc(maps.Keys(resources), func(a, b key) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }) {
		slices.Sort(resources[k])
		rule := registrationv1.RuleWithOperations{
			Operations: []registrationv1.OperationType{registrationv1.Update},
			Rule:       registrationv1.Rule{APIGroups: []string{k.group}, APIVersions: []string{k.version}, Resources: slices.Compact(resources[k])},
		}
		if k.create {
			rule.Operations = []registrationv1.OperationType{registrationv1.Create, registrationv1.Update}
		}
		if last := len(rules) - 1; last >= 0 && differInVersionOnly(rules[last], rule) {
			rules[last].APIVersions = append(rules[last].APIVersions, k.version)
		} else {
			rules = append(rules, rule)
		}
	}
	return rules
}

func differInVersionOnly(a, b registrationv1.RuleWithOperations) bool {
	return a.APIVersions[0] != "*" && b.APIVersions[0] != "*" && a.APIGroups[0] == b.APIGroups[0] &&
		slices.Equal(a.Resources, b.Resources) && slices.Equal(a.Operations, b.Operations)
}
