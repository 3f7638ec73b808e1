package mirror

import (
	"errors"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/statute-dev/statute/internal/apitest"
	"github.com/statute-dev/statute/internal/listing"
)

func named(name string) map[string]any {
	return map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": name}}
}

// follow returns a function that expects the next reports.
func follow(t *testing.T, server *apitest.Server, since *unstructured.Unstructured) func(...string) {
	resource := schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
	reports := make(chan string, 100)
	go Mirror[unstructured.Unstructured]{
		Source: listing.Source{Client: server.REST.RESTClient(), Resource: resource},
		Watch:  server.Objects.Resource(resource).Watch,
		Set:    func(o *unstructured.Unstructured) { reports <- "set " + o.GetName() + "@" + o.GetResourceVersion() },
		Delete: func(key types.NamespacedName) { reports <- "delete " + key.Name },
		Listed: func(err error) { reports <- "listed " + string(apierrors.ReasonForError(err)) },
		Since:  since,
	}.Run(t.Context())
	return func(wanted ...string) {
		t.Helper()
		for _, want := range wanted {
			apitest.Await(t, want, func() bool { return len(reports) > 0 })
			if got := strings.TrimSpace(<-reports); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	}
}

func TestWhatWasDeletedDuringAnOutageIsReported(t *testing.T) {
	server := apitest.Start(t)
	server.Change(watch.Added, named("a"))
	expect := follow(t, server, nil)
	expect("set a@1", "listed")
	server.Change(watch.Added, named("b"))
	expect("set b@2")

	server.Refuse(apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no")))
	expect("listed Forbidden")
	server.Change(watch.Deleted, named("a"))
	server.Refuse(nil)
	expect("set b@2", "delete a", "listed")
}

func TestSinceSkipsNoVersion(t *testing.T) {
	server := apitest.Start(t)
	for range 3 {
		server.Change(watch.Modified, named("a"))
	}
	since := &unstructured.Unstructured{Object: named("a")}
	since.SetResourceVersion("1")
	follow(t, server, since)("set a@1", "set a@2", "set a@3")
}
