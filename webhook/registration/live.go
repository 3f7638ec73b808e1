package registration

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"

	"github.com/go-logr/logr"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/internal/mirror"
	"github.com/statute-dev/statute/policies"
)

// Live is one phase's configuration in the cluster.
type Live struct {
	Client dynamic.Interface
	Phase  policies.Phase
	Name   string

	state  atomic.Pointer[Stored]
	listed atomic.Bool
	// replaced has the time at which each token was last stored.
	replaced sync.Map
}

func (l *Live) resource() schema.GroupVersionResource {
	return registrationv1.SchemeGroupVersion.WithResource(string(l.Phase) + "webhookconfigurations")
}

// Stored returns nil while the configuration does not exist or is not known yet.
func (l *Live) Stored() *Stored { return l.state.Load() }

// Follow keeps State current until ctx ends, and tells of each change.
func (l *Live) Follow(ctx context.Context, lister rest.Interface, log logr.Logger, changed func()) {
	store := func(state *Stored) {
		l.store(state)
		changed()
	}
	mirror.Mirror[unstructured.Unstructured]{
		// RBAC by resourceNames allows list and watch only with this selector.
		Source: listing.Source{Client: lister, Resource: l.resource(), FieldSelector: "metadata.name=" + l.Name},
		Set: func(object *unstructured.Unstructured) {
			if state, err := read(object, nil); err == nil {
				store(state)
			}
		},
		Delete: func(types.NamespacedName) { store(nil) },
		Listed: func(err error) {
			l.listed.Store(err == nil)
			if err != nil {
				log.Error(err, "cannot follow the webhook configuration; retrying", "phase", l.Phase)
			}
		},
	}.Run(ctx)
}

// Get reads the state once.
func (l *Live) Get(ctx context.Context) (*Stored, error) {
	return read(l.Client.Resource(l.resource()).Get(ctx, l.Name, metav1.GetOptions{}))
}

// Replace sets the whole list of webhooks, if the configuration is still in that state. Server-side
// apply could not remove a webhook of which another manager owns a field, and a patch creates nothing.
func (l *Live) Replace(ctx context.Context, state *Stored, webhooks []Webhook, dryRun ...string) (*Stored, error) {
	var patch struct {
		Metadata struct {
			ResourceVersion string `json:"resourceVersion,omitempty"`
		} `json:"metadata"`
		Webhooks []Webhook `json:"webhooks"`
	}
	patch.Metadata.ResourceVersion = state.ResourceVersion
	patch.Webhooks = webhooks
	data, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	return read(l.Client.Resource(l.resource()).Patch(ctx, l.Name, types.MergePatchType, data, metav1.PatchOptions{FieldManager: "statute", DryRun: dryRun}))
}

func read(object *unstructured.Unstructured, err error) (*Stored, error) {
	var stored Configuration
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &stored)
	}
	if err != nil {
		return nil, err
	}
	return stateOf(stored), nil
}
