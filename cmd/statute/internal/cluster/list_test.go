package cluster

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/internal/summary"
)

// A real API server takes minutes to let a list expire.
func TestAnExpiredListStartsAgainAndRepeatsNothing(t *testing.T) {
	expired := false
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		body := `{"items":[{"metadata":{"name":"b"}}]}`
		switch {
		case !r.URL.Query().Has("continue"):
			body = `{"metadata":{"continue":"next"},"items":[{"metadata":{"name":"a"}}]}`
		case !expired:
			expired = true
			w.WriteHeader(http.StatusGone)
			body = `{"apiVersion":"v1","kind":"Status","status":"Failure","reason":"Expired","code":410}`
		}
		_, _ = io.WriteString(w, body)
	}))
	defer server.Close()
	c, err := Connect(&rest.Config{Host: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	err = Each(t.Context(), c, listing.Source{Resource: summary.Resource()}, func(o *unstructured.Unstructured) error {
		names = append(names, o.GetName())
		return nil
	})
	if err != nil || !expired || !slices.Equal(names, []string{"a", "b"}) {
		t.Errorf("got %q, %v", names, err)
	}
}
