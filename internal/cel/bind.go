package cel

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

const isolated = "isolated"

// bindLate computes each shared fact of a boolean expression as late as it can be,
// so that a write which fails an early test pays for none of the later facts.
func (s *Scope) bindLate(e ast.Expr, bound []string) ast.Expr {
	operator := function(e)
	switch {
	case operator == operators.LogicalAnd || operator == operators.LogicalOr:
		return s.bindChain(operator, terms(e, operator), bound)
	case operator == operators.LogicalNot:
		return fold(call(operator, s.bindLate(parts(e)[0], bound)))
	case operator == isolated:
		return s.bindLate(parts(e)[0], bound)
	case s.isUnbound(leaf(e), bound):
		return s.bindLate(s.named[leaf(e)], bound)
	}
	uses := s.uses(bound, e)
	return s.bind(bound, func(name string) bool { return uses[name] > 1 }, func(bound []string) ast.Expr {
		return s.inline(e, bound)
	})
}

func (s *Scope) bindChain(operator string, chain []ast.Expr, bound []string) ast.Expr {
	if len(chain) == 1 {
		return s.bindLate(chain[0], bound)
	}
	first, rest, whole := s.uses(bound, chain[0]), s.uses(bound, chain[1:]...), s.uses(bound, chain...)
	inBoth := func(name string) bool { return first[name] > 0 && rest[name] > 0 && whole[name] > 1 }
	return s.bind(bound, inBoth, func(bound []string) ast.Expr {
		return call(operator, s.bindLate(chain[0], bound), s.bindChain(operator, chain[1:], bound))
	})
}

// bind makes each wanted name the variable of a loop over one item, since matchConditions have no cel.bind.
func (s *Scope) bind(bound []string, wanted func(name string) bool, body func(bound []string) ast.Expr) ast.Expr {
	for _, name := range s.order {
		if s.isUnbound(name, bound) && wanted(name) {
			item := ast.NewExprFactory().NewList(0, []ast.Expr{s.inline(s.named[name], bound)}, nil)
			return method(item, operators.Exists, verbatim(name), s.bind(append(slices.Clip(bound), name), wanted, body))
		}
	}
	return body(bound)
}

func (s *Scope) isUnbound(name string, bound []string) bool {
	return s.named[name] != nil && !slices.Contains(bound, name)
}

func (s *Scope) inline(e ast.Expr, bound []string) ast.Expr {
	if s.isUnbound(leaf(e), bound) {
		return s.inline(s.named[leaf(e)], bound)
	}
	if function(e) == isolated {
		return s.bindLate(e, bound)
	}
	return rewrite(e, func(part ast.Expr) ast.Expr { return s.inline(part, bound) })
}

// uses counts how often each unbound name is read, also by the facts that are. Inside a loop, once counts as twice.
func (s *Scope) uses(bound []string, all ...ast.Expr) map[string]int {
	counts := map[string]int{}
	var visit func(e ast.Expr, weight int)
	visit = func(e ast.Expr, weight int) {
		switch name := leaf(e); {
		case function(e) == isolated:
			counts[Row] += min(1, s.uses(bound, parts(e)...)[Row])
		case s.isUnbound(name, bound):
			if counts[name] == 0 {
				visit(s.named[name], 1)
			}
			counts[name] += weight
		default:
			for i, part := range parts(e) {
				if i > 0 && isLoop(e) {
					weight = 2
				}
				visit(part, weight)
			}
		}
	}
	for _, e := range all {
		visit(e, 1)
	}
	return counts
}
