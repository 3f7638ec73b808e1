package registration

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strings"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/internal/managed"
	"github.com/statute-dev/statute/webhook/certs"
)

// Stored is what is kept of a stored configuration.
type Stored struct {
	UID             types.UID
	Generation      int64
	ResourceVersion string
	// Trust is nil while the configuration has none of Statute's webhooks.
	Trust *certs.Trust
	// Address is the host and port of a registered URL.
	Address string
	// Injected is true if cert-manager or OpenShift is asked to fill in the CA.
	Injected bool
	// Retrofitted has the resources that a webhook sends to the retrofit.
	Retrofitted map[schema.GroupResource]bool

	webhooks map[string]gist
	tokens   sets.Set[string]
	// held names the webhooks that server-side apply cannot remove, because another manager owns part of them.
	held []string
}

func stateOf(stored Configuration) *Stored {
	state := &Stored{
		UID:             stored.Metadata.UID,
		Generation:      stored.Metadata.Generation,
		ResourceVersion: stored.Metadata.ResourceVersion,
		Retrofitted:     map[schema.GroupResource]bool{},
		webhooks:        map[string]gist{},
		tokens:          sets.New(string(stored.Metadata.UID)),
	}
	for key := range stored.Metadata.Annotations {
		state.Injected = state.Injected || strings.HasPrefix(key, "cert-manager.io/inject-") || strings.HasSuffix(key, ".openshift.io/inject-cabundle")
	}
	owners := managed.Owners(stored.Metadata.ManagedFields)
	for _, e := range stored.Webhooks {
		state.webhooks[e.Name] = gistOf(e)
		if isHeld(e.Name, owners) {
			state.held = append(state.held, e.Name)
		}
		if e.Name == probeName {
			// All webhooks have the probe's address and CA.
			state.noteAddress(e.ClientConfig)
		} else if len(e.Rules) > 0 {
			_, token := cutToken(e.ClientConfig)
			state.tokens.Insert(token)
		}
		if strings.HasPrefix(e.Name, string(retrofitRole)) {
			for w := range state.webhooks[e.Name].writes() {
				state.Retrofitted[w.groupResource()] = true
			}
		}
	}
	return state
}

func (s *Stored) noteAddress(config registrationv1.WebhookClientConfig) {
	s.Trust = &certs.Trust{CABundle: config.CABundle}
	if config.Service != nil {
		s.Trust.Host = config.Service.Name + "." + config.Service.Namespace + ".svc"
	} else if address, err := url.Parse(*config.URL); err == nil {
		s.Trust.Host = address.Hostname()
		s.Address = net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "443"))
	}
}

func isHeld(name string, owners []managed.Owner) bool {
	appliers := 0
	for _, owner := range owners {
		if !owner.Owns("webhooks", managed.Item("name", name)) {
			continue
		}
		if !owner.Applies() {
			return true
		}
		appliers++
	}
	return appliers > 1
}

// KeepPlatforms gives each webhook the expressions that a platform has added to its
// namespaceSelector. A new webhook gets those of the probe, whose own never change.
func (s *Stored) KeepPlatforms(config Configuration) {
	for _, e := range config.Webhooks {
		stored := s.webhooks[e.Name].expressions
		if _, exists := s.webhooks[e.Name]; !exists {
			stored = without(s.webhooks[probeName].expressions, probeNamespaces().MatchExpressions)
		}
		e.NamespaceSelector.MatchExpressions = append(e.NamespaceSelector.MatchExpressions, without(stored, e.NamespaceSelector.MatchExpressions)...)
	}
}

func without(all, ours []metav1.LabelSelectorRequirement) []metav1.LabelSelectorRequirement {
	return slices.DeleteFunc(slices.Clone(all), func(r metav1.LabelSelectorRequirement) bool {
		return slices.ContainsFunc(ours, func(own metav1.LabelSelectorRequirement) bool { return equality.Semantic.DeepEqual(own, r) })
	})
}

// Retired returns a webhook that matches nothing for each that is no longer wanted
// and that server-side apply cannot remove. Leaving it out would fail the apply.
func (b Builder) Retired(s *Stored, config Configuration) []Webhook {
	var retired []Webhook
	for _, name := range s.held {
		if !slices.ContainsFunc(config.Webhooks, func(e Webhook) bool { return e.Name == name }) {
			e := b.baseWebhook(name, Path(b.Phase))
			e.NamespaceSelector.MatchExpressions = s.webhooks[name].expressions
			e.MatchConditions = []registrationv1.MatchCondition{{Name: "retired", Expression: "false"}}
			retired = append(retired, e)
		}
	}
	return retired
}

// Validates reports whether some webhook has a rule for a resource.
func (s *Stored) Validates(resource schema.GroupResource) bool {
	for _, webhook := range s.webhooks {
		for _, rule := range webhook.rules {
			isResource := func(name string) bool { return strings.TrimSuffix(name, "/status") == resource.Resource }
			if slices.Contains(rule.APIGroups, resource.Group) && slices.ContainsFunc(rule.Resources, isResource) {
				return true
			}
		}
	}
	return false
}
