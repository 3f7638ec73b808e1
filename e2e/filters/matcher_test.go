// Package filters_test runs the generated CEL and the retrofit's schemas in the API server's own code, against the Go rules.
package filters_test

import (
	"slices"
	"testing"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/cel/environment"
	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/webhook/pipeline"
)

func oldestEnvironment() *environment.EnvSet {
	return environment.MustBaseEnvSet(version.MajorMinor(1, 30))
}

func widgets() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "widgets"}
}

// widgetsUnder enforces a policy with some more fields on the usual CRD.
func widgetsUnder(t testing.TB, fields string) *pipeline.Snapshot {
	parsed, err := config.Parse([]byte("policies: {all: {mode: Enforce, match: [{groups: ['*']}], " + fields + "}}"))
	lab.Must(t, err)
	var crd apiextensionsv1.CustomResourceDefinition
	lab.Must(t, yaml.Unmarshal([]byte(lab.CRD("example.com", "Widget", lab.Slotted)), &crd))
	return pipeline.New(parsed, []config.Resource{parsed.Describe(&crd)}, nil)
}

// apiServer compiles each expression once, as Kubernetes 1.30 would.
type apiServer struct {
	compiler cel.ConditionCompiler
	compiled map[string]matchconditions.Matcher
}

func newAPIServer() *apiServer {
	return &apiServer{cel.NewConditionCompiler(oldestEnvironment()), map[string]matchconditions.Matcher{}}
}

func attributes(c check.Request) *admission.VersionedAttributes {
	object := &unstructured.Unstructured{Object: c.Object}
	var old, options runtime.Object = nil, &metav1.CreateOptions{FieldManager: c.FieldManager}
	operation := admission.Create
	if c.Old != nil {
		operation, old, options = admission.Update, &unstructured.Unstructured{Object: c.Old}, &metav1.UpdateOptions{FieldManager: c.FieldManager}
	}
	kind := object.GroupVersionKind()
	author := &user.DefaultInfo{Name: c.User, Groups: c.Groups}
	return &admission.VersionedAttributes{
		Attributes:         admission.NewAttributesRecord(object, old, kind, c.Namespace, c.Name, c.Resource, c.Subresource, operation, options, false, author),
		VersionedKind:      kind,
		VersionedObject:    admission.NewLazyObject(object),
		VersionedOldObject: admission.NewLazyObject(old),
	}
}

func (a *apiServer) matches(t testing.TB, expression string, c check.Request) (bool, error) {
	if expression == "" {
		return false, nil
	}
	if a.compiled[expression] == nil {
		condition := a.compiler.CompileCondition([]cel.ExpressionAccessor{&matchconditions.MatchCondition{Name: "filter", Expression: expression}},
			cel.OptionalVariableDeclarations{HasAuthorizer: true}, environment.NewExpressions)
		if problems := condition.CompilationErrors(); len(problems) > 0 {
			return false, problems[0]
		}
		a.compiled[expression] = matchconditions.NewMatcher(condition, new(registrationv1.Fail), "webhook", "validating", "statute")
	}
	result := a.compiled[expression].Match(t.Context(), attributes(c), nil, nil)
	return result.Matches, result.Error
}

// calls counts the webhooks of each kind that would send a write.
type calls struct{ deny, observe, edit, stamp int }

func (a *apiServer) route(t testing.TB, routes []filters.Route, c check.Request) (calls, error) {
	var sent calls
	for _, r := range routes {
		if !reaches(r, c) {
			continue
		}
		for count, expression := range map[*int]string{&sent.deny: r.Deny, &sent.observe: r.Observe, &sent.edit: r.Edit, &sent.stamp: r.Everywhere} {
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

// reaches is a webhook's rule and its objectSelector.
func reaches(r filters.Route, c check.Request) bool {
	selects := func(object map[string]any) bool {
		labels := (&unstructured.Unstructured{Object: object}).GetLabels()
		has := func(key string) bool { _, ok := labels[key]; return ok }
		return r.Label == "" || has(r.Label) && !slices.ContainsFunc(r.Without, has)
	}
	return r.Resource == c.Resource && r.Subresource == c.Subresource && (c.Old != nil || r.Create) && (selects(c.Object) || selects(c.Old))
}
