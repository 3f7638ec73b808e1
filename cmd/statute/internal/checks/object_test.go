package checks

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest"
)

func TestVendor(t *testing.T) {
	ruletest.Findings(t, "spec-trigger/vendor", ofManifest, ruletest.Cases{
		"a supported trigger is a hint":           {New: "spec: {restartAt: now}", Want: "hint"},
		"once it is listed, it is denied instead": {Rules: "specTrigger: {fields: [spec.restartAt]}", New: "spec: {restartAt: now}"},
	})
}

func TestAlias(t *testing.T) {
	ruletest.Findings(t, "reconcile-request/alias", ofManifest, ruletest.Cases{
		"an alias alone is not read":     {New: "metadata: {annotations: {reconcileAt: a}}", Want: "warning"},
		"one that was copied is":         {New: "metadata: {annotations: {reconcileAt: a, REQUEST: a}}"},
		"another annotation is no alias": {New: "metadata: {annotations: {owner: a}}"},
	})
}

func TestMissing(t *testing.T) {
	ruletest.Cases{
		"under the rule it counts":                     {Rules: "dependsOn: {}", Want: "warning"},
		"without it, the list may mean something else": {Want: "hint"},
		"a disabled rule says nothing":                 {Rules: "dependsOn: {mode: Disabled}"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		remarks := MissingDependencies(c.Resource(t), types.NamespacedName{Namespace: "shop", Name: "cart"}, []types.NamespacedName{{Namespace: "shop", Name: "db"}})
		return ruletest.Severities("depends-on/missing", remarks)
	})
}

func TestANamespacesReportNamesItsOwnObjectsOnly(t *testing.T) {
	cart := types.NamespacedName{Namespace: "shop", Name: "cart"}
	hidden := []types.NamespacedName{{Namespace: "vault", Name: "a"}, {Namespace: "vault", Name: "b"}}
	crd := ruletest.Case{}.Resource(t)
	var got []string
	for _, r := range append(Cycle(crd, append([]types.NamespacedName{cart}, hidden...)), MissingDependencies(crd, cart, hidden[:1])...) {
		told, _, _ := strings.Cut(r.PublicMessage, ",")
		got = append(got, told)
	}
	want := []string{"spec.dependsOn closes the cycle shop/cart -> (another namespace) -> shop/cart", "spec.dependsOn names (another namespace)"}
	if !slices.Equal(want, got) {
		t.Errorf("got %q", got)
	}
}

func ofManifest(t *testing.T, c ruletest.Case) []check.Finding {
	crd := c.Resource(t)
	return Object(crd, Creation(crd, "v1", "shop", ruletest.Object(t, c.New)))
}
