// Package filters_test runs the generated CEL in the API server's own code against the Go rules.
package filters_test

import (
	"slices"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/statute-dev/statute/policies"
)

// apiServer compiles each expression once, as Kubernetes 1.30 would.
type apiServer struct {
	compiler cel.ConditionCompiler
	compiled map[string]matchconditions.Matcher
}

func newAPIServer() *apiServer {
	return &apiServer{cel.NewConditionCompiler(environment.MustBaseEnvSet(version.MajorMinor(1, 30))), map[string]matchconditions.Matcher{}}
}

func (a *apiServer) matches(t testing.TB, expression string, c policies.Change) (bool, error) {
	if expression == "" {
		return false, nil
	}
	if a.compiled[expression] == nil {
		condition := a.compiler.CompileCondition([]cel.ExpressionAccessor{&matchconditions.MatchCondition{Name: "filter", Expression: expression}},
			cel.OptionalVariableDeclarations{HasAuthorizer: true}, environment.NewExpressions)
		if faults := condition.CompilationErrors(); len(faults) > 0 {
			return false, faults[0]
		}
		a.compiled[expression] = matchconditions.NewMatcher(condition, new(admissionv1.Fail), "webhook", "validating", "statute")
	}
	var object, old, options runtime.Object = &unstructured.Unstructured{Object: c.Object}, nil, &metav1.CreateOptions{FieldManager: c.FieldManager}
	operation := admission.Create
	if c.Old != nil {
		operation, old, options = admission.Update, &unstructured.Unstructured{Object: c.Old}, &metav1.UpdateOptions{FieldManager: c.FieldManager}
	}
	kind := c.Resource.GroupVersion().WithKind("Widget")
	result := a.compiled[expression].Match(t.Context(), &admission.VersionedAttributes{
		Attributes: admission.NewAttributesRecord(object, old, kind, c.Namespace, c.Name, c.Resource, c.Subresource,
			operation, options, false, &user.DefaultInfo{Name: c.User, Groups: c.Groups}),
		VersionedKind: kind, VersionedObject: admission.NewLazyObject(object), VersionedOldObject: admission.NewLazyObject(old),
	}, nil, nil)
	return result.Matches, result.Error
}

// calls counts the entries of each kind that would send a write.
type calls struct{ deny, observe, edit int }

func (a *apiServer) route(t testing.TB, routes []policies.Route, c policies.Change) (calls, error) {
	var sent calls
	for _, r := range routes {
		if r.Resource != c.Resource || r.Subresource != c.Subresource || c.Old == nil && !r.Create || !selects(r, c.Object) && !selects(r, c.Old) {
			continue
		}
		for count, expression := range map[*int]string{&sent.deny: r.Deny, &sent.observe: r.Observe, &sent.edit: r.Edit} {
			matches, err := a.matches(t, expression, c)
			if err != nil {
				return sent, err
			}
			if matches {
				*count++
			}
		}
	}
	return sent, nil
}

// selects is the entry's objectSelector.
func selects(r policies.Route, object map[string]any) bool {
	labels := (&unstructured.Unstructured{Object: object}).GetLabels()
	has := func(key string) bool { _, ok := labels[key]; return ok }
	return r.Label == "" || has(r.Label) && !slices.ContainsFunc(r.Without, has)
}
