package scan

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/retrofit"
)

func TestTheTableFits100Columns(t *testing.T) {
	name := strings.Repeat("long", 30) + ".example.com"
	var out strings.Builder
	err := WriteTable(&out, []*Row{{
		Resource:   name,
		Policy:     strings.Repeat("policy", 10),
		Mode:       check.Enforce,
		Modes:      map[string]check.Mode{"spec-trigger": check.Enforce, "observed-generation": check.Audit, "status-churn": check.Warn, "depends-on": check.Warn},
		Retrofit:   retrofit.Partial,
		UnusedKeys: []string{"misspelled"},
		Unreadable: true,
	}})
	if err != nil || !strings.Contains(out.String(), name) || !strings.Contains(out.String(), "misspelled") {
		t.Fatalf("%v in:\n%s", err, &out)
	}
	for line := range strings.SplitSeq(out.String(), "\n") {
		if utf8.RuneCountInString(line) > 100 && strings.TrimSpace(line) != name {
			t.Errorf("too long: %s", line)
		}
	}
}
