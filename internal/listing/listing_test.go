package listing

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/statute-dev/statute/internal/apitest"
)

func TestEachVisitsEveryObjectOnceWhateverItsSize(t *testing.T) {
	for name, test := range map[string]struct{ objects, bytes int }{
		"nothing":                        {},
		"several pages":                  {objects: 700, bytes: 10},
		"a first page that is too large": {objects: 12, bytes: 1 << 20},
	} {
		t.Run(name, func(t *testing.T) {
			server := apitest.Start(t)
			var want, got []string
			for i := range test.objects {
				want = append(want, strconv.Itoa(i))
				server.Change(watch.Added, map[string]any{"metadata": map[string]any{"name": want[i]}, "data": strings.Repeat("x", test.bytes)})
			}
			source := Source{Client: server.REST.RESTClient(), Resource: schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}}
			version, err := Each(t.Context(), source, func(o *unstructured.Unstructured) error {
				got = append(got, o.GetName())
				return nil
			})
			if !slices.Equal(got, want) || version != strconv.Itoa(test.objects) || err != nil {
				t.Errorf("got %d objects at version %s, and %v", len(got), version, err)
			}
		})
	}
}

func TestAnItemWithoutAKindGetsThatOfItsList(t *testing.T) {
	o, err := decode[unstructured.Unstructured]([]byte(`{"metadata":{"name":"web"}}`), metav1.TypeMeta{APIVersion: "apps/v1", Kind: "DeploymentList"})
	if err != nil || o.GetKind() != "Deployment" || o.GetAPIVersion() != "apps/v1" || o.GetName() != "web" {
		t.Errorf("got %v, %v", o, err)
	}
}
