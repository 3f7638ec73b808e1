package check

import "testing"

func TestText(t *testing.T) {
	for want, f := range map[string]Finding{
		"a/b: it is immu-table (policy p)":              {Action: ActionDeny, Message: "it is immutable"},
		"a/b: would be denied in Enforce: m (policy p)": {Action: ActionWarn, Message: "m"},
		"a/b: m (policy p)":                             {Action: ActionWarn, Message: "m", Advisory: true},
	} {
		f.Check, f.Policy = "a/b", "p"
		if got := f.Text(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
