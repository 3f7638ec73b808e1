package retrofit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/statute-dev/statute/internal/finding"
	"github.com/statute-dev/statute/internal/kind"
	"github.com/statute-dev/statute/policies"
)

// Apply labels each CRD, and then stamps the objects of all. A refusal or a failure holds back no other CRD.
func (r *Retrofitter) Apply(ctx context.Context, names []string) []Result {
	results := make([]Result, len(names))
	retrofitted := make([]definition, len(names))
	var settled time.Time
	for i, name := range names {
		results[i] = Result{Name: name, Outcome: Retrofitted, DryRun: r.DryRun}
		var edited bool
		var err error
		retrofitted[i], edited, err = r.edit(ctx, &results[i])
		results[i].fail(err)
		if edited {
			settled = time.Now().Add(settle)
		}
	}
	// A controller's write from before the entry is live misses its stamp, so the objects are listed after that.
	interrupted := pause(ctx, settled)
	for i, d := range retrofitted {
		if results[i].Outcome != Retrofitted {
			continue
		}
		unstamped := func(o *unstructured.Unstructured) bool { return d.inspector.Unstamped(d.resource.Version, o.Object) }
		empty := func(*unstructured.Unstructured) string { return "{}" }
		results[i].fail(cmp.Or(interrupted, r.patchEach(ctx, d, &results[i], unstamped, empty)))
	}
	return results
}

// edit returns the CRD with the retrofit, and whether that was a change of the stored one.
func (r *Retrofitter) edit(ctx context.Context, result *Result) (planned definition, edited bool, err error) {
	stored, err := r.read(r.crds().Get(ctx, result.Name, metav1.GetOptions{}))
	if err != nil {
		return definition{}, false, err
	}
	operations := r.Config.RetrofitPatch(stored.Object, true)
	if planned, err = r.read(withRetrofit(stored.Unstructured, operations)); err != nil {
		return definition{}, false, err
	}
	for _, remark := range planned.inspector.Schema() {
		if remark.Check == "schema/retrofit-partial" {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%s: in %s, %s", remark.Check, remark.Version, remark.Message))
		}
	}
	switch state, _ := planned.inspector.Retrofit(); {
	case operations != nil:
	case state.Version == "" && state.State == policies.RetrofitPartial:
		result.Outcome, result.Message = Refused, "the retrofit can add nothing to this CRD"
		return planned, false, nil
	case state.Version == "":
		result.Outcome, result.Message = Unchanged, "the retrofit has nothing to add"
		return planned, false, nil
	default:
		return planned, false, nil
	}
	if err := r.vet(ctx, planned, result); err != nil || result.Outcome == Refused || r.DryRun {
		return planned, false, err
	}
	planned, err = r.label(ctx, result.Name)
	return planned, err == nil, err
}

func withRetrofit(stored *unstructured.Unstructured, operations []policies.Operation) (*unstructured.Unstructured, error) {
	text, err := stored.MarshalJSON()
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(append([]policies.Operation{}, operations...))
	if err != nil {
		return nil, err
	}
	patch, err := jsonpatch.DecodePatch(encoded)
	if err != nil {
		return nil, err
	}
	if text, err = patch.Apply(text); err != nil {
		return nil, err
	}
	planned := &unstructured.Unstructured{}
	if err := planned.UnmarshalJSON(text); err != nil {
		return nil, err
	}
	return planned, unstructured.SetNestedField(planned.Object, "true", "metadata", "labels", policies.RetrofitLabel)
}

// vet refuses if readers would wait for an object that they take for ready today.
func (r *Retrofitter) vet(ctx context.Context, planned definition, result *Result) (err error) {
	progress := r.Config.Conventions(planned.crd).Progress
	held, first := 0, ""
	result.Objects, err = r.eachObject(ctx, planned, func(o *unstructured.Unstructured) error {
		stamped := planned.inspector.Stamped(planned.resource.Version, o.Object)
		if kind.Kstatus(o.Object) == kstatus.CurrentStatus && kind.Kstatus(stamped) != kstatus.CurrentStatus {
			held++
			first = cmp.Or(first, finding.Name(o.GetNamespace(), o.GetName())+" ("+progress(o.Object).Message+")")
		}
		return nil
	})
	harm := fmt.Sprintf("kstatus reads %d of its objects as ready that it would then wait for, such as %s", held, first)
	switch {
	case err != nil:
	case held > 0 && r.Force:
		result.Warnings = append(result.Warnings, harm)
	case held > 0:
		result.Outcome = Refused
		result.Message = harm + "; if the controller reports under another type, add that to observedGeneration.readyConditions, and if readers should wait, use --force"
	case result.Objects == 0:
		result.Warnings = append(result.Warnings, "it has no object to show that its controller reports; if it does not, readers will wait for ever")
	}
	return err
}

// label leaves the edit to the webhook, so that this command comes to own none of the schema.
// It tries that as a dry run first, so that without a server nothing is left half done.
func (r *Retrofitter) label(ctx context.Context, name string) (definition, error) {
	patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:"true"}}}`, policies.RetrofitLabel)
	var labelled definition
	for _, dryRun := range [][]string{{metav1.DryRunAll}, nil} {
		const otherwise = "Statute has not edited the CRD; check that it is installed and running, and that the policy's retrofit is not in Audit"
		err := r.until(ctx, otherwise, func(ctx context.Context) (edited bool, err error) {
			labelled, err = r.patchCRD(ctx, name, types.MergePatchType, patch, dryRun...)
			return err == nil && r.Config.RetrofitPatch(labelled.Object, true) == nil, err
		})
		if err != nil {
			return definition{}, err
		}
	}
	return labelled, nil
}
