package retrofitter

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/managed"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/retrofit"
)

// vet sets the outcome of a CRD that should not be edited.
func (r *Retrofitter) vet(ctx context.Context, stored, planned definition, result *Result) error {
	var leftOut []string
	for _, f := range planned.crd.CheckPlans() {
		leftOut = append(leftOut, fmt.Sprintf("%s: in %s, %s", f.Check, f.Version, f.Message))
	}
	switch {
	case !planned.crd.IsRetrofitted() && leftOut == nil:
		result.Outcome, result.Message = Unchanged, "the retrofit has nothing to add"
		return nil
	case !planned.crd.IsRetrofitted():
		result.Outcome, result.Message = Refused, leftOut[0]
		if r.Force {
			result.Outcome = Unchanged
		}
		return nil
	}
	result.Warnings = append(result.Warnings, leftOut...)
	result.Options = planned.crd.OptionsAtWork()
	isRepeat := stored.crd.IsRetrofitted() && slices.Equal(stored.crd.OptionsAtWork(), result.Options)
	if keeper := stored.crd.Keeper; keeper != "" && !stored.crd.IsRetrofitted() {
		r.refuse(result, keeper+" rewrites or compares this CRD, and would drop the edit or stop at it",
			"change the CRD at its source, or use `statute wait`")
	}
	if isAppliedByArgoCD(stored) {
		result.warn("Argo CD applies this CRD server-side, and will sync it again and again; give its Application the annotation " +
			"argocd.argoproj.io/compare-options: ServerSideDiff=true, or keep the edit in Git with `statute lint --patch --retrofit`")
	}
	held, err := r.foresee(ctx, planned, result)
	if err == nil && !isRepeat {
		r.vetObjects(planned, held, result)
	}
	return err
}

// isAppliedByArgoCD is false if Argo CD applies the retrofit's label too, since the edit is then in Git.
func isAppliedByArgoCD(crd metav1.Object) bool {
	return slices.ContainsFunc(managed.Owners(crd.GetManagedFields()), func(o managed.Owner) bool {
		return o.Manager == "argocd-controller" && o.Applies() && o.Owns("spec", "versions") && !o.Owns("metadata", "labels", retrofit.Label)
	})
}

// heldBack counts the objects that Helm passes today and would wait for, though they have not failed.
type heldBack struct {
	count int
	first Remark
	// dialect makes the first one ready.
	dialect string
}

// foresee names each object on which Helm will change its mind.
func (r *Retrofitter) foresee(ctx context.Context, planned definition, result *Result) (held heldBack, err error) {
	resource := planned.crd.GroupResource().WithVersion(planned.crd.Versions()[0])
	reader, mutator := planned.crd.Health(resource.Version), planned.crd.Mutator(resource.Version)
	verbs := map[kstatus.Status]string{kstatus.CurrentStatus: "passes it", kstatus.FailedStatus: "fails on it"}
	verbOn := func(object map[string]any) string {
		return cmp.Or(verbs[health.Kstatus(object).Status], "waits for it")
	}
	result.Objects, err = r.eachObject(ctx, resource, func(o *unstructured.Unstructured) error {
		before, after := verbOn(o.Object), verbOn(mutator.Preview(o.Object))
		current := reader.Read(retrofit.Bare(o.Object))
		said := text.Cut(cmp.Or(current.Message, string(current.State)))
		if before == after {
			if current.State == health.Unclear {
				result.Unclear = append(result.Unclear, remarkOn(o, "its status is unclear, so Helm "+before+" as before: "+said))
			}
			return nil
		}
		result.Changed = append(result.Changed, remarkOn(o, fmt.Sprintf("Helm %s today, and %s with the retrofit: %s", before, after, said)))
		if before != verbs[kstatus.CurrentStatus] || current.State.Fails() {
			return nil
		}
		held.count++
		if held.count == 1 {
			held.first = remarkOn(o, said)
			held.dialect = reader.Suggest(resource.Resource, retrofit.Bare(o.Object))
		}
		return nil
	})
	return held, err
}

// vetObjects refuses if readers would wait for an object that they take for ready today.
func (r *Retrofitter) vetObjects(planned definition, held heldBack, result *Result) {
	switch {
	case held.count > 0:
		remedy := "if readers should wait, use --force"
		if held.dialect != "" && !r.Force {
			result.Dialect = held.dialect
			remedy += ", and if that object is done, add this dialect to the config"
		}
		harm := fmt.Sprintf("kstatus reads %d of its objects as ready that it would then wait for, such as %s (%s)", held.count, held.first.Object, held.first.Message)
		r.refuse(result, harm, remedy)
	case result.Objects == 0 && !planned.crd.Health(planned.crd.Versions()[0]).IsKnown():
		result.warn("it has no object to show that its controller reports; if it does not, readers will wait for ever")
	}
}
