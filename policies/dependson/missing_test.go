package dependson_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/dependson"
)

func TestMissing(t *testing.T) {
	ruletest.Cases{
		"under the rule it counts":                     {Rules: "dependsOn: {}", Want: "warning"},
		"without it, the list may mean something else": {Want: "hint"},
		"a disabled rule says nothing":                 {Rules: "dependsOn: {mode: Disabled}"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		remarks := (policies.Inspector{Resource: c.Resource(t)}).Links(types.NamespacedName{Namespace: "shop", Name: "cart"}, dependson.Links{Missing: []types.NamespacedName{{Namespace: "shop", Name: "db"}}})
		return ruletest.Severities(dependson.Missing().Name, remarks)
	})
}
