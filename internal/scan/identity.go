package scan

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/policies"
)

// keyUse notes which of a policy's identity keys some object has. A key that
// none has is most often misspelled, and protects nothing.
type keyUse struct {
	keys []string
	used map[string]bool
	// incomplete is true if some objects could not be read.
	incomplete bool
}

func newKeyUse(c policies.Conventions) *keyUse {
	return &keyUse{keys: slices.Concat(c.IdentityLabels, c.IdentityAnnotations), used: map[string]bool{}}
}

func (u *keyUse) unused() []string {
	return slices.DeleteFunc(append([]string{}, u.keys...), func(key string) bool { return u.used[key] || u.incomplete })
}

// identities finds the children of one resource that their owner cannot tell apart.
type identities struct {
	conventions policies.Conventions
	use         *keyUse
	// first has the name of the first child with each owner and identity.
	first map[[sha256.Size]byte]string
}

func newIdentities(c policies.Conventions, use *keyUse) identities {
	return identities{c, use, map[[sha256.Size]byte]string{}}
}

// namesOwner is true for the presets' keys that all children of one owner share.
func namesOwner(key string) bool {
	return strings.Contains(key, ".toolkit.fluxcd.io/") || key == "crossplane.io/composite" ||
		strings.HasPrefix(key, "crossplane.io/claim-") || key == "gateway.networking.k8s.io/gateway-name"
}

func (x identities) add(o metav1.Object) []policies.Remark {
	owner := metav1.GetControllerOfNoCopy(o)
	if owners := o.GetOwnerReferences(); owner == nil && len(owners) == 1 {
		owner = &owners[0]
	}
	var identity []string
	var path string
	read := func(in string, values map[string]string, keys []string) {
		for _, key := range keys {
			value, ok := values[key]
			if x.use.used[key] = x.use.used[key] || ok; ok && owner != nil && !namesOwner(key) && value != owner.Name && value != string(owner.UID) {
				identity, path = append(identity, fmt.Sprintf("%s=%.128q", key, value)), "metadata."+in+"["+key+"]"
			}
		}
	}
	read("labels", o.GetLabels(), x.conventions.IdentityLabels)
	read("annotations", o.GetAnnotations(), x.conventions.IdentityAnnotations)
	// A replacement may overlap with the child that it replaces.
	if identity == nil || o.GetDeletionTimestamp() != nil {
		return nil
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", owner.UID, o.GetNamespace(), identity))
	other, taken := x.first[sum]
	if !taken {
		x.first[sum] = o.GetName()
		return nil
	}
	return []policies.Remark{{
		Check: "child-identity/duplicate", Severity: policies.SeverityWarning, Path: path,
		Message: fmt.Sprintf("%s has %s too, so their owner %s %s cannot tell them apart and may delete either; remove or re-key one",
			other, strings.Join(identity, ", "), owner.Kind, owner.Name),
	}}
}
