// Package cluster is how the commands read a live cluster.
package cluster

import (
	"net/http"
	"sync/atomic"
	"time"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	authorization "k8s.io/client-go/kubernetes/typed/authorization/v1"
	"k8s.io/client-go/rest"
)

// Client reaches one cluster.
type Client struct {
	Objects     dynamic.Interface
	Definitions apiextensions.CustomResourceDefinitionInterface
	Reviews     authorization.SubjectAccessReviewInterface
	// REST reaches any path.
	REST rest.Interface

	discovery discovery.CachedDiscoveryInterface
	// skew is the API server's clock minus the local one.
	skew atomic.Int64
	link link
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
	discovering, err := discovery.NewDiscoveryClientForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, err
	}
	c.discovery = memory.NewMemCacheClient(discovering)
	extensions, err := apiextensions.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, err
	}
	authorizer, err := authorization.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, err
	}
	c.Reviews = authorizer.SubjectAccessReviews()
	c.Definitions = extensions.CustomResourceDefinitions()
	c.REST = extensions.RESTClient()
	return c, nil
}

type clockReader struct {
	next   http.RoundTripper
	client *Client
}

func (r clockReader) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := r.next.RoundTrip(request)
	if request.Context().Err() == nil {
		r.client.link.note(response, err)
	}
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

// Rediscover forgets which resources are served.
func (c *Client) Rediscover() { c.discovery.Invalidate() }
