// Package apitest serves lists and watches from memory, for unit tests. The e2e module has the real API server.
package apitest

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// Server holds the objects of one resource, and answers for any path.
type Server struct {
	// Objects and REST are its clients.
	Objects *dynamic.DynamicClient
	REST    *apiextensions.ApiextensionsV1Client
	// Mux takes a test's own handlers.
	Mux *http.ServeMux

	mu sync.Mutex
	// history has each change. Its length is the resourceVersion.
	history []event
	refusal *apierrors.StatusError
}

type event struct {
	Type   watch.EventType            `json:"type"`
	Object *unstructured.Unstructured `json:"object"`
}

// Start serves until the test ends.
func Start(t testing.TB) *Server {
	s := &Server{Mux: http.NewServeMux()}
	s.Mux.HandleFunc("GET /", s.serve)
	listening := httptest.NewServer(s.Mux)
	t.Cleanup(listening.Close)
	config := &rest.Config{Host: listening.URL, QPS: -1}
	s.Objects, s.REST = dynamic.NewForConfigOrDie(config), apiextensions.NewForConfigOrDie(config)
	return s
}

// Change records that an object was added, modified or deleted.
func (s *Server) Change(kind watch.EventType, object map[string]any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	o := &unstructured.Unstructured{Object: runtime.DeepCopyJSON(object)}
	o.SetResourceVersion(strconv.Itoa(len(s.history) + 1))
	s.history = append(s.history, event{kind, o})
}

// Refuse fails each list and watch, also those that are open, until it is called with nil.
func (s *Server) Refuse(refusal *apierrors.StatusError) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusal = refusal
}

func (s *Server) state() ([]event, *metav1.Status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.refusal == nil {
		return s.history, nil
	}
	status := s.refusal.Status()
	status.APIVersion, status.Kind = "v1", "Status"
	return nil, &status
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	number := func(name string) int {
		n, _ := strconv.Atoi(r.URL.Query().Get(name))
		return n
	}
	switch history, refusal := s.state(); {
	case refusal != nil:
		w.WriteHeader(int(refusal.Code))
		_ = json.NewEncoder(w).Encode(refusal)
	case r.URL.Query().Has("watch"):
		s.watch(r.Context(), w, number("resourceVersion"))
	default:
		_ = json.NewEncoder(w).Encode(page(history, number("continue"), number("limit")))
	}
}

func page(history []event, from, limit int) *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	for _, e := range history {
		list.Items = slices.DeleteFunc(list.Items, func(o unstructured.Unstructured) bool { return o.GetName() == e.Object.GetName() })
		if e.Type != watch.Deleted {
			list.Items = append(list.Items, *e.Object)
		}
	}
	list.SetResourceVersion(strconv.Itoa(len(history)))
	if from+limit < len(list.Items) {
		list.SetContinue(strconv.Itoa(from + limit))
	}
	list.Items = list.Items[from:min(from+limit, len(list.Items))]
	return list
}

func (s *Server) watch(ctx context.Context, w http.ResponseWriter, seen int) {
	for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
		history, refusal := s.state()
		if refusal != nil {
			_ = json.NewEncoder(w).Encode(map[string]any{"type": watch.Error, "object": refusal})
			return
		}
		for ; seen < len(history); seen++ {
			_ = json.NewEncoder(w).Encode(history[seen])
		}
		_ = http.NewResponseController(w).Flush()
	}
}

// Await fails the test if something does not come about.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	err := wait.PollUntilContextTimeout(t.Context(), 5*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) { return holds(), nil })
	if err != nil {
		t.Fatalf("waited in vain for %s", what)
	}
}
