package statuschurn

import (
	"cmp"
	"slices"
	"time"

	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/rule"
)

type churn struct {
	damp    bool
	maxHold time.Duration
	status  *node
	lists   []fieldpath.Path
}

// restores returns the edits that undo the write, if it moves timestamps and nothing else.
func (c churn) restores(change rule.Change) []rule.Edit {
	var edits []rule.Edit
	if !c.same(c.status, change.Object["status"], change.Old["status"], fieldpath.At("status"), &edits) {
		return nil
	}
	slices.SortFunc(edits, func(a, b rule.Edit) int { return cmp.Compare(a.At.JSON(), b.At.JSON()) })
	return edits
}

func (c churn) same(n *node, now, was any, at fieldpath.Pointer, edits *[]rule.Edit) bool {
	switch now := now.(type) {
	case string:
		was, ok := was.(string)
		if ok && now != was && (n.timestamp == transition || n.timestamp == heartbeat && c.held(now, was)) {
			*edits = append(*edits, rule.Edit{At: at, Value: was})
			return true
		}
	case []any:
		was, _ := was.([]any)
		if each := n.next[fieldpath.Each]; each != nil && was != nil && len(now) == len(was) {
			for i := range now {
				if !c.same(each, now[i], was[i], at.Index(i), edits) {
					return false
				}
			}
			return true
		}
	case map[string]any:
		was, ok := was.(map[string]any)
		if !ok || len(now) != len(was) {
			return false
		}
		for key, value := range now {
			old, ok := was[key]
			next := n.next[key]
			if next == nil || key == fieldpath.Each {
				next = &node{}
			}
			if !ok || !c.same(next, value, old, at.Key(key), edits) {
				return false
			}
		}
		return true
	}
	return rule.Equal(now, was)
}

// held is false for text that is no time, because nothing would bound its hold.
func (c churn) held(now, was string) bool {
	to, err1 := time.Parse(time.RFC3339, now)
	from, err2 := time.Parse(time.RFC3339, was)
	return err1 == nil && err2 == nil && to.Sub(from).Abs() < c.maxHold
}

func (c churn) Check(change rule.Change) []rule.Finding {
	edits := c.restores(change)
	if edits == nil {
		return nil
	}
	path := edits[0].At.String()
	return []rule.Finding{{
		Check: "status-churn/timestamp-only", Path: path, Advisory: true,
		Message: "this write changes only timestamps, such as " + path + ", and wakes every watcher; keep them until the state changes, or set statusChurn.damp",
	}}
}

func (c churn) Edit(change rule.Change) []rule.Edit {
	if !c.damp {
		return nil
	}
	edits := c.restores(change)
	// The API server has already noted the write in managedFields, which alone would make it a change.
	const managed = "managedFields"
	if was := rule.Map(change.Old, "metadata")[managed]; edits != nil && !rule.Equal(rule.Map(change.Object, "metadata")[managed], was) {
		edits = append(edits, rule.Edit{At: fieldpath.At("metadata", managed), Value: was})
	}
	return edits
}
