package reconcilerequest

import (
	"github.com/statute-dev/statute/policies/internal/expr"
	"github.com/statute-dev/statute/policies/internal/rule"
)

const (
	// maxAnnotations bounds the search for other letter cases. Past it, every
	// change of annotations is sent.
	maxAnnotations = 512
	maxKeyLength   = 317
)

func (r requests) Filter() rule.Filter {
	now, was := expr.MapVar("a"), expr.MapVar("b")
	changed := func(key expr.Expr) expr.Expr {
		return expr.And(now.Key(key).Is("string"), expr.Not(was.Key(key).Equals(now.Key(key).Raw)))
	}
	differs := func(key, other expr.Expr) expr.Expr { return expr.Not(now.Key(other).Equals(now.Key(key).Raw)) }
	request := expr.Quote(r.request.key)

	var mismatches, copies []expr.Expr
	for _, f := range r.companions {
		key := expr.Quote(f.key)
		mismatches = append(mismatches, expr.And(changed(key), differs(key, request)))
	}
	for _, f := range append([]family{r.request}, r.companions...) {
		key := expr.Quote(f.key)
		open := expr.And(differs("k", key), expr.Not(changed(key)))
		if r.normalise {
			open = expr.True
		}
		copies = append(copies, expr.And(expr.In("k.lowerAscii()", f.folded), expr.F("k!=%s", key), open))
	}
	respelled := expr.False
	if r.normalise {
		token := now.Key(request).Raw
		matches := func(pattern string) expr.Expr { return expr.F("%s.matches(%s)", token, expr.Quote(pattern)) }
		respelled = expr.And(changed(request), expr.F("size(%s)<=%d", token, maxTimeLength),
			expr.Not(matches(normalPattern)), expr.Or(matches(epochPattern), matches(clockPattern)))
	}
	onChange := func(body expr.Expr) expr.Expr {
		current := expr.Object().Meta("annotations")
		return expr.And(current.Is("map"), expr.Let("a", current.Raw,
			expr.Let("b", expr.Old().Meta("annotations").Map(), expr.And("a!=b", body))))
	}
	return rule.Filter{
		Deny: expr.False,
		Find: onChange(expr.Or(mismatches...)),
		Edit: onChange(expr.Or(expr.F("size(a)>%d", maxAnnotations), respelled,
			expr.Exists("a", "k", expr.And(expr.F("size(k)<=%d", maxKeyLength), changed("k"), expr.Or(copies...))))),
	}
}
