package retrofit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/internal/text"
)

// Wish is what is asked for, and of what sort of kind.
type Wish struct {
	Translate, Assume bool
	Static            bool
	KeepsHistory      bool
}

// Plans has one plan for each version. A part is left out of all versions if one
// cannot take it, since what is stored through one version is read through the others.
func Plans(versions []summary.Version, wish Wish) []summary.Plan {
	noSlot := cmp.Or(obstacleToAll(versions), first(versions, func(r summary.Retrofit) string { return r.NoSlot }))
	noPlaceholder := first(versions, func(r summary.Retrofit) string { return cmp.Or(r.NoZero, r.NoDefault) })
	noCondition := first(versions, func(r summary.Retrofit) string { return r.Room.Obstacle })
	if wish.KeepsHistory {
		noCondition = "its controller keeps its conditions as a history"
	}
	if wish.Static {
		noSlot = "this kind is healthy without a status"
	}
	// Statute's condition can stand where a 0 cannot, but it cannot make a default valid.
	canWait := first(versions, func(r summary.Retrofit) string { return r.NoDefault }) == ""
	plans := make([]summary.Plan, len(versions))
	for i, v := range versions {
		r, p := v.Retrofit, &plans[i]
		switch noSlot := cmp.Or(noSlot, r.NoSlot); {
		case !v.StatusDeclared:
		case noSlot != "":
			p.LeftOut = "nothing is added, because " + noSlot
		case v.StatusSubresource:
			*p = plan(v, cmp.Or(noPlaceholder, r.NoZero, r.NoDefault))
			p.Mark.Assume = wish.Assume && (v.Top.Writable || p.Mark.Slot)
			if wish.Translate {
				translate(p, r, cmp.Or(noCondition, r.Room.Obstacle), canWait && r.NoDefault == "")
			}
		}
	}
	return plans
}

func translate(p *summary.Plan, r summary.Retrofit, noCondition string, canWait bool) {
	if noCondition != "" {
		p.LeftOut = strings.TrimPrefix(p.LeftOut+"; work and failure are not translated, because "+noCondition, "; ")
		return
	}
	p.Mark.Translate = true
	p.Mark.Conditions = !r.Room.Exists
	if p.LeftOut != "" && canWait && !r.DefaultsConditions && !slices.Contains(r.Required, topField) {
		p.LeftOut = ""
		p.Mark.Waiting = true
		p.Mark.Default = !r.HasDefault
		p.Mark.Lists = slices.DeleteFunc(slices.Clone(r.RequiredLists), func(name string) bool { return name == listField })
	}
}

func plan(v summary.Version, noPlaceholder string) summary.Plan {
	p := summary.Plan{Mark: summary.Mark{Slot: !v.OwnsTop()}}
	switch r := v.Retrofit; {
	case r.InitialTop != nil:
	case noPlaceholder != "":
		p.LeftOut = "a new object still looks ready, because " + noPlaceholder
	default:
		p.Mark.Placeholder = true
		p.Mark.Default = !r.HasDefault
		p.Mark.Lists = r.RequiredLists
	}
	return p
}

func obstacleToAll(versions []summary.Version) string {
	some := func(test func(summary.Version) bool) bool {
		return slices.ContainsFunc(versions, func(v summary.Version) bool { return v.InUse() && test(v) })
	}
	with := some(func(v summary.Version) bool { return v.StatusSubresource })
	without := some(func(v summary.Version) bool { return !v.StatusSubresource })
	switch {
	case with && without:
		return "only some versions have the status subresource"
	case without:
		return "there is no status subresource"
	case some(func(v summary.Version) bool { return v.Storage && !v.StatusDeclared }):
		return "the storage version has no status"
	case some(func(v summary.Version) bool { return v.Storage && !v.Served }):
		return "the storage version is not served, and a repair through another could prune fields"
	}
	return ""
}

// first returns the first obstacle in a version that is in use.
func first(versions []summary.Version, obstacle func(summary.Retrofit) string) string {
	for _, v := range versions {
		if reason := obstacle(v.Retrofit); reason != "" && v.InUse() {
			return "in " + text.Plain(v.Name) + " " + reason
		}
	}
	return ""
}
