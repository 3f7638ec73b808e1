package main

import "fmt"

func conditions(generation int) string {
	condition := func(kind string) string {
		return fmt.Sprintf(`{"type":%q,"status":"True","reason":"Done","lastTransitionTime":"2026-01-01T00:00:00Z","observedGeneration":%d}`, kind, generation)
	}
	return "[" + condition("Ready") + "," + condition("Synced") + "]"
}

func conforming(i int) string {
	return fmt.Sprintf(`{"status":{"phase":"p%d","observedGeneration":2,"conditions":%s}}`, i, conditions(2))
}

// noted changes nothing that says whether the object is ready.
func noted(i int) string {
	return fmt.Sprintf(`{"status":{"note":"n%d","conditions":%s}}`, i, conditions(2))
}

// lagging is legal too, and is how Flux reports while it works.
func lagging(i int) string {
	return fmt.Sprintf(`{"status":{"phase":"p%d","observedGeneration":1,"conditions":%s}}`, i, conditions(2))
}

// warned reports a failure without a generation.
func warned(i int) string {
	return fmt.Sprintf(`{"status":{"conditions":[{"type":"Ready","status":"False","message":"try %d"}]}}`, i)
}

func edited(i int) string { return fmt.Sprintf(`{"metadata":{"annotations":{"reconcileAt":"%d"}}}`, i) }

func relabelled(i int) string { return fmt.Sprintf(`{"metadata":{"labels":{"other":"%d"}}}`, i) }

// unstamped drops status.observedGeneration, as each write of a typed controller does.
func unstamped(i int) string {
	return fmt.Sprintf(`{"status":{"phase":"p%d","observedGeneration":null,"conditions":%s}}`, i, conditions(2))
}

// unsynced reports a failure in words that kstatus does not know.
func unsynced(i int) string {
	return fmt.Sprintf(`{"status":{"observedGeneration":2,"conditions":[{"type":"Synced","status":"False","reason":"Error","message":"try %d"}]}}`, i)
}
