package childidentity

import (
	"fmt"
	"strings"

	"github.com/statute-dev/statute/policies/internal/expr"
	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/glob"
	"github.com/statute-dev/statute/policies/internal/rule"
)

const (
	serviceAccount       = "system:serviceaccount:"
	systemServiceAccount = serviceAccount + "kube-system:"
	// maxOwners bounds the filter's search of owner references.
	maxOwners = 1024
	wayOut    = "keep it, or make the change as one of the policy's childIdentity.writers"
)

type guard struct {
	rule.NoEdits
	keys          []identityKey
	controllerRef bool
	writers       glob.SubjectSet
	managers      glob.Set
}

// identityKey is a key in metadata.labels or metadata.annotations.
type identityKey struct{ in, name string }

func (g guard) mayRekey(c rule.Change) bool {
	return g.writers.Match(c.User, c.Groups) || strings.HasPrefix(c.User, systemServiceAccount) ||
		strings.HasPrefix(c.User, serviceAccount) && g.managers.Match(c.FieldManager)
}

func (g guard) Check(c rule.Change) []rule.Finding {
	if g.mayRekey(c) {
		return nil
	}
	var findings []rule.Finding
	isChild := false
	for _, key := range g.keys {
		was, ok := rule.Map(c.Old, "metadata", key.in)[key.name].(string)
		if !ok {
			continue
		}
		isChild = true
		subject := fmt.Sprintf("%s %s is how the controller finds this object", strings.TrimSuffix(key.in, "s"), key.name)
		f := rule.Finding{Path: fieldpath.At("metadata", key.in, key.name).String()}
		switch now, ok := rule.Map(c.Object, "metadata", key.in)[key.name].(string); {
		case !ok:
			f.Check, f.Message = "child-identity/removed", fmt.Sprintf("%s, and its value %s would be removed; %s", subject, rule.Show(was), wayOut)
		case now != was:
			f.Check, f.Message = "child-identity/changed", fmt.Sprintf("%s, and would change from %s to %s; %s", subject, rule.Show(was), rule.Show(now), wayOut)
		default:
			continue
		}
		findings = append(findings, f)
	}
	if !isChild || !g.controllerRef {
		return findings
	}
	if was := controllerOf(c.Old); was != nil && !rule.Equal(was, controllerOf(c.Object)) {
		findings = append(findings, rule.Finding{
			Check: "child-identity/owner", Path: "metadata.ownerReferences",
			Message: fmt.Sprintf("the controller reference to %s would be changed or removed; %s", rule.Show(was[0]), wayOut),
		})
	}
	return findings
}

// ownerFields identify an owner. Its apiVersion moves on when its CRD does.
func ownerFields() []string { return []string{"name", "kind", "uid"} }

func controllerOf(object map[string]any) []any {
	owners, _ := rule.Map(object, "metadata")["ownerReferences"].([]any)
	for _, item := range owners {
		if owner, _ := item.(map[string]any); owner["controller"] == true {
			var identity []any
			for _, field := range ownerFields() {
				identity = append(identity, owner[field])
			}
			return identity
		}
	}
	return nil
}

func (g guard) Filter() rule.Filter {
	var rekeyed, isChild []expr.Expr
	for _, key := range g.keys {
		was := expr.Old().Meta(key.in, key.name)
		isChild = append(isChild, was.Is("string"))
		rekeyed = append(rekeyed, expr.And(was.Is("string"), expr.Not(expr.Object().Meta(key.in, key.name).Equals(was.Raw))))
	}
	// The bound lists are p for the stored owners and q for the new ones.
	few := expr.F("size(p)<=%d&&size(q)<=%[1]d", maxOwners)
	owner := func(test expr.Expr) expr.Expr {
		return expr.And(expr.Bool(g.controllerRef), expr.Or(isChild...),
			expr.Let("p", expr.Old().Meta("ownerReferences").List(),
				expr.Let("q", expr.Object().Meta("ownerReferences").List(), expr.And("p!=q", test))))
	}
	disowned := expr.Let("x", controllersIn("p"), expr.And("size(x)>0",
		expr.Let("y", controllersIn("q"), expr.Or("size(y)==0", "x[0]!=y[0]"))))
	startsWith := func(prefix string) expr.Expr { return expr.F("%s.startsWith(%s)", expr.User, expr.Quote(prefix)) }
	barred := expr.Not(expr.Or(g.writers.Filter(), startsWith(systemServiceAccount),
		expr.And(startsWith(serviceAccount), g.managers.Filter(expr.FieldManager))))
	return rule.Filter{
		Deny: expr.And(expr.Or(expr.Or(rekeyed...), owner(expr.And(few, disowned))), barred),
		Find: expr.And(expr.Or(expr.Or(rekeyed...), owner(expr.Or(expr.Not(few), disowned))), barred),
		Edit: expr.False,
	}
}

// controllersIn is controllerOf in CEL, for each controller in the list.
func controllersIn(list string) expr.Expr {
	var identity []string
	for _, field := range ownerFields() {
		identity = append(identity, string(expr.MapVar("r").Field(field).Value()))
	}
	return expr.F("%s.map(r,%s,[%s])", list, expr.Var("r").Field("controller").Equals(expr.True), strings.Join(identity, ","))
}
