package reconcile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
)

type condition struct {
	status, reason, message string
	// generation is 0 if the condition does not say.
	generation int64
}

func (c condition) text() string {
	return cmp.Or(c.message, c.reason, "the controller gives no message")
}

func generationIn(fields map[string]any) int64 {
	if text, ok := fields["observedGeneration"].(string); ok {
		n, _ := strconv.ParseInt(text, 10, 64)
		return n
	}
	n, _ := fields["observedGeneration"].(int64)
	return n
}

func conditionsOf(fields map[string]any) map[string]condition {
	conditions := map[string]condition{}
	items, _ := fields["conditions"].([]any)
	for _, item := range items {
		c, _ := item.(map[string]any)
		text := func(key string) string { s, _ := c[key].(string); return s }
		conditions[text("type")] = condition{text("status"), text("reason"), text("message"), generationIn(c)}
	}
	return conditions
}

// underWay is true for the reasons with which a False condition reports work, not failure.
func underWay(reason string) bool {
	return slices.Contains([]string{"Progressing", "InProgress", "Reconciling", "Creating", "Pending", "DependencyNotReady"}, reason)
}

// readiness is kstatus, plus two things that kstatus does not read: the
// generation in a condition, and a failure that the controller will retry.
func readiness(o *unstructured.Unstructured) (State, string) {
	o = o.DeepCopy()
	fields, _ := o.Object["status"].(map[string]any)
	top, conditions := generationIn(fields), conditionsOf(fields)
	if _, isText := fields["observedGeneration"].(string); isText {
		fields["observedGeneration"] = top
	}
	current := func(c condition) bool { return cmp.Or(c.generation, top, o.GetGeneration()) >= o.GetGeneration() }
	if c := conditions["Stalled"]; c.status == "True" && current(c) {
		return Failed, c.text()
	}
	working := conditions["Reconciling"].status == "True" && conditions["Reconciling"].reason != "ProgressingWithRetry"
	for _, name := range []string{"Synced", "Ready"} {
		switch c, has := conditions[name]; {
		case !has:
		case !current(c) && (top < o.GetGeneration() || c.status != "True"):
			return Waiting, fmt.Sprintf("%s does not describe generation %d yet", name, o.GetGeneration())
		case c.status == "False" && !working && !underWay(c.reason):
			return Failed, c.text()
		}
	}
	result, err := status.Compute(o)
	switch {
	case err != nil:
		return Failed, "its status cannot be read: " + err.Error()
	case result.Status == status.CurrentStatus:
		return Ready, conditions["Ready"].message
	}
	return Waiting, cmp.Or(result.Message, conditions["Ready"].text())
}
