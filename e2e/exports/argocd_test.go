package exports_test

import (
	"cmp"
	"encoding/json"
	"regexp"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/health"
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
	case bool:
		return lua.LBool(value)
	case int64:
		return lua.LNumber(value)
	case float64:
		return lua.LNumber(value)
	default:
		return lua.LNil
	}
	return table
}

// answer is what a script tells Argo CD.
type answer struct{ status, message string }

// argoCD compiles a script with Argo CD's interpreter. Its own program takes a second for each object.
func argoCD(t *testing.T, script string) func(object map[string]any) answer {
	t.Helper()
	state := lua.NewState()
	t.Cleanup(state.Close)
	compiled, err := state.LoadString(script)
	if err != nil {
		t.Fatalf("%v in\n%s", err, script)
	}
	return func(object map[string]any) answer {
		t.Helper()
		state.SetGlobal("obj", toLua(state, object))
		if err := state.CallByParam(lua.P{Fn: compiled, NRet: 1, Protect: true}); err != nil {
			t.Fatalf("%v for %v in\n%s", err, object, script)
		}
		defer state.Pop(1)
		result := state.Get(-1)
		return answer{state.GetField(result, "status").String(), state.GetField(result, "message").String()}
	}
}

func healthOf(state health.State) string {
	return cmp.Or(map[health.State]string{
		health.Ready:   "Healthy",
		health.Paused:  "Suspended",
		health.Failing: "Degraded",
		health.Stalled: "Degraded",
	}[state], "Progressing")
}

var verdict = regexp.MustCompile(`(?s)STATUS: (\w+)\nMESSAGE: (.*)\n`)

// argoCDItself has Argo CD's own program evaluate an object by a ConfigMap.
func argoCDItself(s lab.Sandbox, configMap string, object fields) answer {
	s.T.Helper()
	text, err := json.Marshal(object)
	lab.Must(s.T, err)
	output := s.Run("argocd", "admin", "settings", "resource-overrides", "health", s.Write("object.json", string(text)), "--argocd-cm-path", s.Write("cm.yaml", configMap))
	parts := verdict.FindStringSubmatch(output)
	lab.Must(s.T, lab.Expect(parts != nil, "argocd printed %s", output))
	return answer{parts[1], parts[2]}
}
