package selfcheck

import (
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/statute-dev/statute/webhook/review"
)

const (
	// uninstallAnnotation is on the ConfigMap that Helm creates before it deletes anything. It has the release's name and revision.
	uninstallAnnotation = "statute.dev/uninstall"
	maxNamed            = 20
)

var releaseAndRevision = regexp.MustCompile(`^[a-z0-9][-a-z0-9.]{0,62} [0-9]{1,9}$`)

func uninstalling(object map[string]any) (release string, isHook bool) {
	release, isHook, _ = unstructured.NestedString(object, "metadata", "annotations", uninstallAnnotation)
	if !releaseAndRevision.MatchString(release) {
		release = "NAME REVISION"
	}
	return release, isHook
}

// guard refuses an uninstall after which readers would wait for an observedGeneration that never comes.
func guard(release string, crds []string) admission.Response {
	if len(crds) == 0 {
		return admission.Allowed("")
	}
	names := strings.Join(crds[:min(len(crds), maxNamed)], ", ")
	if len(crds) > maxNamed {
		names += fmt.Sprintf(" and %d more", len(crds)-maxNamed)
	}
	return review.Deny(fmt.Sprintf("without Statute, helm --wait and Flux would wait for ever for objects of these retrofitted CRDs: %s. "+
		"Run `statute retrofit --all --undo` and uninstall again, or skip this check with --no-hooks. "+
		"To keep Statute, run `helm rollback %s` before the next upgrade", names, release))
}
