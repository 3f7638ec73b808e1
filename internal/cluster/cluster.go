// Package cluster is how the commands read a live cluster.
package cluster

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/statute-dev/statute/policies"
)

// Client reaches one cluster.
type Client struct {
	Objects     dynamic.Interface
	Metadata    metadata.Interface
	Discovery   discovery.DiscoveryInterface
	Definitions apiextensions.CustomResourceDefinitionInterface

	// skew is the API server's clock minus the local one.
	skew atomic.Int64
}

// Connect makes no request.
func Connect(config *rest.Config) (*Client, error) {
	c := &Client{}
	config = rest.CopyConfig(config)
	// The API server has its own fairness.
	config.QPS = -1
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return clockReader{next, c} })
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	if c.Objects, err = dynamic.NewForConfigAndClient(config, httpClient); err != nil {
		return nil, err
	}
	if c.Metadata, err = metadata.NewForConfigAndClient(config, httpClient); err != nil {
		return nil, err
	}
	if c.Discovery, err = discovery.NewDiscoveryClientForConfigAndClient(config, httpClient); err != nil {
		return nil, err
	}
	extensions, err := apiextensions.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, err
	}
	c.Definitions = extensions.CustomResourceDefinitions()
	return c, nil
}

type clockReader struct {
	next   http.RoundTripper
	client *Client
}

func (r clockReader) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := r.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		r.client.skew.Store(int64(time.Until(date)))
	}
	return response, nil
}

// Now is the time on the API server, to a second, as of its last response.
func (c *Client) Now() time.Time { return time.Now().Add(time.Duration(c.skew.Load())).Round(0) }

// Each visits the items of a list, holding one page at a time.
func Each[T, L runtime.Object](ctx context.Context, list func(context.Context, metav1.ListOptions) (L, error), options metav1.ListOptions, visit func(T)) error {
	for {
		page, err := list(ctx, options)
		if err != nil {
			return err
		}
		if err := meta.EachListItem(page, func(item runtime.Object) error { visit(item.(T)); return nil }); err != nil {
			return err
		}
		paging, err := meta.ListAccessor(page)
		if err != nil {
			return err
		}
		if options.Continue = paging.GetContinue(); options.Continue == "" {
			return nil
		}
	}
}

// CRDs returns the facts of all CRDs, in order of their names.
func (c *Client) CRDs(ctx context.Context, config *policies.Config) ([]policies.CRD, error) {
	var crds []policies.CRD
	// One schema can take megabytes once decoded.
	if err := Each(ctx, c.Definitions.List, metav1.ListOptions{Limit: 10}, func(crd *apiextensionsv1.CustomResourceDefinition) {
		crds = append(crds, config.Describe(crd))
	}); err != nil {
		return nil, fmt.Errorf("cannot list CRDs: %w", err)
	}
	return crds, nil
}

// Suspended returns the setting by which an object's controller was told to leave it alone, if any.
func Suspended(o *unstructured.Unstructured) string {
	if suspend, _, _ := unstructured.NestedBool(o.Object, "spec", "suspend"); suspend {
		return "spec.suspend"
	}
	const paused = "crossplane.io/paused"
	if o.GetAnnotations()[paused] == "true" {
		return paused
	}
	return ""
}
