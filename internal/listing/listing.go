// Package listing lists a resource within a bound on memory. client-go decodes
// a whole page at once, and a page of large objects takes a gigabyte.
package listing

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/rest"
)

const (
	// A page should have about pageBytes. One above maxPageBytes is given up, and asked for again in parts.
	pageBytes    = 1 << 20
	maxPageBytes = 8 << 20
	firstPage    = 10
	largestPage  = 500
)

// Source is a list in a cluster.
type Source struct {
	// Client may be that of any API group.
	Client   rest.Interface
	Resource schema.GroupVersionResource
	// Namespace is empty for all of them.
	Namespace                    string
	LabelSelector, FieldSelector string
	// MetadataOnly asks for PartialObjectMetadata.
	MetadataOnly bool
}

type page struct {
	metav1.TypeMeta
	Metadata metav1.ListMeta   `json:"metadata"`
	Items    []json.RawMessage `json:"items"`
}

// Each decodes and visits one item at a time, and returns the list's resourceVersion.
func Each[T any](ctx context.Context, s Source, visit func(*T) error) (string, error) {
	limit, next := firstPage, ""
	for {
		body, err := s.fetch(ctx, limit, next)
		if err != nil {
			return "", err
		}
		if len(body) > maxPageBytes && limit > 1 {
			limit = max(1, limit/8)
			continue
		}
		var p page
		if err := json.Unmarshal(body, &p); err != nil {
			return "", fmt.Errorf("listing %s: %w", s.Resource.GroupResource(), err)
		}
		for _, raw := range p.Items {
			item, err := decode[T](raw, p.TypeMeta)
			if err != nil {
				return "", fmt.Errorf("listing %s: %w", s.Resource.GroupResource(), err)
			}
			if err := visit(item); err != nil {
				return "", err
			}
		}
		if p.Metadata.Continue == "" {
			return p.Metadata.ResourceVersion, nil
		}
		next = p.Metadata.Continue
		limit = max(1, min(limit*pageBytes/len(body), 4*limit, largestPage))
	}
}

func decode[T any](raw []byte, list metav1.TypeMeta) (*T, error) {
	item := new(T)
	// The items of a built-in list lack their kind.
	if o, ok := any(item).(*unstructured.Unstructured); ok {
		o.SetAPIVersion(list.APIVersion)
		o.SetKind(strings.TrimSuffix(list.Kind, "List"))
		return item, kjson.Unmarshal(raw, &o.Object)
	}
	return item, kjson.Unmarshal(raw, item)
}

// Expired reports whether a list or a watch has outlived the API server's history, and must start again.
func Expired(err error) bool { return apierrors.IsResourceExpired(err) || apierrors.IsGone(err) }

func (s Source) request() *rest.Request {
	root := "/apis/" + s.Resource.Group
	if s.Resource.Group == "" {
		root = "/api"
	}
	return s.Client.Get().AbsPath(root, s.Resource.Version).NamespaceIfScoped(s.Namespace, s.Namespace != "").Resource(s.Resource.Resource)
}

func (s Source) fetch(ctx context.Context, limit int, next string) ([]byte, error) {
	accept := "application/json"
	if s.MetadataOnly {
		accept = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1," + accept
	}
	request := s.request()
	for name, value := range map[string]string{"limit": strconv.Itoa(limit), "continue": next, "labelSelector": s.LabelSelector, "fieldSelector": s.FieldSelector} {
		if value != "" {
			request.Param(name, value)
		}
	}
	body, err := request.SetHeader("Accept", accept).Stream(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = body.Close() }()
	if limit == 1 {
		return io.ReadAll(body)
	}
	return io.ReadAll(io.LimitReader(body, maxPageBytes+1))
}
