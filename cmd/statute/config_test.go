package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func indent(text, by string) string { return by + strings.ReplaceAll(text, "\n", "\n"+by) + "\n" }

func TestAConfigMeansTheSameHoweverItIsSaved(t *testing.T) {
	text := sample(t, "config.yaml")
	want := statute(t, text, "config", "-").expect(t, 0, "maxHold: 90s", "zoë").stdout
	forms := savedAs(text)
	forms["as its own output"] = want
	forms["as JSON"] = statute(t, text, "config", "-", "-o", "json").stdout
	forms["between empty documents"] = "---\n# nothing\n---\n" + text + "---\n"
	forms["with anchors"] = strings.NewReplacer("maxMode: Enforce", "maxMode: &m Enforce", "    mode: Enforce", "    <<: {mode: *m}").Replace(text)
	forms["as Helm values"] = "replicaCount: 3\nconfig:\n" + indent(text, "  ")
	forms["in the chart's ConfigMap"] = "apiVersion: v1\nkind: Service\nmetadata: {name: s}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: s}\ndata:\n  config.yaml: |\n" + indent(text, "    ")
	forms["in Windows-1252"] = strings.ReplaceAll(text, "ë", "\xeb")
	for name, form := range forms {
		if got := statute(t, form, "config", "-"); got.stdout != want {
			t.Errorf("%s: %s%s", name, got.stderr, got.stdout)
		}
	}
}

func TestABadConfigStopsTheServerWithItsFileAndLine(t *testing.T) {
	path := filepath.Join(folder(t, map[string]string{"c.yaml": "policies:\n  p:\n    preset: flux\n    rules: {specTriger: {}}\n"}), "c.yaml")
	statute(t, "", "serve", "--config", path).expect(t, 2, path+`:4: policies.p.rules.specTriger: unknown field; the nearest is "specTrigger"`)
}

func TestRenderNeedsNoCluster(t *testing.T) {
	statute(t, "", "render", "--config", "testdata/config.yaml", "--crds", "testdata/manifests.yaml", "-n", "ops").expect(t, 0,
		"kind: MutatingWebhookConfiguration", "kind: ValidatingWebhookConfiguration", "failurePolicy: Fail", "namespace: ops", "- ops\n", "- widgets", "- configmaps")
}
