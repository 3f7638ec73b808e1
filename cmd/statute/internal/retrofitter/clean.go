package retrofitter

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/retrofit"
	"github.com/statute-dev/statute/retrofit/repair"
)

// cleanAll takes Statute's fields out of the objects of a CRD that is no longer retrofitted.
func (r *Retrofitter) cleanAll(ctx context.Context, d definition, result *Result) (err error) {
	mender, mends := repair.NewMender(d.crd, retrofit.WasRetrofitted)
	if !mends {
		return nil
	}
	var failed, unwritten refusals
	result.Objects, err = r.eachObject(ctx, mender.Resource, func(o *unstructured.Unstructured) error {
		_, needs := mender.Need(o)
		// A field that the schema has lost stays in etcd until the next write, and comes back if the author adds it.
		hides := d.crd.HasLabel() && o.Object["status"] != nil && !mender.IsConverted(o.Object)
		if !needs && !hides && !slices.ContainsFunc(o.GetManagedFields(), isOurs) {
			return nil
		}
		if r.DryRun {
			result.Patched++
			return nil
		}
		changed, err := r.clean(ctx, mender, o)
		if changed {
			result.Patched++
		}
		if needs {
			failed.note(o, err)
		} else {
			unwritten.note(o, err)
		}
		return ctx.Err()
	})
	if unwritten.count > 0 {
		result.warn("etcd may keep an observedGeneration that no reader sees, because %v", unwritten.err())
	}
	return cmp.Or(err, failed.err())
}

// clean does not wait for a rest: an undo must end. It starts again whenever the object has been written meanwhile.
func (r *Retrofitter) clean(ctx context.Context, mender repair.Mender, o *unstructured.Unstructured) (changed bool, err error) {
	objects := r.Client.Objects.Resource(mender.Resource).Namespace(o.GetNamespace())
	err = r.until(ctx, r.Timeout, func(ctx context.Context) (bool, error) {
		cleaned, err := r.mend(ctx, mender, o)
		if err == nil {
			changed = changed || cleaned.GetResourceVersion() != o.GetResourceVersion()
			err = disown(ctx, objects, o, cleaned)
		}
		if err == nil {
			return true, nil
		}
		latest, getErr := objects.Get(ctx, o.GetName(), metav1.GetOptions{})
		if getErr != nil || latest.GetResourceVersion() == o.GetResourceVersion() {
			return false, cmp.Or(getErr, err)
		}
		o = latest
		return false, nil
	})
	return changed, err
}

// disown gives back what a patch of status has come to own. Only a write to the main resource can.
func disown(ctx context.Context, objects dynamic.ResourceInterface, before, after *unstructured.Unstructured) error {
	if !slices.ContainsFunc(after.GetManagedFields(), isOurs) {
		return nil
	}
	patch := jsonmap.Key([]jsonmap.Operation{unchanged(after), ownersWithoutUs(before)})
	_, err := objects.Patch(ctx, after.GetName(), types.JSONPatchType, []byte(patch), metav1.PatchOptions{FieldManager: manager})
	return err
}
