package repair

import (
	"context"
	"errors"
	"slices"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
)

// Rights asks the API server what this process may do.
type Rights struct {
	// Client is for authorization.k8s.io/v1.
	Client rest.Interface
}

// askingTime leaves time to answer within a webhook's timeout.
const askingTime = time.Second

// Needs lists what repair does with a resource.
func Needs(resource schema.GroupResource) []authorizationv1.ResourceAttributes {
	return []authorizationv1.ResourceAttributes{
		{Verb: "list", Group: resource.Group, Resource: resource.Resource},
		{Verb: "watch", Group: resource.Group, Resource: resource.Resource},
		{Verb: "patch", Group: resource.Group, Resource: resource.Resource, Subresource: "status"},
	}
}

// Check returns why this process may not repair a resource, or nil.
func (r Rights) Check(resource schema.GroupResource) error {
	ctx, cancel := context.WithTimeout(context.Background(), askingTime)
	defer cancel()
	for _, need := range Needs(resource) {
		review := &authorizationv1.SelfSubjectAccessReview{}
		review.Spec.ResourceAttributes = &need
		if r.Client.Post().Resource("selfsubjectaccessreviews").Body(review).Do(ctx).Into(review) != nil {
			// The error could name an address.
			return errors.New("it could not ask for its rights")
		}
		if !review.Status.Allowed {
			return errors.New("it lacks the verb " + need.Verb)
		}
	}
	return nil
}

// grants are the rules under which this process may patch a status. They outlast a restart, which memory does not.
type grants []authorizationv1.ResourceRule

func (r Rights) grants(ctx context.Context) (grants, error) {
	review := &authorizationv1.SelfSubjectRulesReview{}
	review.Spec.Namespace = metav1.NamespaceDefault
	err := r.Client.Post().Resource("selfsubjectrulesreviews").Body(review).Do(ctx).Into(review)
	return slices.DeleteFunc(review.Status.ResourceRules, func(rule authorizationv1.ResourceRule) bool {
		return !hasAny(rule.Verbs, "patch", "*")
	}), err
}

// names is true for a resource that has a grant of its own, as `statute retrofit` makes it.
func (g grants) names(resource schema.GroupResource) bool {
	return g.has(resource, resource.Resource+"/status")
}

// covers is true for one whose whole group may be repaired.
func (g grants) covers(resource schema.GroupResource) bool { return g.has(resource, "*/status", "*") }

func (g grants) has(resource schema.GroupResource, names ...string) bool {
	return slices.ContainsFunc(g, func(rule authorizationv1.ResourceRule) bool {
		return hasAny(rule.APIGroups, resource.Group, "*") && hasAny(rule.Resources, names...)
	})
}

func hasAny(list []string, wanted ...string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return slices.Contains(wanted, item) })
}
