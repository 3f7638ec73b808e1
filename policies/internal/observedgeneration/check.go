package observedgeneration

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/statute-dev/statute/policies/internal/facts"
	"github.com/statute-dev/statute/policies/internal/rule"
)

const wayOut = "set it to the generation that the controller read"

func (g generations) Check(c rule.Change) []rule.Finding {
	w := g.read(c)
	if w.generation < 1 || !w.changesStatus() {
		return nil
	}
	findings := g.missing(w)
	if w.top > w.generation && w.topSupplied() {
		findings = append(findings, w.ahead(topPath, w.top))
	}
	if w.top >= 1 && w.inRange(w.oldTop) && w.top < w.oldTop {
		findings = append(findings, regressed(topPath, w.oldTop, w.top))
	}
	for _, c := range w.conditions {
		if c.value > w.generation && c.supplied() {
			findings = append(findings, w.ahead(c.path(), c.value))
		}
		if c.value < 1 || c.value >= w.generation || c.list.Nested() {
			continue
		}
		if was := c.stored.highest[key(c.fields["type"])]; c.value < was && c.changed() {
			findings = append(findings, regressed(c.path(), was, c.value))
		}
	}
	return findings
}

// missing judges the write as though it had been stamped, so that a missed
// edit blocks nothing.
func (g generations) missing(w write) []rule.Finding {
	_, topStamped := g.topStamp(w)
	topCarries := w.top >= 1 || topStamped
	someCarries := false
	var lacking []condition
	for _, c := range w.conditions {
		if _, stamped := g.conditionStamp(w, c); c.value >= 1 || stamped {
			someCarries = true
		} else if c.changed() {
			lacking = append(lacking, c)
		}
	}
	passesAny := topCarries || lacking == nil && (someCarries || w.top == -1 || w.empty())
	lacksTop := g.needTop && !topCarries
	lacksConditions := g.needConditions && lacking != nil
	if passesAny && !lacksTop && !lacksConditions {
		return nil
	}
	f := rule.Finding{Check: "observed-generation/missing", Path: g.firstSlot(), Advisory: g.erasable || w.reportsFailure()}
	if lacking != nil && !lacksTop && (lacksConditions || g.top == facts.NoSlot) {
		f.Path = lacking[0].path()
	}
	f.Message = fmt.Sprintf("status changes but %s carries no generation (metadata.generation is %s); %s", f.Path, show(w.generation), wayOut)
	return []rule.Finding{f}
}

// reportsFailure matters because denying a failure would leave the old Ready=True in place.
func (w write) reportsFailure() bool {
	return slices.ContainsFunc(w.conditions, func(c condition) bool { return c.ready && c.fields["status"] != "True" })
}

func (g generations) firstSlot() string {
	if g.top != facts.NoSlot {
		return topPath
	}
	return g.lists[slices.IndexFunc(g.lists, list.slotted)].Path.String() + "[]." + field
}

func (w write) ahead(path string, value float64) rule.Finding {
	return rule.Finding{
		Check: "observed-generation/ahead", Path: path,
		Message: fmt.Sprintf("%s is %s but metadata.generation is %s; %s", path, show(value), show(w.generation), wayOut),
	}
}

func regressed(path string, was, now float64) rule.Finding {
	return rule.Finding{
		Check: "observed-generation/regressed", Path: path, Advisory: true,
		Message: fmt.Sprintf("%s falls from %s to %s, so this status may come from a stale read; write status with an optimistic lock", path, show(was), show(now)),
	}
}

func show(value float64) string { return rule.Cut(strconv.FormatFloat(value, 'f', -1, 64)) }
