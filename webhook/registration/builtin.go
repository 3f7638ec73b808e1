package registration

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/statute-dev/statute/policies/filters"
)

// BuiltinLabel is on each built-in policy and binding. Its value is the registration's name.
const BuiltinLabel = "statute.dev/builtin"

// Builtins returns each policy, followed by its bindings.
func Builtins(name string, builtins []filters.Builtin) []runtime.Object {
	var objects []runtime.Object
	for _, b := range builtins {
		policy := &registrationv1.ValidatingAdmissionPolicy{TypeMeta: typeMeta("ValidatingAdmissionPolicy"), Spec: b.Spec}
		policy.Name = builtinName(name, b)
		policy.Labels = map[string]string{"app.kubernetes.io/managed-by": "statute", BuiltinLabel: name}
		policy.Spec.MatchConstraints = matchResources(b.Routes)
		objects = append(objects, policy)
		for i, routes := range bySelector(b.Routes) {
			binding := &registrationv1.ValidatingAdmissionPolicyBinding{TypeMeta: typeMeta("ValidatingAdmissionPolicyBinding")}
			binding.Name = policy.Name
			binding.Labels = policy.Labels
			binding.Spec.PolicyName = policy.Name
			binding.Spec.ValidationActions = []registrationv1.ValidationAction{b.Action}
			binding.Spec.MatchResources = &registrationv1.MatchResources{}
			if routes[0].Label != "" {
				binding.Name = fmt.Sprintf("label-%d.%s", i+1, policy.Name)
				binding.Spec.MatchResources = matchResources(routes)
				binding.Spec.MatchResources.ObjectSelector = objectSelector(routes[0])
			}
			// On the policy, this selector would be parsed for every write in the cluster.
			binding.Spec.MatchResources.NamespaceSelector = b.NamespaceSelector
			objects = append(objects, binding)
		}
	}
	return objects
}

// IsTooLong reports whether the API server would refuse a policy for the length of an expression, or etcd for that of all.
func IsTooLong(b filters.Builtin) bool {
	const maxPolicyBytes = 1 << 20
	expressions := []string{b.Spec.MatchConditions[0].Expression}
	for _, v := range b.Spec.Variables {
		expressions = append(expressions, v.Expression)
	}
	for _, v := range b.Spec.Validations {
		expressions = append(expressions, v.Expression, v.MessageExpression)
	}
	return b.Spec.Size() > maxPolicyBytes || slices.ContainsFunc(expressions, func(e string) bool { return utf8.RuneCountInString(e) > maxCondition })
}

func typeMeta(kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: registrationv1.SchemeGroupVersion.String(), Kind: kind}
}

var unfitForName = regexp.MustCompile(`immutable|[^a-z0-9]+`)

// builtinName goes by the first resource, so that a change of options replaces a policy and leaves no stale one beside it.
// A refusal quotes the name, so it must not have the word on which Flux deletes an object.
func builtinName(registration string, b filters.Builtin) string {
	first, action := b.Routes[0], "observe"
	if b.Action == registrationv1.Deny {
		action = "deny"
	}
	identity := strings.Join([]string{registration, b.Policy, first.Resource.String(), first.Subresource}, "\x00")
	sum := sha256.Sum256([]byte(identity))
	words := unfitForName.ReplaceAllString(strings.ToLower(fmt.Sprintf("%.20s %.20s %s", b.Policy, first.Resource.Resource, first.Subresource)), " ")
	return fmt.Sprintf("%s-%x.statute.dev", strings.Join(append(strings.Fields(words), action), "-"), sum[:3])
}

func matchResources(routes []filters.Route) *registrationv1.MatchResources {
	match := &registrationv1.MatchResources{MatchPolicy: new(registrationv1.Exact)}
	for _, rule := range rulesFor(routes) {
		match.ResourceRules = append(match.ResourceRules, registrationv1.NamedRuleWithOperations{RuleWithOperations: rule})
	}
	return match
}

func bySelector(routes []filters.Route) [][]filters.Route {
	var groups [][]filters.Route
	for _, r := range routes {
		at := slices.IndexFunc(groups, func(g []filters.Route) bool { return g[0].Label == r.Label && slices.Equal(g[0].Without, r.Without) })
		if at < 0 {
			at = len(groups)
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], r)
	}
	return groups
}
