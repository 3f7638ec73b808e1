package policies

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/format"
)

// SystemNamespaces are those in which no built-in resource is intercepted. GKE flags a webhook that can.
func SystemNamespaces() []string { return []string{metav1.NamespaceSystem, "kube-node-lease"} }

func (s *Snapshot) outOfReach(builtIn bool) []string {
	if !builtIn {
		return s.excluded
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.excluded, SystemNamespaces()))))
}

// NamespaceSelector selects the namespaces in which a route's Deny, Observe and Edit filters apply.
func (s *Snapshot) NamespaceSelector(r Route) *metav1.LabelSelector {
	selector := s.Config.NamespaceSelector()
	if excluded := s.outOfReach(r.BuiltIn); len(excluded) > 0 {
		selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{
			Key:      "kubernetes.io/metadata.name",
			Operator: metav1.LabelSelectorOpNotIn,
			Values:   slices.Clone(excluded),
		})
	}
	return selector
}

func builtinVersions(group string) []string {
	switch group {
	case "", "apps", "batch", "policy", "networking.k8s.io", "rbac.authorization.k8s.io", "discovery.k8s.io", "apiextensions.k8s.io":
		return []string{"v1"}
	case "autoscaling":
		return []string{"v1", "v2"}
	}
	// The rule reads only metadata, which is the same in every version.
	return []string{anyVersion}
}

// builtinSubresources lists the ways in which a built-in kind's labels can be changed.
func builtinSubresources(resource schema.GroupResource) []string {
	switch name := resource.String(); {
	case name == "namespaces":
		return []string{"", "status", "finalize"}
	case name == "configmaps", name == "secrets", name == "serviceaccounts", strings.HasSuffix(name, ".rbac.authorization.k8s.io"):
		return []string{""}
	}
	return []string{"", "status"}
}

// family is the policies that guard one kind by overlapping labels.
type family struct {
	labels   []string
	bindings []binding
}

// byLabels keeps unrelated policies apart, so that an object pays only for the policy whose label it has.
func byLabels(bindings []binding) []family {
	var families []family
	for _, b := range bindings {
		next := family{labels: format.Strings(b.policy.rules.ChildIdentity.Labels), bindings: []binding{b}}
		families = slices.DeleteFunc(families, func(f family) bool {
			overlaps := slices.ContainsFunc(f.labels, func(label string) bool { return slices.Contains(next.labels, label) })
			if overlaps {
				next = family{slices.Concat(f.labels, next.labels), slices.Concat(f.bindings, next.bindings)}
			}
			return overlaps
		})
		slices.Sort(next.labels)
		next.labels = slices.Compact(next.labels)
		families = append(families, next)
	}
	return families
}

// isSelectedByLabel reports whether an objectSelector can pick out the objects that a binding guards.
func isSelectedByLabel(b binding) bool {
	return b.child && len(b.policy.rules.ChildIdentity.Annotations) == 0
}
