package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/e2e/lab"
)

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
	case []any:
		for _, item := range value {
			table.Append(toLua(state, item))
		}
	case string:
		return lua.LString(value)
	case int64:
		return lua.LNumber(value)
	default:
		return lua.LNil
	}
	return table
}

// health runs a script with the base library alone, which is the least that Argo CD gives one.
func health(t *testing.T, script string, o *unstructured.Unstructured) string {
	t.Helper()
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, o.Object))
	lab.Must(t, state.DoString(script))
	result := state.Get(-1)
	return fmt.Sprint(state.GetField(result, "status"), ": ", state.GetField(result, "message"))
}

func TestArgoCDHealthChecks(t *testing.T) {
	t.Parallel()
	s := lab.NewSandbox(t)
	route := "{type: object, properties: {parents: {type: array, items: " + lab.ConditionsOnly + "}}}"
	crds := append(lab.CertManagerCRDs(t), lab.CRD("example.com", "Widget", lab.Slotted), lab.CRD("example.com", "Route", route),
		lab.CRD("example.com", "Mute", lab.Slotless))
	config := s.Write("config.yaml", `defaults: {rules: {observedGeneration: {readyConditions: [Ready, Accepted, "Prêt\" .. error('x') .. \""]}}}`)
	result := s.Try("statute", "readiness", "--argocd", "--config", config, s.Write("crds.yaml", strings.Join(crds, "\n---\n")))
	exits(t, result, 0, "mutes.example.com")
	var printed corev1.ConfigMap
	lab.Must(t, yaml.UnmarshalStrict([]byte(result.Stdout), &printed))

	const (
		certificate = "cert-manager.io_Certificate"
		widget      = "example.com_Widget"
		stale       = "Progressing: Status does not describe the current generation yet"
	)
	condition := func(kind, status string, generation int) string {
		return fmt.Sprintf("{type: %q, status: %q, message: said, observedGeneration: %d}", kind, status, generation)
	}
	conditions := func(each ...string) string { return "conditions: [" + strings.Join(each, ", ") + "]" }
	parents := func(first, second string) string {
		return "parents: [{" + conditions(first) + "}, {" + conditions(second) + "}]"
	}
	for name, test := range map[string]struct{ kind, status, want string }{
		"no status":                   {certificate, "", "Progressing: No ready condition yet"},
		"the retrofit's placeholder":  {certificate, "observedGeneration: 0", stale},
		"a current Ready":             {certificate, conditions(condition("Ready", "True", 2)), "Healthy: said"},
		"a stale Ready":               {certificate, conditions(condition("Ready", "True", 1)), stale},
		"work in progress":            {certificate, conditions(condition("Ready", "False", 2)), "Progressing: said"},
		"a current top level":         {widget, "observedGeneration: 2, conditions: [{type: Ready, status: 'True', reason: Done}]", "Healthy: Done"},
		"a stale top level":           {widget, "observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]", stale},
		"a current failure":           {widget, conditions(condition("Ready", "False", 2), condition("Stalled", "True", 2)), "Degraded: said"},
		"an old generation's failure": {widget, conditions(condition("Ready", "False", 1), condition("Stalled", "True", 1)), stale},
		"Ready while reconciling":     {widget, conditions(condition("Ready", "True", 2), condition("Reconciling", "True", 2)), "Progressing: said"},
		"a failed phase":              {widget, "observedGeneration: 2, phase: Failed", "Degraded: Failed"},
		"a pending phase":             {widget, "observedGeneration: 2, phase: PENDING", "Progressing: PENDING"},
		"a type that looks like Lua":  {widget, conditions(condition(`Prêt" .. error('x') .. "`, "True", 2)), "Healthy: said"},
		"all parents are current":     {"example.com_Route", parents(condition("Accepted", "True", 2), condition("Accepted", "True", 2)), "Healthy: said"},
		"one parent is stale":         {"example.com_Route", parents(condition("Accepted", "True", 2), condition("Accepted", "True", 1)), stale},
	} {
		t.Run(name, func(t *testing.T) {
			o := lab.Object("{apiVersion: v1, kind: Any, metadata: {generation: 2}, status: {%s}}", test.status)
			if test.status == "" {
				delete(o.Object, "status")
			}
			if got := health(t, printed.Data["resource.customizations.health."+test.kind], o); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
