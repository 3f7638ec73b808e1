// Package retrofit puts the retrofit into stored CRDs and stamps their objects, or takes all of that out again.
package retrofit

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"

	"github.com/statute-dev/statute/internal/cluster"
	"github.com/statute-dev/statute/internal/finding"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/listing"
)

const (
	manager = "statute-retrofit"
	// settle is how long a new entry, or a changed schema, takes to reach every API server.
	settle = 2 * time.Second
	poll   = 200 * time.Millisecond
)

// Outcome is what became of a CRD.
type Outcome string

// The outcomes.
const (
	Retrofitted Outcome = "retrofitted"
	Undone      Outcome = "undone"
	Unchanged   Outcome = "unchanged"
	Refused     Outcome = "refused"
	Failed      Outcome = "failed"
)

// Result is the record of one CRD.
type Result struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	DryRun  bool    `json:"dryRun"`
	// Objects is how many are stored, and Patched how many of those had to be written.
	Objects  int      `json:"objects"`
	Patched  int      `json:"patched"`
	Message  string   `json:"message,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// String is the result as one line.
func (result Result) String() string {
	text := result.Name + ": " + string(result.Outcome)
	if result.DryRun {
		text += " (dry run)"
	}
	if result.Outcome == Retrofitted || result.Outcome == Undone {
		text += fmt.Sprintf(", %d of %d objects patched", result.Patched, result.Objects)
	}
	return strings.TrimSuffix(text+": "+result.Message, ": ")
}

// Retrofitter works with the user's rights.
type Retrofitter struct {
	Client *cluster.Client
	Config *policies.Config

	DryRun, Force bool
	// Timeout bounds each wait for the server.
	Timeout time.Duration
	// Progress is told of each object.
	Progress func(crd string, objects int)
}

// definition is a CRD as it is stored, or as it would be.
type definition struct {
	*unstructured.Unstructured
	crd       policies.CRD
	inspector policies.Inspector
	// resource has no version if none is served.
	resource schema.GroupVersionResource
}

func (r *Retrofitter) crds() dynamic.ResourceInterface {
	return r.Client.Objects.Resource(cluster.CRDResource())
}

func (r *Retrofitter) read(o *unstructured.Unstructured, err error) (definition, error) {
	var typed apiextensionsv1.CustomResourceDefinition
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &typed)
	}
	if err != nil {
		return definition{}, err
	}
	crd := r.Config.Describe(&typed)
	inspector := r.Config.Inspector(crd)
	state, _ := inspector.Retrofit()
	return definition{o, crd, inspector, crd.GroupResource().WithVersion(cmp.Or(append([]string{state.Version}, crd.Versions()...)...))}, nil
}

func (r *Retrofitter) patchCRD(ctx context.Context, name string, format types.PatchType, patch []byte, dryRun ...string) (definition, error) {
	return r.read(r.crds().Patch(ctx, name, format, patch, metav1.PatchOptions{FieldManager: manager, DryRun: dryRun}))
}

func (r *Retrofitter) eachObject(ctx context.Context, d definition, visit func(*unstructured.Unstructured) error) (count int, err error) {
	if d.resource.Version == "" {
		return 0, nil
	}
	err = cluster.Each(ctx, r.Client, listing.Source{Resource: d.resource}, func(o *unstructured.Unstructured) error {
		count++
		r.Progress(d.GetName(), count)
		return visit(o)
	})
	return count, err
}

// patchEach sends a status patch to each object that needs one, again until it has taken effect.
func (r *Retrofitter) patchEach(ctx context.Context, d definition, result *Result, needs func(*unstructured.Unstructured) bool, patch func(*unstructured.Unstructured) string) (err error) {
	var refusals []error
	result.Objects, err = r.eachObject(ctx, d, func(o *unstructured.Unstructured) error {
		if !needs(o) {
			return nil
		}
		result.Patched++
		if r.DryRun {
			return nil
		}
		name := finding.Name(o.GetNamespace(), o.GetName())
		client := r.Client.Objects.Resource(d.resource).Namespace(o.GetNamespace())
		return r.until(ctx, "Statute's webhook has not let the status of "+name+" settle", func(ctx context.Context) (bool, error) {
			next, err := client.Patch(ctx, o.GetName(), types.MergePatchType, []byte(patch(o)), metav1.PatchOptions{FieldManager: manager}, "status")
			if apierrors.IsConflict(err) {
				next, err = client.Get(ctx, o.GetName(), metav1.GetOptions{})
			}
			if err != nil && ctx.Err() == nil && !apierrors.IsNotFound(err) {
				refusals = append(refusals, fmt.Errorf("%s: %w", name, err))
			}
			o = next
			return err != nil || !needs(next), ctx.Err()
		})
	})
	if err == nil && refusals != nil {
		return fmt.Errorf("%d objects could not be patched; the first is %w", len(refusals), refusals[0])
	}
	return err
}

func (r *Retrofitter) until(ctx context.Context, otherwise string, done wait.ConditionWithContextFunc) error {
	err := wait.PollUntilContextTimeout(ctx, poll, r.Timeout, true, done)
	if wait.Interrupted(err) && ctx.Err() == nil {
		return fmt.Errorf("after %s, %s", r.Timeout, otherwise)
	}
	return err
}

func pause(ctx context.Context, until time.Time) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(time.Until(until)):
		return nil
	}
}

func (result *Result) fail(err error) {
	if err != nil {
		result.Outcome, result.Message = Failed, err.Error()
	}
}
