package openreports

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/internal/listing"
)

// Store applies the reports that Finish returned, and deletes those of an earlier scan that are not among them.
// If a ClusterRole is named as their owner, Kubernetes deletes them with it.
func Store(ctx context.Context, client *cluster.Client, reports []*Report, owner string) error {
	var owners []metav1.OwnerReference
	if owner != "" {
		role, err := client.Objects.Resource(rbacv1.SchemeGroupVersion.WithResource("clusterroles")).Get(ctx, owner, metav1.GetOptions{})
		if err != nil {
			return fmt.Errorf("cannot store the reports without their owner: %w", err)
		}
		owners = []metav1.OwnerReference{{APIVersion: role.GetAPIVersion(), Kind: role.GetKind(), Name: owner, UID: role.GetUID()}}
	}
	var failures []error
	current := map[string]bool{}
	for _, report := range reports {
		current[report.Metadata.Namespace] = true
		report.Metadata.OwnerReferences = owners
		err := apply(ctx, client, report)
		switch {
		case apierrors.IsNotFound(err) && report.Metadata.Namespace == "":
			return errors.New("cannot store the reports, since the cluster lacks the CRDs of openreports.io; install them")
		case apierrors.IsNotFound(err), apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
			// The namespace has gone since it was scanned.
		default:
			failures = append(failures, err)
		}
	}
	name := reports[0].Metadata.Name
	ours := listing.Source{Resource: resourceOf("Report"), LabelSelector: ownerLabel + "=" + source, MetadataOnly: true}
	err := cluster.Each(ctx, client, ours, func(o *metav1.PartialObjectMetadata) error {
		if o.Name != name || current[o.Namespace] {
			return nil
		}
		err := client.Objects.Resource(ours.Resource).Namespace(o.Namespace).Delete(ctx, name, metav1.DeleteOptions{})
		if !apierrors.IsNotFound(err) {
			failures = append(failures, err)
		}
		return nil
	})
	return errors.Join(append(failures, err)...)
}

func apply(ctx context.Context, client *cluster.Client, report *Report) error {
	data, err := json.Marshal(report)
	if err != nil {
		return err
	}
	options := metav1.PatchOptions{FieldManager: "statute-scan", Force: new(true)}
	_, err = client.Objects.Resource(resourceOf(report.Kind)).Namespace(report.Metadata.Namespace).
		Patch(ctx, report.Metadata.Name, types.ApplyPatchType, data, options)
	return err
}

func resourceOf(kind string) schema.GroupVersionResource {
	plural, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(apiVersion, kind))
	return plural
}
