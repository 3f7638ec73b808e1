package writes

import (
	"reflect"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func collect(seen map[string]bool, value any, at string) {
	seen[at] = true
	switch value := value.(type) {
	case object:
		for key, field := range value {
			collect(seen, field, at+"."+key)
		}
	case []any:
		for _, item := range value {
			collect(seen, item, at+"[]")
		}
	}
}

func TestTheWritesHaveEveryFieldThatACheckCouldRead(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(10) {
		s, err := New(seed)
		if err != nil {
			t.Fatal(err)
		}
		for range 200 {
			collect(seen, s.Next().Object, "")
		}
	}
	wanted := []string{".status.observedGeneration", ".status.phase", ".status.state", ".status.lastHandledReconcileAt", ".spec.dependsOn[].name"}
	for at, fields := range map[string]reflect.Type{
		".metadata.":                      reflect.TypeFor[metav1.ObjectMeta](),
		".metadata.ownerReferences[].":    reflect.TypeFor[metav1.OwnerReference](),
		".status.conditions[].":           reflect.TypeFor[metav1.Condition](),
		".status.parents[].conditions[].": reflect.TypeFor[metav1.Condition](),
	} {
		for field := range fields.Fields() {
			// The API server never sets selfLink.
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "selfLink" {
				wanted = append(wanted, at+name)
			}
		}
	}
	for _, path := range wanted {
		if !seen[path] {
			t.Errorf("no write has %s", path)
		}
	}
}
