package policies

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/policies/rules/retrofitting"
	"github.com/statute-dev/statute/retrofit"
)

// Mender says which stored objects of a CRD need a patch, because they missed a stamp or kept one too long.
type Mender struct {
	// Resource has the storage version, since a write through another prunes what that one lacks.
	Resource schema.GroupVersionResource

	crd       governed
	stamper   retrofit.Stamper
	leftovers retrofit.Leftovers
	// AssumeAfter is how long a controller gets to write about a generation.
	AssumeAfter time.Duration
}

// Need is what one object needs.
type Need struct {
	// Edits is empty if the webhook makes them, for a patch that changes nothing.
	Edits []Operation
	// Reapply, if it is set, goes before the edits.
	Reapply *retrofit.Reapplied
	// Wait says why the object is passed over, if it is.
	Wait string
	// Sign stays the same while all that the reading looks at does.
	Sign [sha256.Size]byte
	// Assumes is true if the patch takes the controller's silence for consent, and so must wait for AssumeAfter.
	Assumes bool
}

// Mender is false for a CRD whose objects cannot need one. hadMark says that one without the mark is known to have had it.
func (i Inspector) Mender(hadMark bool) (Mender, bool) {
	g := i.crd
	at := slices.IndexFunc(g.versions, func(v summary.Version) bool { return v.Storage && v.Served })
	if at < 0 {
		return Mender{}, false
	}
	t := g.target(g.versions[at], "status")
	m := Mender{
		Resource:  t.Resource,
		crd:       g,
		stamper:   retrofitting.StamperOf(t),
		leftovers: retrofit.Leftovers{Version: t.Schema, Certain: hadMark, FollowsRule: t.StampsTop},
	}
	m.AssumeAfter = cmp.Or(g.policy.rules.Retrofit, retrofitting.ByLabel()).AssumeAfter.Value()
	if g.Marked() {
		return m, t.IsStatus()
	}
	return m, m.leftovers.Possible()
}

// Need is false for an object that is as it should be.
func (m Mender) Need(object map[string]any) (Need, bool) {
	var need Need
	needs := m.crd.Marked() && m.stamper.Missed(object) != nil
	if !m.crd.Marked() {
		need.Edits = operations(m.leftovers.In(object))
		need.Reapply = m.leftovers.Reapply(object)
		needs = need.Edits != nil
	}
	isStale := needs && m.stamper.IsStale(object)
	need.Assumes = (!needs || isStale) && m.stamper.AwaitsAssumption(object)
	if !needs && !need.Assumes {
		return Need{}, false
	}
	switch {
	case isStale && !need.Assumes:
		need.Wait = "its controller has yet to report on this generation"
	case m.IsConverted(object):
		need.Wait = "its status was last written through another version"
	}
	need.Sign = m.stamper.Reader.Sign(object)
	return need, true
}

// IsConverted reports whether an object's status last came through a conversion webhook, which may drop a stamp each time.
func (m Mender) IsConverted(object map[string]any) bool {
	last := retrofit.LastVersion(object)
	return m.crd.converts && last != "" && last != m.Resource.GroupVersion().String()
}

// Patch is one of status.
type Patch struct {
	Type    types.PatchType
	Body    []byte
	Options metav1.PatchOptions
}

// Patch returns one that fails if the object has changed since that version.
func (m Mender) Patch(n Need, name, resourceVersion, manager string) Patch {
	if n.Reapply != nil {
		applied := unstructured.Unstructured{Object: map[string]any{"status": n.Reapply.Status}}
		applied.SetGroupVersionKind(m.Resource.GroupVersion().WithKind(m.crd.Kind))
		applied.SetName(name)
		applied.SetResourceVersion(resourceVersion)
		return Patch{types.ApplyPatchType, []byte(jsonmap.Key(applied.Object)), metav1.PatchOptions{FieldManager: n.Reapply.Manager, Force: new(true)}}
	}
	if n.Assumes {
		manager = status.AssumeManager
	}
	unchanged := Operation{Op: "replace", Path: "/metadata/resourceVersion", Value: resourceVersion}
	return Patch{types.JSONPatchType, []byte(jsonmap.Key(append([]Operation{unchanged}, n.Edits...))), metav1.PatchOptions{FieldManager: manager}}
}
