package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/retrofit/repair"
)

// ungranted asks, for each CRD that is retrofitted, whether the server's account may repair it.
func (e *examination) ungranted(ctx context.Context, crds []config.Resource) []check.Finding {
	marked := slices.DeleteFunc(slices.Clone(crds), func(crd config.Resource) bool { return !crd.IsRetrofitted() })
	if len(marked) == 0 {
		return nil
	}
	lacking := make([]string, len(marked))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i, crd := range marked {
		group.Go(func() (err error) {
			lacking[i], err = e.lackingVerb(ctx, crd.GroupResource())
			return err
		})
	}
	err := group.Wait()
	var all []check.Finding
	for i, verb := range lacking {
		if name := text.Shell(marked[i].Name()); verb != "" {
			all = append(all, check.New("retrofit/unrepairable", "",
				"the server may not %s %s, so it cannot repair the writes that an outage has missed; run `statute retrofit %[2]s`", verb, name))
		}
	}
	if err != nil {
		e.skip("whether the server may repair the retrofitted CRDs is not tested: " + err.Error())
	} else if all == nil {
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
