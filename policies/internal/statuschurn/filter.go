package statuschurn

import (
	"maps"
	"slices"
	"strconv"

	"github.com/statute-dev/statute/policies/internal/expr"
	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/rule"
)

// maxFields bounds the comparison of one map. A larger one is assumed to be unchanged.
const maxFields = 64

// Filter does not parse times, so it also matches a heartbeat that is due.
func (c churn) Filter() rule.Filter {
	now, was := expr.Object().Field("status"), expr.Old().Field("status")
	moved := expr.And(now.Is("map"), was.Is("map"),
		expr.Or(expr.Not(expr.Bounded(expr.MapVar(string(now.Raw)), c.lists)), sameMaps(c.status, now.Raw, was.Raw, 0)),
		expr.F("%s!=%s", now.Raw, was.Raw))
	return rule.Filter{Deny: expr.False, Find: moved, Edit: expr.And(expr.Bool(c.damp), moved)}
}

// sameFilter is churn.same in CEL.
func sameFilter(n *node, now, was expr.Expr, depth int) expr.Expr {
	both := func(celType string) expr.Expr { return expr.F("type(%s)==%s&&type(%s)==%[2]s", now, celType, was) }
	terms := []expr.Expr{expr.Same(now, was), expr.And(expr.Bool(n.timestamp != none), both("string"))}
	each := n.next[fieldpath.Each]
	if each != nil {
		// Kubernetes 1.30 has no way to loop over indices but to list them.
		i, indices := "i"+strconv.Itoa(depth), "0"
		for index := 1; index < expr.MaxItems; index++ {
			indices += "," + strconv.Itoa(index)
		}
		terms = append(terms, expr.And(both("list"), expr.F("size(%s)==size(%s)", now, was),
			expr.F("[%s].all(%s,%[2]s>=size(%s)||%s)", indices, i, now,
				sameFilter(each, expr.F("%s[%s]", now, i), expr.F("%s[%s]", was, i), depth+1))))
	}
	if len(n.next) > 1 || len(n.next) == 1 && each == nil {
		terms = append(terms, expr.And(both("map"), sameMaps(n, now, was, depth+1)))
	}
	return expr.Or(terms...)
}

func sameMaps(n *node, now, was expr.Expr, depth int) expr.Expr {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(n.next)), func(key string) bool { return key == fieldpath.Each })
	k := expr.Expr("k" + strconv.Itoa(depth))
	tests := []expr.Expr{
		expr.F("size(%s)==size(%s)", now, was),
		expr.Or(expr.F("size(%s)>%d", now, maxFields), expr.F("%s.all(%s,%[2]s in %s&&%s)", now, k, was,
			expr.Or(expr.In(k, keys), expr.Same(expr.F("%s[%s]", now, k), expr.F("%s[%s]", was, k))))),
	}
	for _, key := range keys {
		a, b := expr.MapVar(string(now)).Field(key), expr.MapVar(string(was)).Field(key)
		tests = append(tests, expr.Or(expr.Not(a.Present), expr.And(b.Present, sameFilter(n.next[key], a.Raw, b.Raw, depth+1))))
	}
	return expr.And(tests...)
}
