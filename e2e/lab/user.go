package lab

import (
	"context"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// User is a client that keeps the warnings that it gets.
type User struct {
	client.Client
	Config *rest.Config

	t        T
	mu       sync.Mutex
	warnings []string
}

// As returns a client with every right and the given name. An empty name is the admin's own.
func (c *Cluster) As(name string) *User {
	c.T.Helper()
	u := &User{t: c.T, Config: rest.CopyConfig(c.Config)}
	u.Config.WarningHandlerWithContext = u
	if name != "" {
		u.Config.Impersonate = rest.ImpersonationConfig{UserName: name, Groups: []string{"system:masters"}}
	}
	var err error
	u.Client, err = client.New(u.Config, client.Options{})
	Must(c.T, err)
	return u
}

// HandleWarningHeaderWithContext implements rest.WarningHandlerWithContext.
func (u *User) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.warnings = append(u.warnings, text)
}

// Warnings returns those since the last call.
func (u *User) Warnings() []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	warnings := u.warnings
	u.warnings = nil
	return warnings
}

// Object parses YAML that the caller wrote, and so panics on a problem.
func Object(format string, args ...any) *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	if err := yaml.Unmarshal(fmt.Appendf(nil, format, args...), o); err != nil {
		panic(err)
	}
	return o
}

// MergePatch is Object for a patch.
func MergePatch(format string, args ...any) client.Patch {
	data, err := yaml.YAMLToJSON(fmt.Appendf(nil, format, args...))
	if err != nil {
		panic(err)
	}
	return client.RawPatch(types.MergePatchType, data)
}

// Add creates an object, which must succeed.
func (u *User) Add(o *unstructured.Unstructured) *unstructured.Unstructured {
	u.t.Helper()
	Must(u.t, u.Create(u.t.Context(), o))
	return o
}

// Merge patches an object with YAML.
func (u *User) Merge(o *unstructured.Unstructured, format string, args ...any) error {
	return u.Patch(u.t.Context(), o, MergePatch(format, args...))
}

// Report patches an object's status with YAML.
func (u *User) Report(o *unstructured.Unstructured, format string, args ...any) error {
	return u.Status().Patch(u.t.Context(), o, MergePatch("status: "+format, args...))
}

// Reload returns the stored object.
func (u *User) Reload(o *unstructured.Unstructured) *unstructured.Unstructured {
	u.t.Helper()
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(o.GroupVersionKind())
	Must(u.t, u.Get(u.t.Context(), client.ObjectKeyFromObject(o), stored))
	return stored
}

// For returns the same cluster for a subtest.
func (c *Cluster) For(t T) *Cluster {
	sub := *c
	sub.T = t
	sub.Admin = sub.As("")
	return &sub
}
