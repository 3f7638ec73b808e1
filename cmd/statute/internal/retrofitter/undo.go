package retrofitter

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/retrofit"
)

const byPolicy = "a policy has rules.retrofit for it; take that out of the config"

// Undo takes the edit, the stored values, the grant and the label away, in that order. It needs no server.
// Until the end, the label says that the undo has begun, so that one which is interrupted is found again.
func (r *Retrofitter) Undo(ctx context.Context, names []string) []Result {
	results := make([]Result, len(names))
	restored := make([]definition, len(names))
	var settled time.Time
	for i, name := range names {
		results[i] = Result{Name: name, Outcome: Unchanged, DryRun: r.DryRun}
		err := retry.RetryOnConflict(retry.DefaultBackoff, func() (err error) {
			restored[i], err = r.restore(ctx, &results[i])
			return err
		})
		results[i].fail(ignoreNotFound(err))
		if results[i].Outcome == Undone && !r.DryRun {
			settled = time.Now().Add(settle)
		}
	}
	// Until then the API server may still fill observedGeneration 0 in, and the webhook put it back.
	interrupted := pause(ctx, settled)
	for i, d := range restored {
		if results[i].Outcome != Failed {
			results[i].fail(cmp.Or(interrupted, r.finish(ctx, d, &results[i])))
		}
	}
	return results
}

// restore returns the CRD as its author wrote it.
func (r *Retrofitter) restore(ctx context.Context, result *Result) (definition, error) {
	stored, err := r.get(ctx, result.Name)
	if err != nil || !stored.crd.IsRetrofitted() && !stored.crd.HasLabel() {
		return stored, err
	}
	result.Outcome = Undone
	operations := append(stored.takeOut(), stored.label(labels{retrofit.Label: retrofit.Undoing})...)
	if r.DryRun {
		return r.read(patched(stored.Unstructured, operations))
	}
	operations = append(operations, unchanged(stored))
	var restored definition
	for _, dryRun := range []bool{true, false} {
		if restored, _, err = r.patchCRD(ctx, result.Name, operations, dryRun); err != nil {
			return definition{}, err
		}
		if restored.crd.IsRetrofitted() {
			return definition{}, errors.New("the server puts the retrofit back, because " + byPolicy + " first")
		}
	}
	return restored, r.giveBack(ctx, stored)
}

// finish takes the rest away. The CRD is empty if only its grant is left.
func (r *Retrofitter) finish(ctx context.Context, d definition, result *Result) error {
	if d.Unstructured != nil {
		if err := r.cleanAll(ctx, d, result); err != nil {
			return err
		}
	}
	revoked, err := r.revoke(ctx, result.Name, result)
	if revoked || result.Patched > 0 {
		result.Outcome = Undone
	}
	if err != nil || d.Unstructured == nil {
		return err
	}
	if d.crd.Progress() != "" {
		result.warn("a later write of the CRD can put the retrofit back, because %s", byPolicy)
	}
	if r.DryRun {
		return nil
	}
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error { return r.unlabel(ctx, result.Name) })
}

func (r *Retrofitter) unlabel(ctx context.Context, name string) error {
	stored, err := r.get(ctx, name)
	if err != nil {
		return err
	}
	operations := stored.label(labels{retrofit.Label: "", retrofit.TranslateLabel: "", retrofit.AssumeLabel: ""})
	if slices.ContainsFunc(stored.GetManagedFields(), isOurs) {
		operations = append(operations, ownersWithoutUs(stored))
	}
	if operations != nil {
		_, _, err = r.patchCRD(ctx, name, append(operations, unchanged(stored)), false)
	}
	return err
}

// giveBack restores who owns the CRD's fields. Whoever edits a schema comes to own all
// versions, and the installer's next server-side apply would conflict with that.
func (r *Retrofitter) giveBack(ctx context.Context, before definition) error {
	_, _, err := r.patchCRD(ctx, before.GetName(), []jsonmap.Operation{ownersWithoutUs(before)}, false)
	return err
}

func isOurs(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager == manager || entry.Manager == status.ServerManager
}

// ownersWithoutUs sets managedFields to those of an object, less Statute's own.
func ownersWithoutUs(o metav1.Object) jsonmap.Operation {
	owners := slices.DeleteFunc(o.GetManagedFields(), isOurs)
	if len(owners) == 0 {
		// An empty list would leave them as they are.
		owners = []metav1.ManagedFieldsEntry{{}}
	}
	return jsonmap.Operation{Op: "add", Path: "/metadata/managedFields", Value: owners}
}

// ignoreNotFound lets the grant of a deleted CRD go too.
func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
