// Package registration turns a snapshot's routes into webhook entries and keeps them registered.
package registration

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/policies"
)

// ProbeLabel marks the dry-run Lease of the self-check. Its value is the registration's name.
const ProbeLabel = "statute.dev/self-check"

const probeName = "probe.statute.dev"

// Path is where a phase is served.
func Path(phase policies.Phase) string {
	if phase == policies.Mutating {
		return "/mutate"
	}
	return "/validate"
}

// ProbePath is where a phase's self-check is served.
func ProbePath(phase policies.Phase) string { return "/probe" + Path(phase) }

// Endpoint says how the API server reaches the webhook.
type Endpoint struct {
	// Name is the name of both configurations.
	Name string
	// URL is a base URL. Without one, Service is used.
	URL      string
	Service  admissionv1.ServiceReference
	CABundle []byte
}

func (e Endpoint) clientConfig(path string) admissionv1.WebhookClientConfig {
	if e.URL != "" {
		return admissionv1.WebhookClientConfig{URL: new(strings.TrimSuffix(e.URL, "/") + path), CABundle: e.CABundle}
	}
	e.Service.Path = &path
	return admissionv1.WebhookClientConfig{Service: &e.Service, CABundle: e.CABundle}
}

// Entry is a webhook of either phase. A mutating one has the same fields, and
// the right default for its one more.
type Entry = admissionv1.ValidatingWebhook

// Configuration is a webhook configuration of either phase.
type Configuration struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Webhooks        []Entry           `json:"webhooks"`
}

// role is what an entry is for, and the start of its name.
type role string

const (
	deny    role = "deny"
	observe role = "observe"
	edit    role = "edit"
	coarse  role = "coarse"
)

// shape is all that routes must agree on to share an entry.
type shape struct {
	role   role
	filter string
	// label and without are the route's, the latter joined by commas.
	label, without string
	// subresource separates /status, whose writes are the busiest.
	subresource bool
}

func shapesOf(phase policies.Phase, r policies.Route) []shape {
	filters := []shape{{role: deny, filter: r.Deny}, {role: observe, filter: r.Observe}}
	if phase == policies.Mutating {
		filters = []shape{{role: edit, filter: r.Edit}}
	}
	var shapes []shape
	for _, s := range filters {
		if s.label, s.without, s.subresource = r.Label, strings.Join(r.Without, ","), r.Subresource != ""; s.filter != "" {
			shapes = append(shapes, s)
		}
	}
	return shapes
}

// name holds no text from the config, since denials quote it.
func (s shape) name() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", s.filter, s.label, s.without))
	if s.subresource {
		return fmt.Sprintf("%s-status-%x.statute.dev", s.role, sum[:5])
	}
	return fmt.Sprintf("%s-%x.statute.dev", s.role, sum[:5])
}

// Builder builds one phase's configuration.
type Builder struct {
	Phase    policies.Phase
	Endpoint Endpoint
	// FailOpen gives the deny entries failurePolicy Ignore too.
	FailOpen bool
	// Rejected names the entries that the API server has refused.
	Rejected map[string]bool
}

func (b Builder) baseEntry(name, path string) Entry {
	return Entry{
		Name: name, ClientConfig: b.Endpoint.clientConfig(path),
		AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
		FailurePolicy: new(admissionv1.Ignore), MatchPolicy: new(admissionv1.Exact), TimeoutSeconds: new(int32(2)),
		NamespaceSelector: &metav1.LabelSelector{}, ObjectSelector: &metav1.LabelSelector{},
	}
}

func (b Builder) entry(s shape, routes []policies.Route, namespaces *metav1.LabelSelector) Entry {
	e := b.baseEntry(s.name(), Path(b.Phase))
	e.NamespaceSelector, e.Rules = namespaces, rulesFor(routes)
	if s.role == deny && !b.FailOpen {
		e.FailurePolicy = new(admissionv1.Fail)
	}
	if s.filter != "" && s.filter != "true" {
		e.MatchConditions = []admissionv1.MatchCondition{{Name: string(s.role), Expression: s.filter}}
	}
	if s.label != "" {
		required := []metav1.LabelSelectorRequirement{{Key: s.label, Operator: metav1.LabelSelectorOpExists}}
		for _, label := range routes[0].Without {
			required = append(required, metav1.LabelSelectorRequirement{Key: label, Operator: metav1.LabelSelectorOpDoesNotExist})
		}
		e.ObjectSelector.MatchExpressions = required
	}
	return e
}

func (b Builder) probe() Entry {
	e := b.baseEntry(probeName, ProbePath(b.Phase))
	e.ObjectSelector.MatchLabels = map[string]string{ProbeLabel: b.Endpoint.Name}
	e.Rules = []admissionv1.RuleWithOperations{{
		Operations: []admissionv1.OperationType{admissionv1.Create},
		Rule:       admissionv1.Rule{APIGroups: []string{"coordination.k8s.io"}, APIVersions: []string{"v1"}, Resources: []string{"leases"}},
	}}
	return e
}

// rulesFor writes as few rules as stay exact, because every write in the cluster is compared with each.
func rulesFor(routes []policies.Route) []admissionv1.RuleWithOperations {
	type key struct {
		group, version string
		create         bool
	}
	var order []key
	resources := map[key][]string{}
	for _, r := range routes {
		k := key{r.Resource.Group, r.Resource.Version, r.Create}
		if resources[k] == nil {
			order = append(order, k)
		}
		resources[k] = append(resources[k], strings.TrimSuffix(r.Resource.Resource+"/"+r.Subresource, "/"))
	}
	var rules []admissionv1.RuleWithOperations
	for _, k := range order {
		slices.Sort(resources[k])
		names, operations := slices.Compact(resources[k]), []admissionv1.OperationType{admissionv1.Update}
		if k.create {
			operations = []admissionv1.OperationType{admissionv1.Create, admissionv1.Update}
		}
		if n := len(rules) - 1; n >= 0 && k.version != "*" && rules[n].APIVersions[0] != "*" && rules[n].APIGroups[0] == k.group &&
			slices.Equal(rules[n].Resources, names) && slices.Equal(rules[n].Operations, operations) {
			rules[n].APIVersions = append(rules[n].APIVersions, k.version)
			continue
		}
		rules = append(rules, admissionv1.RuleWithOperations{
			Operations: operations,
			Rule:       admissionv1.Rule{APIGroups: []string{k.group}, APIVersions: []string{k.version}, Resources: names},
		})
	}
	return rules
}

func namespaceSelector(snapshot *policies.Snapshot) *metav1.LabelSelector {
	selector := snapshot.Config().NamespaceSelector()
	if excluded := snapshot.ExcludedNamespaces(); len(excluded) > 0 {
		selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{
			Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: excluded,
		})
	}
	return selector
}
