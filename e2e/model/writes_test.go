package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statute-dev/statute/e2e/lab"
)

type fields = map[string]any

// ownWords is the message of each condition.
const ownWords = "its own words"

// style is how a controller writes status.
type style string

const (
	// put replaces all of it, as a typed client does.
	put style = "put"
	// merge keeps the conditions of other types, and the fields that it does not know.
	merge style = "merge"
	patch style = "patch"
	apply style = "apply"
)

// report is one status of a controller.
type report struct {
	phase, conditionType, conditionStatus string
	// dates and fillsObserved say where it gives the generation.
	dates, fillsObserved bool
}

func randomReport(random *rand.Rand) report {
	return pick(random,
		report{phase: "Pending"},
		report{phase: "Failed", conditionType: "Synced", conditionStatus: "False"},
		report{phase: "Running", conditionType: "Ready", conditionStatus: "False"},
		report{phase: "Running", conditionType: "Stalled", conditionStatus: "True"},
		finished(), finished(),
	)
}

func finished() report {
	return report{phase: "Running", conditionType: "Ready", conditionStatus: "True"}
}

// status has only what a version can hold, since an apply of anything else is refused.
func (r report) status(l layout, v version, generation int64, note int) fields {
	status := fields{"phase": r.phase, "note": fmt.Sprint("note ", note), "conditions": []any{}}
	if r.conditionType != "" {
		condition := fields{"type": r.conditionType, "status": r.conditionStatus, "reason": "Because", "message": ownWords}
		if r.dates && l.datedConditions {
			condition["observedGeneration"] = generation
		}
		status["conditions"] = []any{condition}
	}
	if r.fillsObserved && v.declaresObserved {
		status["observedGeneration"] = generation
	}
	if !v.narrow {
		status["id"] = "i-123"
	}
	return status
}

// write tries again after a conflict, which a repair can cause.
func (s style) write(ctx context.Context, controller *lab.User, o *unstructured.Unstructured, status fields) error {
	sent := o.DeepCopy()
	sent.Object["status"] = runtime.DeepCopyJSON(status)
	switch s {
	case patch:
		data, err := json.Marshal(fields{"status": status})
		return errors.Join(err, controller.Status().Patch(ctx, sent, client.RawPatch(types.MergePatchType, data), client.FieldOwner("controller")))
	case apply:
		return controller.Status().Apply(ctx, client.ApplyConfigurationFromUnstructured(sent), client.FieldOwner("controller"), client.ForceOwnership)
	default:
	}
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored := controller.Reload(o)
		next := runtime.DeepCopyJSON(status)
		if s == merge {
			next = merged(stored, next)
		}
		stored.Object["status"] = next
		return controller.Status().Update(ctx, stored, client.FieldOwner("controller"))
	})
}

func merged(stored *unstructured.Unstructured, status fields) fields {
	all, _, _ := unstructured.NestedMap(stored.Object, "status")
	conditions, _ := all["conditions"].([]any)
	// It knows the three types that it reports, and drops those that no longer hold.
	conditions = slices.DeleteFunc(conditions, func(c any) bool { return c.(fields)["reason"] == "Because" })
	if all == nil {
		all = fields{}
	}
	maps.Copy(all, status)
	for _, kept := range conditions {
		sameType := func(c any) bool { return c.(fields)["type"] == kept.(fields)["type"] }
		if written := all["conditions"].([]any); !slices.ContainsFunc(written, sameType) {
			all["conditions"] = append(written, kept)
		}
	}
	return all
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }
