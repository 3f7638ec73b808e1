package e2e_test

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/statute-dev/statute/e2e/lab"
)

var crdFolder = flag.String("crds", "testdata", "folder of CRDs to try `lint --patch` on")

func TestPatchedCRDsAreAcceptedAndHaveTheirSlots(t *testing.T) {
	t.Parallel()
	c := lab.Start(t)
	folder, err := filepath.Abs(*crdFolder)
	lab.Must(t, err)
	const missing = "schema/no-observed-generation"
	files := map[string]bool{}
	for _, f := range jsonLines[struct{ Check, File string }](t, c.Try("statute", "lint", "-o", "json", folder).Stdout) {
		if f.Check == missing {
			files[f.File] = true
		}
	}
	if len(files) == 0 {
		t.Fatalf("no CRD in %s lacks an observedGeneration field", folder)
	}
	for file := range files {
		original := lab.Read(t, file)
		c.Write("base/crd.yaml", original)
		c.Write("base/slots/kustomization.yaml", c.Run("statute", "lint", "--patch", file))
		c.Write("base/kustomization.yaml", "resources: [crd.yaml]\ncomponents: [slots]")
		accepted := c.Pipe(c.Run("kubectl", "kustomize", "base"), "kubectl", "create", "--dry-run=server", "-o", "json", "-f", "-")
		after := c.Start(accepted, "statute", "lint", "-").Wait()
		if after.Status > 1 || strings.Contains(after.Stdout, missing) || lab.Read(t, file) != original {
			t.Errorf("%s, after its patch:\n%s", file, after.Text())
		}
	}
	t.Logf("%d files patched", len(files))
}
