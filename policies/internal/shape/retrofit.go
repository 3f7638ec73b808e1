package shape

import (
	"cmp"
	"slices"

	"github.com/statute-dev/statute/policies/internal/text"
)

// Retrofit says what the retrofit has added to a version, and what it could.
type Retrofit struct {
	// Added is what the schema has, and Planned what a write of the CRD gives it while the retrofit is on.
	Added, Planned Mark
	// LeftOut says why the plan lacks a part, if it does.
	LeftOut string
	// SlotDefault is the default of the author's own slot, if it has one.
	SlotDefault any

	// ownDefault is true if the author gave status a default, and ownPlaceholder if that has an observedGeneration.
	ownDefault, ownPlaceholder bool
	// noSlot and noPlaceholder say why that part could make the CRD or a write invalid.
	noSlot, noPlaceholder string
}

func retrofitOf(root, status schema) Retrofit {
	_, added := CutMark(status.Title)
	initial, _ := statedDefault(status).(map[string]any)
	_, hasPlaceholder := initial[GenerationField]
	return Retrofit{
		Added:          added,
		SlotDefault:    statedDefault(status.Properties[GenerationField]),
		ownDefault:     status.Default != nil && !added.Default,
		ownPlaceholder: hasPlaceholder && !added.Placeholder,
		noSlot:         slotObstacle(root, status),
		noPlaceholder:  placeholderObstacle(root, status, initial),
	}
}

// plan leaves a part out of all versions if one cannot take it, since what is
// stored through one version is read through the others.
func plan(versions []Version) {
	noSlot, noPlaceholder := obstacles(versions)
	for i := range versions {
		v := &versions[i]
		if !v.StatusDeclared {
			continue
		}
		r := &v.Retrofit
		noSlot := cmp.Or(r.noSlot, noSlot)
		noPlaceholder := cmp.Or(noSlot, r.noPlaceholder, noPlaceholder)
		r.Planned.Slot = noSlot == "" && !v.OwnsTop() && v.StatusSubresource
		r.Planned.Placeholder = noPlaceholder == "" && !r.ownPlaceholder && v.StatusSubresource
		r.Planned.Default = r.Planned.Placeholder && !r.ownDefault
		switch {
		case noSlot != "":
			r.LeftOut = "nothing is added, because " + noSlot
		case noPlaceholder != "" && !r.ownPlaceholder:
			r.LeftOut = "a new object still looks ready, because " + noPlaceholder
		}
	}
}

func obstacles(versions []Version) (noSlot, noPlaceholder string) {
	inUse := slices.DeleteFunc(slices.Clone(versions), func(v Version) bool { return !v.InUse() })
	with := slices.ContainsFunc(inUse, func(v Version) bool { return v.StatusSubresource })
	without := slices.ContainsFunc(inUse, func(v Version) bool { return !v.StatusSubresource })
	switch {
	case with && without:
		return "only some versions have the status subresource", ""
	case without:
		return "there is no status subresource", ""
	}
	for _, v := range inUse {
		in := func(obstacle string) string {
			if obstacle == "" {
				return ""
			}
			return "in " + text.Plain(v.Name) + " " + obstacle
		}
		if v.Storage && !v.StatusDeclared {
			noSlot = cmp.Or(noSlot, in("no status is stored"))
		}
		noSlot = cmp.Or(noSlot, in(v.Retrofit.noSlot))
		noPlaceholder = cmp.Or(noPlaceholder, in(v.Retrofit.noPlaceholder))
	}
	return noSlot, noPlaceholder
}

// Placeholder is the top level of a new object. The default of the author's own slot stays what it is.
func (r Retrofit) Placeholder() any { return cmp.Or(r.SlotDefault, any(int64(0))) }
