package retrofit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	"github.com/statute-dev/statute/policies"
)

// Undo takes the label, the edit and the stored placeholders out of each CRD. It needs no server.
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
		results[i].fail(err)
		if results[i].Outcome == Undone && !r.DryRun {
			settled = time.Now().Add(settle)
		}
	}
	// Until then the API server may still fill the placeholder in, and the webhook put it back.
	interrupted := pause(ctx, settled)
	for i, d := range restored {
		if results[i].Outcome == Failed {
			continue
		}
		stray := func(o *unstructured.Unstructured) bool {
			return d.inspector.HasStrayPlaceholder(d.resource.Version, o.Object) && !ownsTop(o)
		}
		err := cmp.Or(interrupted, r.patchEach(ctx, d, &results[i], stray, removal))
		if results[i].Patched > 0 {
			results[i].Outcome = Undone
		}
		results[i].fail(err)
	}
	return results
}

// removal fails if the controller has written since.
func removal(o *unstructured.Unstructured) string {
	return fmt.Sprintf(`{"metadata":{"resourceVersion":%q},"status":{"observedGeneration":null}}`, o.GetResourceVersion())
}

// ownsTop reports whether some client wrote the top level. Nobody owns a default or a stamp.
func ownsTop(o *unstructured.Unstructured) bool {
	return slices.ContainsFunc(o.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		var owned struct {
			Status struct {
				Top json.RawMessage `json:"f:observedGeneration"`
			} `json:"f:status"`
		}
		return entry.FieldsV1 != nil && json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) == nil && owned.Status.Top != nil
	})
}

func (r *Retrofitter) restore(ctx context.Context, result *Result) (definition, error) {
	stored, err := r.read(r.crds().Get(ctx, result.Name, metav1.GetOptions{}))
	if err != nil {
		return definition{}, err
	}
	operations := r.Config.RetrofitPatch(stored.Object, false)
	if _, labelled := stored.GetLabels()[policies.RetrofitLabel]; labelled {
		operations = append(operations, policies.Operation{Op: "remove", Path: "/metadata/labels/" + strings.ReplaceAll(policies.RetrofitLabel, "/", "~1")})
	}
	if operations == nil {
		return stored, nil
	}
	result.Outcome = Undone
	unchanged := policies.Operation{Op: "replace", Path: "/metadata/resourceVersion", Value: stored.GetResourceVersion()}
	patch, err := json.Marshal(append(operations, unchanged))
	if err != nil || r.DryRun {
		return stored, err
	}
	restored, err := r.patchCRD(ctx, result.Name, types.JSONPatchType, patch)
	if err != nil {
		return definition{}, err
	}
	const byPolicy = "a policy has rules.retrofit for it; take that out of the config"
	if err := r.giveBack(ctx, stored); err != nil {
		return definition{}, err
	}
	if r.Config.RetrofitPatch(restored.Object, false) != nil {
		return definition{}, errors.New("Statute put the retrofit back, because " + byPolicy + " first") //nolint:staticcheck // It starts with a name.
	}
	if _, wanted := restored.inspector.Retrofit(); wanted {
		result.Warnings = append(result.Warnings, "the next write of the CRD puts the retrofit back, because "+byPolicy)
	}
	return restored, nil
}

// giveBack restores who owns the CRD's fields. Whoever edits a schema comes to own all
// versions, and the installer's next server-side apply would conflict with that.
func (r *Retrofitter) giveBack(ctx context.Context, before definition) error {
	owners := slices.DeleteFunc(before.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == manager })
	if len(owners) == 0 {
		// An empty list would leave them as they are.
		owners = []metav1.ManagedFieldsEntry{{}}
	}
	patch, err := json.Marshal([]policies.Operation{{Op: "add", Path: "/metadata/managedFields", Value: owners}})
	if err == nil {
		_, err = r.patchCRD(ctx, before.GetName(), types.JSONPatchType, patch)
	}
	return err
}
