package reconcile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/cluster"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/presets"
)

// Kind is a resource with its operator's conventions.
type Kind struct {
	Resource schema.GroupVersionResource
	policies.Conventions
	// Unchecked is true if the CRD may not be read, as is usual for a tenant.
	Unchecked bool
}

// AllPresets returns a config that knows every supported operator's request key.
func AllPresets() (*policies.Config, error) {
	var text strings.Builder
	text.WriteString("policies:\n")
	for _, name := range presets.Names() {
		fmt.Fprintf(&text, "  %s: {preset: %[1]s}\n", name)
	}
	return policies.ParseConfig([]byte(text.String()))
}

// KindOf reads a resource's CRD, and refuses one that takes no requests.
func KindOf(ctx context.Context, client *cluster.Client, config *policies.Config, resource schema.GroupVersionResource) (*Kind, error) {
	name := resource.GroupResource().String()
	crd := policies.CRD{Group: resource.Group, Plural: resource.Resource}
	definition, err := client.Definitions.Get(ctx, name, metav1.GetOptions{})
	switch {
	case err == nil:
		crd = config.Describe(definition)
	case apierrors.IsNotFound(err) || !strings.Contains(resource.Group, "."):
		return nil, fmt.Errorf("%s is not a custom resource, and takes no reconcile requests", name)
	case !apierrors.IsForbidden(err):
		return nil, err
	}
	kind := &Kind{resource, config.Conventions(crd), err != nil}
	if kind.RequestKey == "" {
		return nil, fmt.Errorf("%s: its operator has no annotation that requests a reconcile", name)
	}
	return kind, nil
}

// CanWait returns why a request's outcome cannot be known, or nil.
func (k *Kind) CanWait() error {
	if k.HandledField != nil && (k.Unchecked || slices.Contains(k.Acknowledges, k.Resource.Version)) {
		return nil
	}
	field := "none is configured"
	if k.HandledField != nil {
		field = "its CRD cannot store " + strings.Join(k.HandledField, ".")
	}
	return fmt.Errorf("%s has no acknowledgement field (%s), so there is nothing to wait for; use --no-wait, or set reconcileRequest.handledField in --config",
		k.Resource.GroupResource(), field)
}

// Companion returns the companion key whose name has a word, such as "force".
func (k *Kind) Companion(word string) (string, error) {
	for _, key := range k.Companions {
		if strings.Contains(strings.ToLower(key[strings.Index(key, "/")+1:]), word) {
			return key, nil
		}
	}
	return "", fmt.Errorf("--%s: %s has no such annotation among its reconcileRequest.companions", word, k.Resource.GroupResource())
}
