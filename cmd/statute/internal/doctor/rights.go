package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/rules/retrofitting"
	"github.com/statute-dev/statute/retrofit/repair"
)

// ungranted asks, for each CRD that has the mark, whether the server's account may repair it.
func (e *examination) ungranted(ctx context.Context, crds []policies.CRD) []check.Facts {
	marked := slices.DeleteFunc(slices.Clone(crds), func(crd policies.CRD) bool { return !crd.Marked() })
	if len(marked) == 0 {
		return nil
	}
	all := make([]check.Facts, len(marked))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	var someLack atomic.Bool
	for i, crd := range marked {
		group.Go(func() error {
			verb, err := e.lackingVerb(ctx, crd.GroupResource())
			all[i] = retrofitting.Ungranted{CRD: crd.GroupResource().String(), Verb: verb}
			someLack.CompareAndSwap(false, verb != "")
			return err
		})
	}
	if err := group.Wait(); err != nil {
		e.Untested = append(e.Untested, "whether the server may repair the retrofitted CRDs is not tested: "+err.Error())
	} else if !someLack.Load() {
		e.Passed = append(e.Passed, fmt.Sprintf("the server may repair each of the %d retrofitted CRDs", len(marked)))
	}
	return all
}

func (e *examination) lackingVerb(ctx context.Context, resource schema.GroupResource) (string, error) {
	chart := e.settings.Chart
	if chart.ServiceAccount.Name == "" {
		return "", errors.New("no installed ConfigMap names its account")
	}
	for _, need := range repair.Needs(resource) {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			ResourceAttributes: &need,
			User:               "system:serviceaccount:" + chart.Namespace + ":" + chart.ServiceAccount.Name,
			Groups:             []string{"system:serviceaccounts", "system:serviceaccounts:" + chart.Namespace, "system:authenticated"},
		}}
		review, err := e.Client.Reviews.Create(ctx, review, metav1.CreateOptions{})
		if err != nil {
			return "", err
		}
		if !review.Status.Allowed {
			return need.Verb, nil
		}
	}
	return "", nil
}
