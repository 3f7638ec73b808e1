package scan

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/childidentity"
)

// census compares the identity of each stored object of a resource with those before it.
type census struct {
	crd config.Resource
	// ownerKeys are those that all children of one owner share.
	ownerKeys []string
	// first has the name of the first child with each owner and identity.
	first map[[sha256.Size]byte]string
}

func newCensus(crd config.Resource) *census {
	c := &census{crd: crd, first: map[[sha256.Size]byte]string{}}
	// A policy without a preset may list the same keys.
	for _, operator := range config.Operators() {
		c.ownerKeys = append(c.ownerKeys, operator.OwnerKeys...)
	}
	return c
}

func (c *census) check(o metav1.Object) []check.Finding {
	options := c.crd.Policy.Rules.ChildIdentity
	if !options.IsEnabled() {
		return nil
	}
	findings := c.duplicate(options, o)
	if reason, isAnnotated := o.GetAnnotations()[childidentity.HandOverKey]; isAnnotated && options.HandOver {
		findings = append(findings, check.New("child-identity/handed-over", fieldpath.At("metadata", "annotations", childidentity.HandOverKey).String(),
			"it was handed over with the reason %s, so its identity is not guarded; remove the annotation %s once it has its new owner",
			text.Show(reason), childidentity.HandOverKey))
	}
	return c.crd.Excuse(o.GetNamespace(), o.GetName(), findings...)
}

func (c *census) duplicate(options childidentity.Options, o metav1.Object) []check.Finding {
	owner := metav1.GetControllerOfNoCopy(o)
	if all := o.GetOwnerReferences(); owner == nil && len(all) == 1 {
		owner = &all[0]
	}
	// A replacement may overlap with the child that it replaces.
	if owner == nil || o.GetDeletionTimestamp() != nil || options.SkipsOwned() {
		return nil
	}

	var path string
	var shown, whole []string
	note := func(field string, keys []string, values map[string]string) {
		for _, key := range keys {
			if value, has := values[key]; has && !slices.Contains(c.ownerKeys, key) && value != owner.Name && value != string(owner.UID) {
				shown = append(shown, key+"="+text.Show(value))
				whole = append(whole, key, value)
				path = fieldpath.At("metadata", field, key).String()
			}
		}
	}
	note("labels", format.Strings(options.Labels), o.GetLabels())
	note("annotations", format.Strings(options.Annotations), o.GetAnnotations())
	if shown == nil {
		return nil
	}

	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", owner.UID, o.GetNamespace(), whole))
	twin, hasTwin := c.first[sum]
	if !hasTwin {
		c.first[sum] = o.GetName()
		return nil
	}
	return []check.Finding{check.New("child-identity/duplicate", path,
		"%s has %s too, so their owner %s %s cannot tell them apart and may delete either; remove or re-key one",
		text.Plain(twin), strings.Join(shown, ", "), text.Plain(owner.Kind), text.Plain(owner.Name))}
}
