// Package registration turns a snapshot's routes into webhooks and keeps them registered.
package registration

import (
	"crypto/sha256"
	"fmt"
	"strings"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/filters"
)

// ProbeLabel marks the self-check's Lease and the uninstall guard's ConfigMap. Its value is the registration's name.
const ProbeLabel = "statute.dev/self-check"

const probeName = "probe.statute.dev"

// RetrofitPath is where the retrofit is served on its own.
const RetrofitPath = "/stamp"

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
	Service  registrationv1.ServiceReference
	CABundle []byte
	// Token ends the path of each webhook that evaluates writes. It may be empty.
	Token string
}

func (e Endpoint) clientConfig(path string) registrationv1.WebhookClientConfig {
	if e.URL != "" {
		return registrationv1.WebhookClientConfig{URL: new(strings.TrimSuffix(e.URL, "/") + path), CABundle: e.CABundle}
	}
	e.Service.Path = &path
	return registrationv1.WebhookClientConfig{Service: &e.Service, CABundle: e.CABundle}
}

// Webhook is a webhook of either phase. A mutating one has the same fields, and
// the right default for its one more.
type Webhook = registrationv1.ValidatingWebhook

// Configuration is a webhook configuration of either phase.
type Configuration struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Webhooks        []Webhook         `json:"webhooks"`
}

// role is what a webhook is for, and the start of its name. Mutating webhooks are called in the order of their names.
type role string

const (
	deny         role = "deny"
	observe      role = "observe"
	edit         role = "edit"
	retrofitRole role = "stamp"
	coarse       role = "coarse"
)

// shape is all that routes must agree on to share a webhook.
type shape struct {
	purpose
	condition string
}

// purpose is the part of a shape that a change of options or of CRDs leaves alone.
type purpose struct {
	role role
	// label and without are the route's, the latter joined by commas.
	label, without string
	// subresource separates /status, whose writes are the busiest.
	subresource     bool
	builtIn, ofCRDs bool
}

func shapesOf(phase policies.Phase, r filters.Route) []shape {
	at := purpose{
		label:       r.Label,
		without:     strings.Join(r.Without, ","),
		subresource: r.Subresource != "",
		builtIn:     r.BuiltIn,
		ofCRDs:      r.Create && r.Resource.Group == "apiextensions.k8s.io",
	}
	var shapes []shape
	add := func(role role, condition string) {
		if condition != "" {
			at.role = role
			shapes = append(shapes, shape{at, condition})
		}
	}
	if phase == policies.Mutating {
		add(edit, r.Edit)
		add(retrofitRole, r.Everywhere)
	} else {
		add(deny, r.Deny)
		add(observe, r.Observe)
	}
	return shapes
}

// name holds no text from the config, since denials quote it. It changes with the
// namespaceSelector, so that whatever else a stored webhook's selector has is a platform's.
// It does not change with the match condition, so that another manager's caBundle stays with its webhook.
func (p purpose) name(part int, namespaces *metav1.LabelSelector) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %t %t %d %s", p.label, p.without, p.builtIn, p.ofCRDs, part, namespaces))
	if p.subresource {
		return fmt.Sprintf("%s-status-%x.statute.dev", p.role, sum[:5])
	}
	return fmt.Sprintf("%s-%x.statute.dev", p.role, sum[:5])
}

// Builder builds one phase's configuration.
type Builder struct {
	Phase    policies.Phase
	Endpoint Endpoint
	// FailOpen gives the deny webhooks failurePolicy Ignore too.
	FailOpen bool
	// Rejected has the match conditions that the API server has refused.
	Rejected map[string]bool
}

func (b Builder) baseWebhook(name, path string) Webhook {
	return Webhook{
		Name:                    name,
		ClientConfig:            b.Endpoint.clientConfig(path),
		AdmissionReviewVersions: []string{"v1"},
		SideEffects:             new(registrationv1.SideEffectClassNone),
		FailurePolicy:           new(registrationv1.Ignore),
		MatchPolicy:             new(registrationv1.Exact),
		TimeoutSeconds:          new(int32(2)),
		NamespaceSelector:       &metav1.LabelSelector{},
		ObjectSelector:          &metav1.LabelSelector{},
	}
}

// webhook builds one of the webhooks of a purpose, which has several only if one match condition would be too long.
func (b Builder) webhook(s shape, part int, routes []filters.Route) Webhook {
	path, namespaces := Path(b.Phase), routes[0].Namespaces.DeepCopy()
	if s.role == retrofitRole {
		// The default of status reaches every namespace, so the retrofit must too.
		path, namespaces = RetrofitPath, &metav1.LabelSelector{}
	}
	e := b.baseWebhook(s.name(part, namespaces), strings.TrimSuffix(path+"/"+b.Endpoint.Token, "/"))
	e.NamespaceSelector = namespaces
	e.ObjectSelector = objectSelector(routes[0])
	e.Rules = rulesFor(routes)
	if s.role == deny && !b.FailOpen {
		e.FailurePolicy = new(registrationv1.Fail)
	}
	if s.condition != "" {
		e.MatchConditions = []registrationv1.MatchCondition{{Name: string(s.role), Expression: s.condition}}
	}
	return e
}

func (b Builder) probe() Webhook {
	e := b.baseWebhook(probeName, ProbePath(b.Phase))
	e.NamespaceSelector = probeNamespaces()
	e.ObjectSelector.MatchLabels = map[string]string{ProbeLabel: b.Endpoint.Name}
	add := func(group, resource string) {
		e.Rules = append(e.Rules, registrationv1.RuleWithOperations{
			Operations: []registrationv1.OperationType{registrationv1.Create},
			Rule:       registrationv1.Rule{APIGroups: []string{group}, APIVersions: []string{"v1"}, Resources: []string{resource}},
		})
	}
	add("coordination.k8s.io", "leases")
	if b.Phase == policies.Validating {
		add("", "configmaps")
	}
	return e
}

func probeNamespaces() *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
		{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: filters.SystemNamespaces()},
	}}
}
