package spectrigger

import (
	"fmt"
	"slices"

	"github.com/statute-dev/statute/policies/internal/expr"
	"github.com/statute-dev/statute/policies/internal/facts"
	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/rule"
)

type triggers struct {
	rule.NoEdits
	options    *Options
	fields     map[string]facts.Field
	requestKey string
}

func zeroValues() []any { return []any{nil, "", false, int64(0), []any{}, map[string]any{}} }

// isSet reports whether the write gives the field a new value that asks for something.
func (t triggers) isSet(c rule.Change, name string) bool {
	path := fieldpath.Parse(name)
	value := path.Get(c.Object)
	if value == nil || value == 0.0 {
		return false
	}
	same := func(other any) bool { return rule.Equal(value, other) }
	return !same(path.Get(c.Old)) && !slices.ContainsFunc(zeroValues(), same) && !slices.ContainsFunc(t.fields[name].Defaults, same)
}

func (t triggers) Check(c rule.Change) []rule.Finding {
	var findings []rule.Finding
	for _, name := range t.options.denied() {
		if t.isSet(c, name) {
			findings = append(findings, rule.Finding{
				Check: "spec-trigger/set", Path: name,
				Message: name + " is a one-time request, not desired state; " + t.remedy(c),
			})
		}
	}
	return findings
}

func (t triggers) remedy(c rule.Change) string {
	if t.requestKey == "" {
		return "remove it"
	}
	scope := ""
	if c.Namespace != "" {
		scope = "-n " + rule.Shell(c.Namespace) + " "
	}
	name := c.Name
	if name == "" {
		name = "NAME"
	}
	return fmt.Sprintf(`run: kubectl annotate --overwrite %s%s %s="$(date +%%s)"`,
		scope, rule.Shell(c.Resource.GroupResource().String()+"/"+name), rule.Shell(t.requestKey))
}

// Inspect finds the vendor triggers, which admission lets pass.
func (t triggers) Inspect(c rule.Change) []rule.Finding {
	var findings []rule.Finding
	for _, name := range t.options.hinted() {
		if t.isSet(c, name) {
			findings = append(findings, rule.Finding{Check: "spec-trigger/vendor", Path: name, Message: vendorMessage(name), Advisory: true})
		}
	}
	return findings
}

func (t triggers) Filter() rule.Filter {
	isSet := func(now, was expr.Ref, defaults []any) expr.Expr {
		harmless := []expr.Expr{was.Equals(now.Raw)}
		for _, value := range append(zeroValues(), defaults...) {
			harmless = append(harmless, expr.F("%s==%s", now.Raw, expr.Literal(value)))
		}
		return expr.And(now.Present, expr.Not(expr.Or(harmless...)))
	}
	// Plain names share one loop, which keeps the filter short and the same for most CRDs.
	var names []string
	var terms, present []expr.Expr
	for _, name := range t.options.denied() {
		path, defaults := fieldpath.Parse(name), t.fields[name].Defaults
		if len(path) == 2 && defaults == nil {
			names, present = append(names, path[1]), append(present, expr.MapVar("object.spec").Field(path[1]).Present)
			continue
		}
		terms = append(terms, isSet(expr.Object().Field(path...), expr.Old().Field(path...), defaults))
	}
	if names != nil {
		// Testing for each name is cheaper than the loop, and is nearly always false.
		terms = append(terms, expr.And(expr.Object().Field("spec").Is("map"), expr.Or(present...), expr.Exists(expr.Strings(names), "k",
			isSet(expr.MapVar("object.spec").Key("k"), expr.Old().Field("spec").Key("k"), nil))))
	}
	set := expr.Or(terms...)
	return rule.Filter{Deny: set, Find: set, Edit: expr.False}
}
