package lint

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/retrofit"
)

const retrofitHeader = `# A kustomize component that gives CRDs Statute's retrofit. Save it as
# FOLDER/kustomization.yaml and list FOLDER under "components", or copy "patches".
#
# Readers will wait for each object's controller, so leave out a kind whose
# controller does not report: "statute retrofit --dry-run" tells from its objects.
# Statute must be running to stamp them, and needs the rights that "statute retrofit"
# grants or the chart's rbac.repairGroups. Write this again when a CRD is upgraded.
`

// retrofit makes the webhook's own edit, so that the stored CRD equals the one in Git. Without the label, the webhook would take it out.
func (p *Patcher) retrofit(crd *input.Object, definition *apiextensionsv1.CustomResourceDefinition) []jsonmap.Operation {
	metav1.SetMetaDataLabel(&definition.ObjectMeta, retrofit.Label, "true")
	setup := p.Config.Describe(definition).Retrofit()
	for _, f := range setup.CheckPlans() {
		p.note(crd, f.Version, f.Message)
	}
	operations := jsonmap.Patch(setup.PutIn(crd.Object))
	label := jsonmap.Operation{Op: "add", Path: pointer("metadata", "labels", retrofit.Label), Value: "true"}
	if jsonmap.Map(crd.Object, "metadata", "labels") == nil {
		label.Path, label.Value = pointer("metadata", "labels"), map[string]string{retrofit.Label: "true"}
	}
	if operations == nil {
		return nil
	}
	return append(operations, label)
}
