package format

import (
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"
)

func TestALabelKeyIsWhatKubernetesTakes(t *testing.T) {
	pattern, _ := LabelKey("").Format()
	for _, key := range []string{"a", "a.io/B_c", "A.io/b", "a/b/c", "/a", "a-", "", "a b", strings.Repeat("a", 63), strings.Repeat("a", 64)} {
		if got, want := regexp.MustCompile(pattern).MatchString(key), validation.IsQualifiedName(key) == nil; got != want {
			t.Errorf("%q: got %t", key, got)
		}
	}
}

func TestRepairGuessesThePath(t *testing.T) {
	for _, written := range []SpecPath{"rollout.after", "$.spec.rollout.after", "/spec/rollout/after", "spce.rollout.after"} {
		if got := written.Repair(); got != "spec.rollout.after" {
			t.Errorf("%s: got %s", written, got)
		}
	}
}
