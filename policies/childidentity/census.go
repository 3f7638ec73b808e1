package childidentity

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/text"
)

// Census reads the stored objects of one resource, one after another.
type Census struct {
	options *Options
	// ownerKeys are those that all children of one owner share.
	ownerKeys []string
	// first has the name of the first child with each owner and identity.
	first map[[sha256.Size]byte]string
}

// NewCensus returns one that has seen no object.
func NewCensus(options *Options, ownerKeys []string) *Census {
	return &Census{options: options, ownerKeys: ownerKeys, first: map[[sha256.Size]byte]string{}}
}

// child is a stored object, with the earlier one that its owner cannot tell it from.
type child struct {
	metav1.Object
	options *Options

	twin, owner, identity, path string
}

// Read notes an object, and returns the facts about it.
func (s *Census) Read(o metav1.Object) check.Facts {
	c := child{Object: o, options: s.options}
	owner := metav1.GetControllerOfNoCopy(o)
	if all := o.GetOwnerReferences(); owner == nil && len(all) == 1 {
		owner = &all[0]
	}
	// A replacement may overlap with the child that it replaces.
	if owner == nil || o.GetDeletionTimestamp() != nil || s.options.skipsOwned() {
		return c
	}
	values := map[string]map[string]string{"labels": o.GetLabels(), "annotations": o.GetAnnotations()}
	var shown, whole []string
	for _, k := range s.options.keys() {
		value, has := values[k.in][k.name]
		if has && !slices.Contains(s.ownerKeys, k.name) && value != owner.Name && value != string(owner.UID) {
			shown = append(shown, k.name+"="+text.Show(value))
			whole = append(whole, k.name, value)
			c.path = k.path()
		}
	}
	if shown == nil {
		return c
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", owner.UID, o.GetNamespace(), whole))
	c.twin = s.first[sum]
	c.owner = text.Plain(owner.Kind) + " " + text.Plain(owner.Name)
	c.identity = strings.Join(shown, ", ")
	if c.twin == "" {
		s.first[sum] = o.GetName()
	}
	return c
}
