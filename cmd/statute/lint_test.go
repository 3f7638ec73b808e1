package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/internal/finding"
)

func linted(t *testing.T, text string, withLines bool) (all []string) {
	t.Helper()
	for line := range strings.Lines(statute(t, text, "lint", "-", "-o", "json").expect(t, 1).stdout) {
		var f finding.Finding
		if err := json.Unmarshal([]byte(line), &f); err != nil {
			t.Fatal(err)
		}
		if !withLines {
			f.Line = 0
		}
		all = append(all, fmt.Sprint(f.Line, " ", f.Severity, " ", f.Name, " ", f.Check))
	}
	return all
}

func TestLintGivesTheLineOfEachFinding(t *testing.T) {
	want := []string{
		"20 error widgets.example.com schema/spec-trigger",
		"21 warning widgets.example.com schema/no-observed-generation",
		"21 warning widgets.example.com schema/no-status-subresource",
		"29 warning cart reconcile-request/alias",
		"30 warning cart reconcile-request/companion",
		"32 error cart spec-trigger/set",
	}
	forms := savedAs(sample(t, "manifests.yaml"))
	forms["plainly"], forms["with CR"] = sample(t, "manifests.yaml"), strings.ReplaceAll(sample(t, "manifests.yaml"), "\n", "\r")
	for name, text := range forms {
		if diff := cmp.Diff(want, linted(t, text, true)); diff != "" {
			t.Errorf("saved %s: %s", name, diff)
		}
	}
}

func TestManifestsMeanTheSameInAnyWrapping(t *testing.T) {
	text := sample(t, "manifests.yaml")
	var items []string
	for document := range strings.SplitSeq(text, "---\n") {
		item, err := yaml.YAMLToJSON([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		items = append(items, string(item))
	}
	list := `{"apiVersion":"v1","kind":"List","items":[` + strings.Join(items, ",") + "]}"
	asYAML, _ := yaml.JSONToYAML([]byte(list))
	for name, form := range map[string]string{
		"a JSON stream": strings.Join(items, "\n"), "a JSON array": "[" + strings.Join(items, ",\n\t") + "]", "a JSON List": list, "kubectl's List": string(asYAML),
		"helm template's output": "---\n# Source: a.yaml\n" + strings.ReplaceAll(text, "---\n", "---\n# Source: empty.yaml\n--- # next\n") + "...\n",
		"anchors":                strings.NewReplacer("  annotations:", "  x: &t {reconcileAt: now}\n  annotations:", "  reconcileAt: 2026-01-01T00:00:00Z", "  <<: *t").Replace(text),
	} {
		if diff := cmp.Diff(linted(t, text, false), linted(t, form, false)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func widget(name string, needs ...string) string {
	text := "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: " + name + "}\nspec:\n  dependsOn:\n"
	for _, need := range needs {
		text += "    - name: " + need + "\n"
	}
	return text
}

func TestLintOfAFolder(t *testing.T) {
	files := map[string]string{
		"a.yaml": widget("a", "b"), "sub/b.yml": widget("b", "a"), "README.md": "{{", "values.yaml": "replicas: 1", "package.json": `{"name": "x"}`,
		"kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization", ".git/x.yaml": "kind: [",
		"templates/t.yaml": "apiVersion: v1\nkind: Service\nmetadata:\n  {{- include \"labels\" . }}\n",
	}
	dir := folder(t, files)
	statute(t, "", "lint", dir).expect(t, 1, "a.yaml:5: warning: Widget a: depends-on/cycle", "default/a -> default/b -> default/a", "t.yaml:4: an unrendered Helm template")
	statute(t, "", "lint", filepath.Join(dir, "templates", "t.yaml")).expect(t, 2, "an unrendered Helm template")
	files["broken.yaml"] = "apiVersion: v1\nkind: Service\nmetadata:\n\tname: x\n"
	statute(t, "", "lint", folder(t, files)).expect(t, 2, "broken.yaml:4: not valid YAML", "a tab in the indentation", "depends-on/cycle")
}

func TestLintRefusesWhatIsPastItsLimits(t *testing.T) {
	bomb := "apiVersion: v1\nkind: X\na0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}
	for want, text := range map[string]string{
		"aliases expand to more than": bomb,
		"more than 256 levels":        strings.Repeat(`{"a":`, 300) + "1" + strings.Repeat("}", 300),
		"above the limit of 128 MiB":  strings.Repeat(zipped(strings.Repeat("#", 1<<20)), 129),
	} {
		statute(t, text, "lint", "-").expect(t, 2, want)
	}
}

func TestObjectTextNeverActsOnATerminal(t *testing.T) {
	text := `{"apiVersion":"example.com/v1","kind":"W\u009b","metadata":{"name":"a\u001b[2J\n\u202e"},"spec":{"forceAt":"x"}}`
	for _, format := range []string{"text", "json", "sarif"} {
		if got := statute(t, text, "lint", "-", "-o", format).expect(t, 1, "spec-trigger/set"); strings.ContainsAny(got.stdout, "\x1b\u009b\u202e") {
			t.Errorf("%s: %q", format, got.stdout)
		}
	}
}

func TestLintWritesSARIFAndPatches(t *testing.T) {
	sarif := statute(t, "", "lint", "testdata/manifests.yaml", "-o", "sarif").expect(t, 1, `"version": "2.1.0"`, `"uri": "testdata/manifests.yaml"`, `"startLine": 32`)
	if !json.Valid([]byte(sarif.stdout)) {
		t.Error("the SARIF is not one JSON document")
	}
	patch := statute(t, "", "lint", "--patch", "testdata/manifests.yaml").expect(t, 0, "kind: Component", "observedGeneration:", "no status subresource is added", "No default of -1")
	if strings.Contains(patch.stdout, "default:") || strings.Contains(patch.stdout, "/subresources") {
		t.Errorf("the patch adds more than slots:\n%s", patch.stdout)
	}
}

func TestAHintDoesNotChangeTheStatus(t *testing.T) {
	statute(t, "{apiVersion: example.com/v1, kind: W, metadata: {name: a}, spec: {restartAt: now}}", "lint", "-").expect(t, 0, "hint: W a: spec-trigger/vendor")
}

func TestOrder(t *testing.T) {
	namespace, odd := "apiVersion: v1\nkind: Namespace\nmetadata: {name: z}\n", "# kept\r\n"+strings.ReplaceAll(widget("'web'  ", "api", "elsewhere"), "\n", "\r\n")
	join := func(documents ...string) string { return strings.Join(documents, "---\n") }
	for name, test := range map[string]struct{ in, want string }{
		"dependencies come first, byte for byte": {join(namespace, odd, widget("api", "db"), widget("db")), join(namespace, widget("db"), widget("api", "db"), odd)},
		"what is in order stays as it is":        {"# top\n---\n" + join(widget("db"), odd, ""), "# top\n---\n" + join(widget("db"), odd, "")},
	} {
		got := statute(t, test.in, "order", "-").expect(t, 0).stdout
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	for status, in := range map[int]string{1: join(widget("a", "b"), widget("b", "a")), 2: join(widget("a"), "kind: [\n")} {
		if got := statute(t, in, "order", "-").expect(t, status, map[int]string{1: "default/a -> default/b -> default/a", 2: "not valid YAML"}[status]); got.stdout != "" {
			t.Errorf("half of the manifests were printed: %s", got.stdout)
		}
	}
}

// BenchmarkLint reads 100 CRDs of 60 KB each, or the folder in STATUTE_BENCH_CRDS.
func BenchmarkLint(b *testing.B) {
	dir := os.Getenv("STATUTE_BENCH_CRDS")
	if dir == "" {
		var fields strings.Builder
		for i := range 500 {
			fmt.Fprintf(&fields, "                field%d:\n                  type: string\n                  description: Some words about this field.\n", i)
		}
		files := map[string]string{}
		for i := range 100 {
			files[fmt.Sprint(i, ".yaml")] = strings.Replace(sample(b, "manifests.yaml"), "                reconcileAt:", fields.String()+"                reconcileAt:", 1)
		}
		dir = folder(b, files)
	}
	for b.Loop() {
		statute(b, "", "lint", dir).expect(b, 1)
	}
}
