package cluster

import (
	"context"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/input"
)

// Installed returns the settings of the Statute that the chart has installed, and
// the name of their ConfigMap. That is empty if there is none that the user may read.
func (c *Client) Installed(ctx context.Context) (settings input.Settings, name string, err error) {
	configMaps := c.Objects.Resource(schema.GroupVersionResource{Version: "v1", Resource: "configmaps"})
	options := metav1.ListOptions{LabelSelector: "app.kubernetes.io/name=statute"}
	list, err := configMaps.List(ctx, options)
	if apierrors.IsForbidden(err) {
		list, err = configMaps.Namespace(UsualNamespace).List(ctx, options)
	}
	if apierrors.IsForbidden(err) {
		return input.Settings{}, "", nil
	} else if err != nil {
		return input.Settings{}, "", fmt.Errorf("cannot look for the installed config: %w", err)
	}
	var names []string
	var holder unstructured.Unstructured
	for _, item := range list.Items {
		if _, has, _ := unstructured.NestedString(item.Object, "data", input.ConfigKey); has {
			names = append(names, item.GetNamespace()+"/"+item.GetName())
			holder = item
		}
	}
	switch len(names) {
	case 0:
		return input.Settings{}, "", nil
	case 1:
		settings, err = input.SettingsIn(&holder, "the ConfigMap "+names[0], 0)
		return settings, names[0], err
	}
	return input.Settings{}, "", fmt.Errorf("several ConfigMaps have a Statute config (%s); give --config", strings.Join(names, ", "))
}

// UsualNamespace is where the manual installs the chart.
const UsualNamespace = "statute-system"
