package retrofitter

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/internal/jsonmap"
)

// Apply labels each CRD, and then updates the objects of all. A refusal or a failure holds back no other CRD.
func (r *Retrofitter) Apply(ctx context.Context, names []string) []Result {
	results := make([]Result, len(names))
	retrofitted := make([]definition, len(names))
	for i, name := range names {
		results[i] = Result{Name: name, Outcome: Retrofitted, DryRun: r.DryRun}
		var err error
		retrofitted[i], err = r.edit(ctx, &results[i])
		results[i].fail(err)
	}
	var settled time.Time
	for i, d := range retrofitted {
		if results[i].Outcome == Retrofitted && !r.DryRun {
			results[i].fail(r.awaitEntry(ctx, d.crd.GroupResource()))
			settled = time.Now().Add(settle)
		}
	}
	// A controller's write from before the webhook is live misses the edit, so the objects are listed after that.
	interrupted := pause(ctx, settled)
	for i, d := range retrofitted {
		if results[i].Outcome == Retrofitted {
			results[i].fail(cmp.Or(interrupted, r.repairAll(ctx, d, &results[i])))
		}
	}
	return results
}

// edit returns the CRD with the retrofit.
func (r *Retrofitter) edit(ctx context.Context, result *Result) (definition, error) {
	stored, err := r.get(ctx, result.Name)
	if err != nil {
		return definition{}, err
	}
	chosen, err := r.chooseLabels(ctx, stored, result)
	if err != nil {
		return definition{}, err
	}
	planned, err := r.plan(stored, chosen)
	if err == nil {
		err = r.vet(ctx, stored, planned, result)
	}
	if err != nil || result.Outcome != Retrofitted || r.DryRun {
		return planned, err
	}
	if err := r.prepareServer(ctx, stored.crd.GroupResource(), chosen, result); err != nil {
		return definition{}, err
	}
	return r.switchOn(ctx, result.Name, chosen)
}

// plan returns the CRD as the server would store it.
func (r *Retrofitter) plan(stored definition, chosen labels) (definition, error) {
	labelled, err := r.read(patched(stored.Unstructured, stored.label(chosen)))
	if err != nil {
		return definition{}, err
	}
	return r.read(patched(labelled.Unstructured, labelled.putIn()))
}

func patched(o *unstructured.Unstructured, operations []jsonmap.Operation) (*unstructured.Unstructured, error) {
	text, err := o.MarshalJSON()
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(append([]jsonmap.Operation{}, operations...))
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
	result := &unstructured.Unstructured{}
	return result, result.UnmarshalJSON(text)
}

// switchOn leaves the edit to the webhook, so that this command comes to own none of the schema.
func (r *Retrofitter) switchOn(ctx context.Context, name string, chosen labels) (labelled definition, err error) {
	err = r.until(ctx, r.Timeout, func(ctx context.Context) (bool, error) {
		stored, err := r.get(ctx, name)
		if err == nil {
			labelled, _, err = r.patchCRD(ctx, name, stored.label(chosen), false)
		}
		return err == nil && labelled.putIn() == nil, err
	})
	if errors.Is(err, errTimedOut) {
		err = errors.New("the server has not made the edit that this command expects; check that both are of one version and have one config")
	}
	return labelled, err
}
