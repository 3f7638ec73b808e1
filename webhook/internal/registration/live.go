package registration

import (
	"context"
	"net/url"
	"sync/atomic"

	"github.com/go-logr/logr"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	client "k8s.io/client-go/kubernetes/typed/admissionregistration/v1"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/internal/certs"
	"github.com/statute-dev/statute/webhook/internal/mirror"
)

// State is what is kept of a stored configuration.
type State struct {
	UID        types.UID
	Generation int64
	// Trust is nil while the configuration has none of Statute's entries.
	Trust *certs.Trust
}

// Live is one phase's configuration in the cluster.
type Live struct {
	Client client.AdmissionregistrationV1Interface
	Phase  policies.Phase
	Name   string

	state  atomic.Pointer[State]
	listed atomic.Bool
}

// State returns nil while the configuration does not exist or is not known yet.
func (l *Live) State() *State { return l.state.Load() }

// Follow keeps State current until ctx ends.
func (l *Live) Follow(ctx context.Context, log logr.Logger) {
	m := mirror.Mirror[metav1.Object]{
		// RBAC by resourceNames allows list and watch only with this selector.
		Options: metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("metadata.name", l.Name).String()},
		Set:     func(object metav1.Object) { l.state.Store(stateOf(object)) },
		Delete:  func(types.NamespacedName) { l.state.Store(nil) },
		Listed: func(err error) {
			if l.listed.Store(err == nil); err != nil {
				log.Error(err, "cannot follow the webhook configuration; retrying", "phase", l.Phase)
			}
		},
	}
	if l.Phase == policies.Mutating {
		mirror.Run(ctx, l.Client.MutatingWebhookConfigurations(), m)
	} else {
		mirror.Run(ctx, l.Client.ValidatingWebhookConfigurations(), m)
	}
}

func (l *Live) apply(ctx context.Context, data []byte, dryRun []string) (metav1.Object, error) {
	options := metav1.PatchOptions{FieldManager: "statute", Force: new(true), DryRun: dryRun}
	if l.Phase == policies.Mutating {
		return l.Client.MutatingWebhookConfigurations().Patch(ctx, l.Name, types.ApplyPatchType, data, options)
	}
	return l.Client.ValidatingWebhookConfigurations().Patch(ctx, l.Name, types.ApplyPatchType, data, options)
}

func stateOf(object metav1.Object) *State {
	state := &State{UID: object.GetUID(), Generation: object.GetGeneration()}
	// All entries have the probe's address and CA.
	see := func(name string, config admissionv1.WebhookClientConfig) {
		if name != probeName {
			return
		}
		state.Trust = &certs.Trust{CABundle: config.CABundle}
		if config.Service != nil {
			state.Trust.Host = config.Service.Name + "." + config.Service.Namespace + ".svc"
		} else if address, err := url.Parse(*config.URL); err == nil {
			state.Trust.Host = address.Hostname()
		}
	}
	switch typed := object.(type) {
	case *admissionv1.MutatingWebhookConfiguration:
		for _, e := range typed.Webhooks {
			see(e.Name, e.ClientConfig)
		}
	case *admissionv1.ValidatingWebhookConfiguration:
		for _, e := range typed.Webhooks {
			see(e.Name, e.ClientConfig)
		}
	}
	return state
}
