package repair

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/retrofit"
)

// Rest is how long an object must be unchanged before Statute patches it. A patch
// gives a controller that is at work a conflict, and some never retry.
const Rest = 10 * time.Second

// ErrNoEffect is the outcome of a patch after which the object needs the same again.
var ErrNoEffect = errors.New("the patch had no effect, so the API server may not reach the webhook")

// Mender patches the stored objects of a CRD that have missed the retrofit's edit, or keep it for too long.
type Mender struct {
	retrofit.Setup
	// Resource has the storage version, since a write through another prunes what that one lacks.
	Resource schema.GroupVersionResource

	mutator   retrofit.Mutator
	leftovers retrofit.Leftovers
}

// Need is what one version of one object needs.
type Need struct {
	types.NamespacedName
	resourceVersion string
	// Edits is empty if the webhook makes them, for a patch that changes nothing.
	Edits []jsonmap.Operation
	// reapply, if it is set, goes before the edits.
	reapply *retrofit.Reapplied
	// Wait says why the object is passed over, if it is.
	Wait string
	// Sign stays the same while all that its health depends on does.
	Sign [sha256.Size]byte
	// Assumes is true if the patch takes the controller's silence for consent, and so must wait for AssumeAfter.
	Assumes bool
}

// NewMender is false for a CRD whose objects cannot need one. A CRD that is not retrofitted may be known to have been.
func NewMender(setup retrofit.Setup, past retrofit.Past) (Mender, bool) {
	at := slices.IndexFunc(setup.Schemas, func(v summary.Version) bool { return v.Storage && v.Served })
	if at < 0 {
		return Mender{}, false
	}
	v := setup.Schemas[at]
	m := Mender{
		Setup:     setup,
		Resource:  setup.GroupResource().WithVersion(v.Name),
		mutator:   setup.Mutator(v.Name),
		leftovers: retrofit.Leftovers{Version: v, Past: past, FollowsRule: setup.StampFromSetsStatus},
	}
	if setup.IsRetrofitted() {
		return m, v.StatusSubresource
	}
	return m, m.leftovers.Possible()
}

// Need is false for an object that is as it should be. The patch for that changes nothing.
func (m Mender) Need(o *unstructured.Unstructured) (Need, bool) {
	need := Need{NamespacedName: types.NamespacedName{Namespace: o.GetNamespace(), Name: o.GetName()}, resourceVersion: o.GetResourceVersion()}
	needs := m.IsRetrofitted() && m.mutator.Missed(o.Object) != nil
	if !m.IsRetrofitted() {
		need.Edits = jsonmap.Patch(m.leftovers.In(o.Object))
		need.reapply = m.leftovers.Reapply(o.Object)
		needs = need.Edits != nil
	}
	isStale := needs && m.mutator.IsStale(o.Object)
	need.Assumes = (!needs || isStale) && m.mutator.AwaitsAssumption(o.Object)
	switch {
	case !needs && !need.Assumes:
		return need, false
	case isStale && !need.Assumes:
		need.Wait = "its controller has yet to report on this generation"
	case m.IsConverted(o.Object):
		need.Wait = "its status was last written through another version"
	}
	need.Sign = m.mutator.Reader.Sign(o.Object)
	return need, true
}

// IsConverted reports whether an object's status last came through a conversion webhook, which may drop Statute's fields each time.
func (m Mender) IsConverted(object map[string]any) bool {
	last := retrofit.LastVersion(object)
	return m.Converts && last != "" && last != m.Resource.GroupVersion().String()
}

// Mend patches a status unless the object has changed, and verifies the result. The object also comes with ErrNoEffect.
func (m Mender) Mend(ctx context.Context, client dynamic.Interface, need Need, manager string) (*unstructured.Unstructured, error) {
	for {
		patched, err := m.patch(ctx, client.Resource(m.Resource).Namespace(need.Namespace), need, manager)
		if err != nil {
			return nil, err
		}
		next, needs := m.Need(patched)
		switch {
		case !needs, next.Assumes != need.Assumes:
			return patched, nil
		case need.reapply == nil || next.reapply != nil:
			return patched, ErrNoEffect
		}
		need = next
	}
}

func (m Mender) patch(ctx context.Context, client dynamic.ResourceInterface, need Need, manager string) (*unstructured.Unstructured, error) {
	if need.reapply != nil {
		applied := &unstructured.Unstructured{Object: map[string]any{"status": need.reapply.Status}}
		applied.SetGroupVersionKind(m.Resource.GroupVersion().WithKind(m.Kind))
		applied.SetName(need.Name)
		applied.SetResourceVersion(need.resourceVersion)
		return client.ApplyStatus(ctx, need.Name, applied, metav1.ApplyOptions{FieldManager: need.reapply.Manager, Force: true})
	}
	if need.Assumes {
		manager = status.AssumeManager
	}
	unchanged := jsonmap.Operation{Op: "replace", Path: "/metadata/resourceVersion", Value: need.resourceVersion}
	patch := jsonmap.Key(append([]jsonmap.Operation{unchanged}, need.Edits...))
	return client.Patch(ctx, need.Name, types.JSONPatchType, []byte(patch), metav1.PatchOptions{FieldManager: manager}, "status")
}
