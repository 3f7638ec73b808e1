package health

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/statute-dev/statute/internal/jsonmap"
)

// Kstatus returns what kstatus, and so helm --wait and Flux, conclude about an object. An error is Unknown.
func Kstatus(object map[string]any) kstatus.Result {
	verdict, err := kstatus.Compute(&unstructured.Unstructured{Object: object})
	if err != nil {
		return kstatus.Result{Status: kstatus.UnknownStatus, Message: "its status cannot be read: " + err.Error()}
	}
	return *verdict
}

// PassesKstatus reports whether helm --wait and Flux take an object for ready.
func PassesKstatus(object map[string]any) bool {
	return Kstatus(object).Status == kstatus.CurrentStatus
}

// KstatusOf is the verdict on a custom resource that has some status and is at a generation.
func KstatusOf(status map[string]any, generation int64) kstatus.Status {
	return Kstatus(map[string]any{"metadata": map[string]any{"generation": generation}, "status": status}).Status
}

// ReadBuiltIn leaves a built-in kind to kstatus, except that kstatus passes a Job that has started and a Pod that has failed.
func ReadBuiltIn(object map[string]any) Result {
	verdict := Kstatus(object)
	result := Result{State: Stalled, Message: verdict.Message, Dialect: "kstatus", Regardless: true}
	result.HasGeneration = jsonmap.Map(object, "status")[generationField] != nil
	o := unstructured.Unstructured{Object: object}
	isJob := o.GetAPIVersion() == "batch/v1" && o.GetKind() == "Job"
	isPod := o.GetAPIVersion() == "v1" && o.GetKind() == "Pod"
	isComplete := func(c condition) bool { return c.kind == "complete" && c.status == "true" }
	switch {
	case verdict.Status == kstatus.InProgressStatus:
		result.State = Working
	case verdict.Status != kstatus.CurrentStatus:
	case isJob && !slices.ContainsFunc(Reader{}.statusOf(object).conditions, isComplete):
		result.State = Working
	case isPod && jsonmap.Text(object, "status", "phase") == "Failed":
		result.Message = "the Pod has failed"
	default:
		result.State = Ready
	}
	return result
}
