// Package kind joins a resource with its operator's conventions, and evaluates by them whether an object is ready.
package kind

import (
	"context"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/statute-dev/statute/cmd/statute/internal/catalog"
	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/policies/reconcilerequest"
)

// Kind is a resource with its operator's conventions.
type Kind struct {
	Resource schema.GroupVersionResource
	// CRD is what is known of its CRD, with the policy for it.
	CRD config.Resource
	// Health reads its objects.
	Health health.Reader
	// Request says how to ask its controller to reconcile.
	Request *reconcilerequest.Options
	// Custom is false for a resource without a CRD.
	Custom bool
	// Unchecked is true if the CRD may not be read, as is usual for a tenant.
	Unchecked bool
}

// RequestKey is empty if no annotation asks the operator to reconcile.
func (k *Kind) RequestKey() string { return string(k.Request.Annotation) }

// Schema is that of the resource's version.
func (k *Kind) Schema() summary.Version { return k.CRD.Version(k.Resource.Version) }

// Finder reads each resource's CRD once. It is not safe for concurrent use.
type Finder struct {
	Client *cluster.Client
	Config *config.Config

	known map[schema.GroupVersionResource]*Kind
}

// Of returns a resource's kind.
func (f *Finder) Of(ctx context.Context, resource schema.GroupVersionResource) (*Kind, error) {
	if k := f.known[resource]; k != nil {
		return k, nil
	}
	k := &Kind{Resource: resource, Custom: catalog.MayBeCustom(resource.GroupVersion().WithKind(""))}
	definition, err := f.Client.Definitions.Get(ctx, resource.GroupResource().String(), metav1.GetOptions{})
	switch {
	case err == nil:
		k.Custom = true
	case apierrors.IsNotFound(err):
		k.Custom = false
	case apierrors.IsForbidden(err):
		k.Unchecked = k.Custom
	default:
		return nil, err
	}
	if err != nil {
		definition = f.discovered(resource)
	}
	k.CRD = f.Config.Describe(definition)
	k.Health, k.Request = k.CRD.Health(resource.Version), &k.CRD.Policy.Rules.ReconcileRequest
	if f.known == nil {
		f.known = map[schema.GroupVersionResource]*Kind{}
	}
	f.known[resource] = k
	return k, nil
}

// discovered has what anyone may know of a CRD, which is enough to match it.
func (f *Finder) discovered(resource schema.GroupVersionResource) *apiextensionsv1.CustomResourceDefinition {
	definition := &apiextensionsv1.CustomResourceDefinition{}
	definition.Spec.Group = resource.Group
	definition.Spec.Names.Plural = resource.Resource
	if served, _ := f.Client.Discover(resource.GroupResource()); served != nil {
		definition.Spec.Names.Kind, definition.Spec.Names.Categories = served.Kind, served.Categories
	}
	return definition
}

// Target is a stored object with its kind.
type Target struct {
	Kind   *Kind
	Object *unstructured.Unstructured
}

// Client reaches the target.
func (t Target) Client(c *cluster.Client) dynamic.ResourceInterface {
	return c.Objects.Resource(t.Kind.Resource).Namespace(t.Object.GetNamespace())
}

// String names the target.
func (t Target) String() string {
	return t.Kind.Resource.GroupResource().String() + " " + finding.Name(t.Object.GetNamespace(), t.Object.GetName())
}

// Suspension says why its controller would leave the object alone, if it has been told to.
func (t Target) Suspension() string {
	return Suspension(t.Kind.Health, t.Object)
}

// HasNoController reports whether the object is ready whatever its status says.
func (t Target) HasNoController() bool {
	return HasNoController(t.Kind.Health, t.Object)
}
