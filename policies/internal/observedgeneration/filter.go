package observedgeneration

import (
	"github.com/statute-dev/statute/policies/internal/expr"
	"github.com/statute-dev/statute/policies/internal/facts"
	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/rule"
)

// The filter mirrors check.go and stamp.go. Its variables are
//
//	g     the generation
//	n, o  the new and the old status
//	t, u  the new and the old top level
//	c, v  a new condition and its value
//	d     an old condition

// maxLists bounds the filter's cost. With more lists, CEL only tells whether a write is current.
const maxLists = 12

func (g generations) Filter() rule.Filter {
	var paths []fieldpath.Path
	for _, l := range g.lists {
		paths = append(paths, l.Path[1:])
	}
	bounded := expr.And(expr.Bool(len(paths) <= maxLists), expr.Bounded(expr.MapVar("n"), paths), expr.Bounded(expr.MapVar("o"), paths))
	missing := g.missingFilter()
	ahead := expr.Or(expr.And(expr.Bool(g.top != facts.NoSlot), "t>g", "t!=u"),
		g.anyValue(func(l list) expr.Expr { return expr.And("v>g", expr.Not(resent(l))) }))
	failure := g.anyCondition(func(list) expr.Expr {
		return expr.And(g.isReady(), expr.Not(expr.MapVar("c").Field("status").Equals("'True'")))
	})
	const changesStatus expr.Expr = "n!=o"

	behind := expr.Not(g.current(!g.needConditions, true))
	return rule.Filter{
		Deny: expr.And(behind, g.bind(expr.And(bounded,
			expr.Or(ahead, expr.And(expr.Bool(!g.erasable), expr.Not(failure), missing)), changesStatus))),
		Find: expr.And(behind, g.bind(expr.And(
			expr.Or(expr.Not(bounded), ahead, missing, g.regressedFilter()), changesStatus))),
		Edit: expr.And(expr.Bool(g.source != fromNone), expr.Not(g.current(false, false)), g.bind(expr.And(
			expr.Or(expr.Not(bounded), g.stampFilter()), expr.Or(expr.Bool(g.source == fromGeneration), changesStatus)))),
	}
}

// current is the short way out for the usual write, in which every value is
// the generation. Such a write has no finding and needs no stamp. Nor has one
// a finding whose top level stays behind, as Flux's does while it works.
func (g generations) current(blanksPass, lagPasses bool) expr.Expr {
	const generation expr.Expr = "oldObject.metadata.generation"
	status := expr.MapVar("object.status")
	tests := []expr.Expr{expr.Object().Field("status").Is("map"), expr.Old().Meta("generation").Present}
	switch g.top {
	case facts.IntegerSlot:
		top := status.Field(field)
		tests = append(tests, top.Present, expr.Or(top.Raw+"=="+generation, expr.And(expr.Bool(lagPasses),
			expr.F("type(%s)==int&&%[1]s>=1&&%[1]s<%s", top.Raw, generation), expr.Old().Field("status", field).Equals(top.Raw))))
	case facts.StringSlot:
		tests = append(tests, status.Field(field).Equals("string("+generation+")"))
	case facts.NoSlot:
		blanksPass = false
	}
	var paths []fieldpath.Path
	var off, some []expr.Expr
	isOff := func(c expr.Ref) expr.Expr {
		if blanksPass {
			return expr.And(c.Field(field).Present, expr.F("%s!=%s", c.Field(field).Raw, generation))
		}
		return expr.Not(c.Field(field).Equals(generation))
	}
	for _, l := range g.lists {
		if !l.slotted() {
			continue
		}
		if items := status.Field(l.Path[1:]...); l.Nested() || len(g.lists) > maxLists {
			paths, off = append(paths, l.Path[1:]), append(off, expr.AnyItem(status, l.Path[1:], "c", isOff))
		} else {
			// Every conforming write pays for this, so the list is looked up as seldom as can be.
			off = append(off, expr.And(items.Is("list"), expr.Or(expr.F("size(%s)>%d", items.Raw, expr.MaxItems), expr.Exists(items.Raw, "c", isOff(expr.Var("c"))))))
		}
		some = append(some, expr.AnyItem(status, l.Path[1:], "c", func(expr.Ref) expr.Expr { return expr.True }))
	}
	return expr.And(expr.And(tests...), expr.Bounded(status, paths), expr.Not(expr.Or(off...)),
		expr.Or(expr.Bool(g.top != facts.NoSlot), expr.Or(some...)))
}

func (g generations) bind(body expr.Expr) expr.Expr {
	if g.top != facts.NoSlot {
		body = expr.Let("t", numberIn(expr.MapVar("n")), expr.Let("u", numberIn(expr.MapVar("o")), body))
	}
	generation := expr.Old().Meta("generation")
	return expr.And(generation.Is("int"), generation.Raw+">=1", expr.Let("g", "double("+generation.Raw+")",
		expr.Let("n", expr.Object().Field("status").Map(), expr.Let("o", expr.Old().Field("status").Map(), body))))
}

// numberIn is number in CEL.
func numberIn(parent expr.Ref) expr.Expr {
	slot := parent.Field(field)
	return expr.F("(%s&&(type(%[2]s)==int||type(%[2]s)==double||type(%[2]s)==string&&size(%[2]s)<=%d&&%[2]s.matches(%[4]s))?double(%[2]s):0.0)",
		slot.Present, slot.Raw, maxDecimalLength, expr.Quote(decimalPattern))
}

func (g generations) anyCondition(test func(list) expr.Expr) expr.Expr {
	var terms []expr.Expr
	for _, l := range g.lists {
		terms = append(terms, expr.AnyItem(expr.MapVar("n"), l.Path[1:], "c", func(expr.Ref) expr.Expr { return test(l) }))
	}
	return expr.Or(terms...)
}

// anyValue ranges over the conditions that have a slot.
func (g generations) anyValue(test func(list) expr.Expr) expr.Expr {
	return g.anyCondition(func(l list) expr.Expr {
		return expr.And(expr.Bool(l.slotted()), expr.Let("v", numberIn(expr.MapVar("c")), test(l)))
	})
}

func (g generations) isReady() expr.Expr {
	return expr.In(expr.MapVar("c").Field("type").Text(), g.ready)
}

func changedFilter(l list) expr.Expr {
	return expr.Not(expr.AnyList(expr.MapVar("o"), l.Path[1:], "d", func(old expr.Expr) expr.Expr { return "c in " + old }))
}

// anyOfType ranges over the old conditions with the type of c.
func anyOfType(l list, test func(d expr.Ref) expr.Expr) expr.Expr {
	return expr.AnyItem(expr.MapVar("o"), l.Path[1:], "d", func(d expr.Ref) expr.Expr {
		return expr.And(expr.Same(d.Field("type").Value(), expr.MapVar("c").Field("type").Value()), test(d))
	})
}

// resent is the opposite of condition.supplied, for a condition that carries a value.
func resent(l list) expr.Expr {
	return anyOfType(l, func(d expr.Ref) expr.Expr { return d.Field(field).Equals("c." + field) })
}

func (g generations) topInRange() expr.Expr {
	return expr.And(expr.Bool(g.top != facts.NoSlot), "t>=1.0", "t<=g")
}

func (g generations) missingFilter() expr.Expr {
	hasTop := expr.Bool(g.top != facts.NoSlot)
	topStamped := expr.And(expr.Bool(g.topKept), expr.Or(
		expr.And(expr.Bool(g.source == fromGeneration), "size(n)>0"),
		expr.And(expr.Bool(g.source == fromConditions), g.anyValue(func(list) expr.Expr { return expr.And("v>=1.0", "v<=g", g.isReady()) }))))
	topCarries := expr.Or(expr.And(hasTop, "t>=1.0"), topStamped)
	stamped := func(l list, changed expr.Expr) expr.Expr {
		return expr.And(expr.Bool(l.kept), expr.Or(
			expr.And(expr.Bool(g.source == fromGeneration), changed),
			expr.And(expr.Bool(g.source == fromTop), g.topInRange())))
	}
	lacking := g.anyValue(func(l list) expr.Expr { return expr.And("v<1.0", expr.Not(stamped(l, expr.True)), changedFilter(l)) })
	someCarries := g.anyValue(func(l list) expr.Expr { return expr.Or("v>=1.0", stamped(l, changedFilter(l))) })
	empty := expr.F("size(n)<=%d&&n.all(k,n[k]==null||n[k]==[]||n[k]=={})", maxEmptyFields)
	excused := expr.And(expr.Bool(!g.needTop), expr.Or(someCarries, expr.And(hasTop, "t==-1.0"), empty))
	if g.needConditions {
		return expr.Or(lacking, expr.Not(expr.Or(topCarries, excused)))
	}
	return expr.Not(expr.Or(topCarries, expr.And(excused, expr.Not(lacking))))
}

func (g generations) regressedFilter() expr.Expr {
	return expr.Or(expr.And(expr.Bool(g.top != facts.NoSlot), "t>=1.0", "t<u", "u<=g"),
		g.anyValue(func(l list) expr.Expr {
			return expr.And(expr.Bool(!l.Nested()), "v>=1.0", "v<g", changedFilter(l),
				anyOfType(l, func(d expr.Ref) expr.Expr { return expr.Let("w", numberIn(d), "v<w&&w<=g") }))
		}))
}

func (g generations) stampFilter() expr.Expr {
	topOpen := expr.And(expr.Bool(g.topKept), expr.Or("t<1.0", "t==u"))
	open := func(l list) expr.Expr { return expr.And(expr.Bool(l.kept), expr.Or("v<1.0", resent(l))) }
	anyReady := func(test expr.Expr) expr.Expr {
		return g.anyValue(func(list) expr.Expr { return expr.And("v>=1.0", test, g.isReady()) })
	}
	switch g.source {
	case fromTop:
		return expr.And(g.topInRange(), g.anyValue(func(l list) expr.Expr { return expr.And("v!=t", open(l)) }))
	case fromConditions:
		return expr.And(topOpen, anyReady("v<=g"), expr.Or(anyReady("v<t"), expr.Not(anyReady("v==t"))))
	case fromGeneration:
		return expr.Or(expr.And(topOpen, "t!=g", "size(n)>0"),
			g.anyValue(func(l list) expr.Expr { return expr.And("v!=g", open(l), changedFilter(l)) }))
	case fromNone:
	}
	return expr.False
}
