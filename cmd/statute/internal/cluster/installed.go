package cluster

import (
	"context"
	"fmt"
	"strings"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/internal/listing"
)

const (
	// UsualNamespace is where the manual installs the chart.
	UsualNamespace = "statute-system"
	// chartLabel is on all of the chart's objects.
	chartLabel = "app.kubernetes.io/name=statute"
	// configAnnotation has the namespace and name of the release's ConfigMap.
	configAnnotation = "statute.dev/config"
)

// Installed returns the settings of the Statute that the chart has installed, and
// the name of their ConfigMap. That is empty if there is none that the user may read.
func (c *Client) Installed(ctx context.Context) (settings input.Settings, name string, err error) {
	name, err = c.configMapName(ctx)
	if err != nil {
		return input.Settings{}, "", err
	}
	namespace, local, _ := strings.Cut(name, "/")
	configMap, err := c.Objects.Resource(configMaps()).Namespace(namespace).Get(ctx, local, metav1.GetOptions{})
	if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
		return input.Settings{}, "", nil
	} else if err != nil {
		return input.Settings{}, "", fmt.Errorf("cannot read the installed config: %w", err)
	}
	settings, err = input.SettingsIn(configMap, "the ConfigMap "+name, 0)
	return settings, name, err
}

func configMaps() schema.GroupVersionResource {
	return corev1.SchemeGroupVersion.WithResource("configmaps")
}

// configMapName trusts only what a tenant cannot write, since anyone can copy a ConfigMap into a namespace.
func (c *Client) configMapName(ctx context.Context) (string, error) {
	for _, resource := range []schema.GroupVersionResource{
		registrationv1.SchemeGroupVersion.WithResource("validatingwebhookconfigurations"),
		rbacv1.SchemeGroupVersion.WithResource("clusterroles"),
		configMaps(),
	} {
		names, err := c.pointers(ctx, resource)
		switch {
		case apierrors.IsForbidden(err):
		case err != nil:
			return "", fmt.Errorf("cannot look for the installed config: %w", err)
		case len(names) == 1:
			return names[0], nil
		case len(names) > 1:
			return "", fmt.Errorf("several releases have a Statute config (%s); give --config", strings.Join(names, ", "))
		}
	}
	return UsualNamespace + "/statute", nil
}

// pointers lists the ConfigMaps that the chart's objects of one resource name.
func (c *Client) pointers(ctx context.Context, resource schema.GroupVersionResource) ([]string, error) {
	source := listing.Source{Resource: resource, LabelSelector: chartLabel, MetadataOnly: true}
	if resource == configMaps() {
		source.Namespace = UsualNamespace
	}
	names := sets.New[string]()
	err := Each(ctx, c, source, func(o *metav1.PartialObjectMetadata) error {
		if name := o.Annotations[configAnnotation]; strings.Contains(name, "/") {
			names.Insert(name)
		}
		return nil
	})
	return sets.List(names), err
}
