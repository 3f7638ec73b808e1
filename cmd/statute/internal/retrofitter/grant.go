package retrofitter

import (
	"context"
	"encoding/json"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/internal/listing"
)

const (
	// grantLabel makes the chart's role collect a ClusterRole.
	grantLabel  = "statute.dev/repair"
	grantPrefix = "statute-repair:"
)

func clusterRoles() schema.GroupVersionResource {
	return rbacv1.SchemeGroupVersion.WithResource("clusterroles")
}

func repairRules(resource schema.GroupResource) []rbacv1.PolicyRule {
	groups := []string{resource.Group}
	return []rbacv1.PolicyRule{
		{APIGroups: groups, Resources: []string{resource.Resource}, Verbs: []string{"list", "watch"}},
		{APIGroups: groups, Resources: []string{resource.Resource + "/status"}, Verbs: []string{"patch"}},
	}
}

// grant lets the server repair one resource. It is false if the user may not.
func (r *Retrofitter) grant(ctx context.Context, resource schema.GroupResource, result *Result) (bool, error) {
	role := rbacv1.ClusterRole{Rules: repairRules(resource)}
	role.APIVersion, role.Kind = rbacv1.SchemeGroupVersion.String(), "ClusterRole"
	role.Name = grantPrefix + resource.String()
	role.Labels = map[string]string{grantLabel: "true"}
	data, err := json.Marshal(role)
	if err != nil {
		return false, err
	}
	_, err = r.Client.Objects.Resource(clusterRoles()).Patch(ctx, role.Name, types.ApplyPatchType, data, metav1.PatchOptions{FieldManager: manager, Force: new(true)})
	if apierrors.IsForbidden(err) {
		result.warn("you may not create the ClusterRole %s, so the server must have its rights from elsewhere, such as the chart's rbac.repairGroups", role.Name)
		return false, nil
	}
	return err == nil, err
}

// revoke is true if there was a grant.
func (r *Retrofitter) revoke(ctx context.Context, crd string, result *Result) (bool, error) {
	var options metav1.DeleteOptions
	if r.DryRun {
		options.DryRun = []string{metav1.DryRunAll}
	}
	switch err := r.Client.Objects.Resource(clusterRoles()).Delete(ctx, grantPrefix+crd, options); {
	case apierrors.IsForbidden(err):
		result.warn("you may not delete the ClusterRole %s%s; if it exists, ask someone who may", grantPrefix, crd)
		return false, nil
	case apierrors.IsNotFound(err):
		return false, nil
	default:
		return err == nil, err
	}
}

// Granted names the CRDs that have a grant, whether or not they still exist.
func (r *Retrofitter) Granted(ctx context.Context) ([]string, error) {
	var names []string
	source := listing.Source{Resource: clusterRoles(), LabelSelector: grantLabel + "=true", MetadataOnly: true}
	err := cluster.Each(ctx, r.Client, source, func(role *metav1.PartialObjectMetadata) error {
		if name, isGrant := strings.CutPrefix(role.Name, grantPrefix); isGrant {
			names = append(names, name)
		}
		return nil
	})
	if apierrors.IsForbidden(err) {
		return nil, nil
	}
	return names, err
}
