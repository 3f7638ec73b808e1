package retrofit

import (
	"cmp"
	"errors"
	"fmt"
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

// blockers say why a part cannot be added. Each is nil if it can.
type blockers struct {
	// everything blocks the whole retrofit.
	everything error
	// zero blocks observedGeneration 0 in the default of status, and anyDefault that default as a whole.
	zero, anyDefault error
	condition        error
}

// Plans has one plan for each version.
func Plans(versions []summary.Version, wish Wish) []summary.Plan {
	plans := make([]summary.Plan, len(versions))
	for i, v := range versions {
		if v.StatusDeclared {
			plans[i] = plan(v, wish, blockersOf(v, versions, wish))
		}
	}
	return plans
}

func blockersOf(v summary.Version, versions []summary.Version, wish Wish) blockers {
	// What is stored through one version is read through the others, so a blocker of one holds for all.
	inAny := func(obstacle func(summary.Retrofit) string) error {
		for _, other := range versions {
			if reason := obstacle(other.Retrofit); reason != "" && other.InUse() {
				return fmt.Errorf("in %s %s", text.Plain(other.Name), reason)
			}
		}
		if reason := obstacle(v.Retrofit); reason != "" {
			return errors.New(reason)
		}
		return nil
	}
	b := blockers{
		everything: cmp.Or(mismatchOf(versions), inAny(func(r summary.Retrofit) string { return r.NoField })),
		zero:       inAny(func(r summary.Retrofit) string { return cmp.Or(r.NoZero, r.NoDefault) }),
		anyDefault: inAny(func(r summary.Retrofit) string { return r.NoDefault }),
		condition:  inAny(func(r summary.Retrofit) string { return r.Room.Obstacle }),
	}
	if wish.Static {
		b.everything = errors.New("this kind is healthy without a status")
	}
	if wish.KeepsHistory {
		b.condition = errors.New("its controller keeps its conditions as a history")
	}
	return b
}

func plan(v summary.Version, wish Wish, blocked blockers) summary.Plan {
	if blocked.everything != nil {
		return summary.Plan{LeftOut: "nothing is added, because " + blocked.everything.Error()}
	}
	if !v.StatusSubresource {
		return summary.Plan{}
	}

	r := v.Retrofit
	var add summary.Additions
	add.Observed = !v.DeclaresObserved()
	add.Assume = wish.Assume && (v.Observed.Writable || add.Observed)
	add.Translate = wish.Translate && blocked.condition == nil
	add.Conditions = add.Translate && !r.Room.Exists

	// A new object is kept waiting by observedGeneration 0, or else by the injected condition.
	needsDefault := r.InitialObserved == nil
	takesCondition := add.Translate && blocked.anyDefault == nil && !r.DefaultsConditions && !slices.Contains(r.Required, observedField)
	add.Zero = needsDefault && blocked.zero == nil
	add.Waiting = needsDefault && !add.Zero && takesCondition
	if add.Zero || add.Waiting {
		add.Default = !r.HasDefault
		add.Lists = slices.DeleteFunc(slices.Clone(r.RequiredLists), func(name string) bool { return add.Waiting && name == listField })
	}

	var leftOut []string
	if needsDefault && !add.Zero && !add.Waiting {
		leftOut = append(leftOut, "a new object still looks ready, because "+blocked.zero.Error())
	}
	if wish.Translate && !add.Translate {
		leftOut = append(leftOut, "work and failure are not translated, because "+blocked.condition.Error())
	}
	return summary.Plan{Additions: add, LeftOut: strings.Join(leftOut, "; ")}
}

// mismatchOf says why the versions cannot be retrofitted together, whatever their schemas hold.
func mismatchOf(versions []summary.Version) error {
	some := func(test func(summary.Version) bool) bool {
		return slices.ContainsFunc(versions, func(v summary.Version) bool { return v.InUse() && test(v) })
	}
	with := some(func(v summary.Version) bool { return v.StatusSubresource })
	without := some(func(v summary.Version) bool { return !v.StatusSubresource })
	switch {
	case with && without:
		return errors.New("only some versions have the status subresource")
	case without:
		return errors.New("there is no status subresource")
	case some(func(v summary.Version) bool { return v.Storage && !v.StatusDeclared }):
		return errors.New("the storage version has no status")
	case some(func(v summary.Version) bool { return v.Storage && !v.Served }):
		return errors.New("the storage version is not served, and a repair through another could prune fields")
	}
	return nil
}
